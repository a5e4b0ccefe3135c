// The moves that clients get, a few bytes each. A move is a varint that holds the entity's slot and which parts follow,
// then the change of position on a grid as three varints, then the rotation in six bytes.
import { enlarged } from '../math/list.js';
import type { Pose } from '../math/pose.js';
import type { Quat } from '../math/quat.js';
import { Vec3 } from '../math/vec3.js';

/** Grid lines to the metre. A change of up to 4 m takes two bytes an axis. */
const GRID = 2048;
/** A change of more grid lines than this does not fit four bytes. */
const LONGEST_STEP = 2 ** 27 - 1;
/** A rotation is the place of its largest part, and the other three, which lie within ±√½, in this many steps each. */
const TURN_STEPS = 2 ** 15;
const TURN_SCALE = (TURN_STEPS / 2 - 1) * Math.SQRT2;
const TURN_BYTES = 6;
const LONGEST_MOVE = 5 + 3 * 4 + TURN_BYTES;

const enum Has {
  Position = 1,
  Rotation = 2,
}
const HAS_BITS = 2;

const parts = new Float64Array(4);

/** A pose as both ends of a feed know it. */
export class GridPose {
  readonly position = new Vec3();
  turn = NaN;

  snap({ position, rotation }: Pose): this {
    this.position.x = Math.round(position.x * GRID);
    this.position.y = Math.round(position.y * GRID);
    this.position.z = Math.round(position.z * GRID);
    parts[0] = rotation.x;
    parts[1] = rotation.y;
    parts[2] = rotation.z;
    parts[3] = rotation.w;
    let largest = 0;
    for (let i = 1; i < 4; i++) if (Math.abs(parts[i]) > Math.abs(parts[largest])) largest = i;
    const scale = parts[largest] < 0 ? -TURN_SCALE : TURN_SCALE;
    let turn = largest;
    for (let i = 0; i < 4; i++)
      if (i !== largest) turn = turn * TURN_STEPS + Math.round(parts[i] * scale) + TURN_STEPS / 2;
    this.turn = turn;
    return this;
  }

  readPosition(out: Vec3): void {
    out.x = this.position.x / GRID;
    out.y = this.position.y / GRID;
    out.z = this.position.z / GRID;
  }

  readRotation(out: Quat): void {
    let { turn } = this;
    const largest = Math.floor(turn / TURN_STEPS ** 3) & 3;
    let squared = 0;
    for (let i = 3; i >= 0; i--) {
      if (i === largest) continue;
      parts[i] = ((turn % TURN_STEPS) - TURN_STEPS / 2) / TURN_SCALE;
      squared += parts[i] * parts[i];
      turn = Math.floor(turn / TURN_STEPS);
    }
    parts[largest] = Math.sqrt(Math.max(0, 1 - squared));
    out.x = parts[0];
    out.y = parts[1];
    out.z = parts[2];
    out.w = parts[3];
    out.normalize();
  }
}

const next = new GridPose();
const step = new Vec3();

export class MoveWriter {
  private bytes = new Uint8Array(256);
  private length = 0;

  /** Writes the way from `known` to `pose`, if it is any, and updates `known`. Returns false if it is too long. */
  write(slot: number, known: GridPose, pose: Pose): boolean {
    const { x, y, z } = step.difference(next.snap(pose).position, known.position);
    const longest = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
    if (longest > LONGEST_STEP) return false;
    const has = (longest > 0 ? Has.Position : 0) | (next.turn === known.turn ? 0 : Has.Rotation);
    if (has === 0) return true;
    if (this.length + LONGEST_MOVE > this.bytes.length) this.bytes = enlarged(this.bytes, 0);
    this.varint((slot << HAS_BITS) | has);
    if (has & Has.Position) {
      this.varint((x << 1) ^ (x >> 31));
      this.varint((y << 1) ^ (y >> 31));
      this.varint((z << 1) ^ (z >> 31));
    }
    for (let i = 0, { turn } = next; has & Has.Rotation && i < TURN_BYTES; i++, turn = Math.floor(turn / 256))
      this.bytes[this.length++] = turn;
    known.position.copy(next.position);
    known.turn = next.turn;
    return true;
  }

  /** What has been written since the last call. It holds until the next write. */
  take(): Uint8Array {
    const written = this.bytes.subarray(0, this.length);
    this.length = 0;
    return written;
  }

  private varint(value: number): void {
    for (; value > 127; value >>>= 7) this.bytes[this.length++] = value | 128;
    this.bytes[this.length++] = value;
  }
}

export class MoveReader {
  private at = 0;
  private has = 0;

  constructor(private readonly bytes: Uint8Array) {}

  /** The slot of the next move, or -1. */
  nextSlot(): number {
    if (this.at >= this.bytes.length) return -1;
    const head = this.varint();
    this.has = head & (Has.Position | Has.Rotation);
    return head >>> HAS_BITS;
  }

  /** Updates `known` by that move, and writes the parts that it changes to `pose`. */
  read(known: GridPose, pose: Pose): void {
    if (this.has & Has.Position) {
      known.position.x += this.signed();
      known.position.y += this.signed();
      known.position.z += this.signed();
      known.readPosition(pose.position);
    }
    if (this.has & Has.Rotation) {
      known.turn = 0;
      for (let i = 0, weight = 1; i < TURN_BYTES; i++, weight *= 256) known.turn += this.byte() * weight;
      known.readRotation(pose.rotation);
    }
  }

  private byte(): number {
    if (this.at >= this.bytes.length) throw new RangeError('a move is cut short');
    return this.bytes[this.at++];
  }

  private varint(): number {
    for (let value = 0, shift = 0; shift < 32; shift += 7) {
      const byte = this.byte();
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
    throw new RangeError('a number in a move is too long');
  }

  private signed(): number {
    const value = this.varint();
    return (value >>> 1) ^ -(value & 1);
  }
}
