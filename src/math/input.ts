// Reads and checks users' vectors and rotations, once, at the public call. This is also where 2D values become 3D ones.
import { COORDINATE, invalid, isCoordinate, MAX_COORDINATE } from './checks.js';
import type { Pose } from './pose.js';
import { Quat, type Rotation } from './quat.js';
import { Vec3, type Vector, type Vector2 } from './vec3.js';
import { Crowd, members, readByKind } from './vector-kinds.js';

/** How many dimensions a scope has. */
export type Dimensions = 2 | 3;
/** The vector that a scope of `D` dimensions takes. */
export type VectorIn<D extends Dimensions> = { 2: Vector2; 3: Vector }[D];
/** The rotation that a scope of `D` dimensions takes: radians in 2D, a quaternion in 3D. */
export type RotationIn<D extends Dimensions> = { 2: number; 3: Rotation }[D];

/** Finds the member to blame, away from the hot path. */
function invalidMember(value: unknown, members: string, name: string): Error {
  if (typeof value !== 'object' || value === null)
    return invalid(name, `an object {${[...members].join(', ')}}`, value);
  const record = value as Record<string, unknown>;
  const member = [...members].find((key) => !isCoordinate(record[key])) ?? 'x';
  return invalid(`${name}.${member}`, COORDINATE, record[member]);
}

const vectors = new Crowd();
const quaternions = new Crowd();

function takeByKind(out: Vec3, value: object, dimensions: Dimensions): boolean {
  if (!readByKind(value, dimensions)) return false;
  out.x = members[0];
  out.y = members[1];
  out.z = members[2];
  return true;
}

/** Copies a vector's members if they are numbers, of whatever size. */
function takeVector(out: Vec3, value: Vector | Vector2, dimensions: Dimensions): boolean {
  if (value instanceof Vec3) {
    out.copy(value);
    if (dimensions === 2) out.z = 0;
    return true;
  }
  if (typeof value !== 'object' || value === null) return false;
  if (vectors.isTooMixedWith(value)) return takeByKind(out, value, dimensions);
  if (dimensions === 2) {
    const { x, y } = value;
    if (typeof x !== 'number' || typeof y !== 'number') return false;
    out.x = x;
    out.y = y;
    out.z = 0;
    return true;
  }
  const { x, y, z } = value;
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') return false;
  out.x = x;
  out.y = y;
  out.z = z;
  return true;
}

export function readVector(out: Vec3, value: Vector | Vector2, dimensions: Dimensions, name: string): Vec3 {
  if (
    takeVector(out, value, dimensions) &&
    Math.max(Math.abs(out.x), Math.abs(out.y), Math.abs(out.z)) <= MAX_COORDINATE
  ) {
    return out;
  }
  throw invalidMember(value, 'xyz'.slice(0, dimensions), name);
}

/** Reads a vector of sizes, none of them negative. */
export function readSizes(out: Vec3, value: Vector | Vector2, dimensions: Dimensions, name: string): Vec3 {
  readVector(out, value, dimensions, name);
  if (out.x >= 0 && out.y >= 0 && out.z >= 0) return out;
  throw new RangeError(`${name} must not be negative, but is (${out.x}, ${out.y}, ${out.z})`);
}

/** Reads a direction of any length as a unit vector. */
export function readDirection(out: Vec3, value: Vector | Vector2, dimensions: Dimensions, name: string): Vec3 {
  if (!takeVector(out, value, dimensions)) throw invalidMember(value, 'xyz'.slice(0, dimensions), name);
  const largest = Math.max(Math.abs(out.x), Math.abs(out.y), Math.abs(out.z));
  if (!(largest > 1e-100 && largest < 1e100)) {
    if (largest === 0) throw new RangeError(`${name} must not be zero`);
    if (!Number.isFinite(largest)) throw invalidMember(value, 'xyz'.slice(0, dimensions), name);
    // Its square would not fit a double.
    out.x /= largest;
    out.y /= largest;
    out.z /= largest;
  }
  return out.normalize();
}

/** Refuses a quaternion whose square does not fit a double, or brings it to a size that does. */
function rescale(q: Quat, name: string): void {
  const largest = Math.max(Math.abs(q.x), Math.abs(q.y), Math.abs(q.z), Math.abs(q.w));
  if (largest === 0) throw new RangeError(`${name} must not be zero`);
  if (!Number.isFinite(largest)) throw invalidMember(q, 'xyzw', name);
  for (const member of ['x', 'y', 'z', 'w'] as const) q[member] /= largest;
}

function takeQuaternion(out: Quat, value: Rotation): boolean {
  if (value instanceof Quat) {
    out.copy(value);
    return true;
  }
  if (typeof value !== 'object' || value === null) return false;
  if (quaternions.isTooMixedWith(value)) {
    if (!readByKind(value, 4)) return false;
    out.x = members[0];
    out.y = members[1];
    out.z = members[2];
    out.w = members[3];
    return true;
  }
  const { x, y, z, w } = value;
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number' || typeof w !== 'number') return false;
  out.x = x;
  out.y = y;
  out.z = z;
  out.w = w;
  return true;
}

/** Reads a quaternion of any length as a unit one. */
function readQuaternion(out: Quat, value: Rotation, name: string): Quat {
  if (!takeQuaternion(out, value)) throw invalidMember(value, 'xyzw', name);
  const { x, y, z, w } = out;
  const square = x * x + y * y + z * z + w * w;
  if (!(square > 1e-200 && square < 1e200)) rescale(out, name);
  return out.normalize();
}

/** Holds a 2D rotation on its way from a public call, so that the number crosses no further call. */
export class Angle {
  radians = NaN;

  toQuaternion(out: Quat, name: string): Quat {
    if (!Number.isFinite(this.radians)) throw invalid(name, 'a finite number of radians', this.radians);
    out.x = 0;
    out.y = 0;
    out.z = Math.sin(this.radians / 2);
    out.w = Math.cos(this.radians / 2);
    return out;
  }
}

const angle = new Angle();

/** Stands in for a rotation given in radians. Small enough for V8 to inline into the caller. */
export function holdRotation(value: Rotation | number): Rotation | Angle {
  if (typeof value !== 'number') return value;
  angle.radians = value;
  return angle;
}

/** Reads a rotation that has been through `holdRotation`. */
export function readRotation(out: Quat, value: Rotation | Angle, dimensions: Dimensions, name: string): Quat {
  if (value === angle) {
    if (dimensions === 2) return angle.toQuaternion(out, name);
    throw new TypeError(`${name} must be a quaternion {x, y, z, w} in a 3D scope, but is ${angle.radians}`);
  }
  if (dimensions === 2) throw invalid(name, 'a number of radians in a 2D scope', value);
  return readQuaternion(out, value as Rotation, name);
}

const plainVector = new Vec3();
const plainQuat = new Quat();

/**
 * Copies a value that set-up code was given into one of our own, or leaves it for the reader to refuse. Such values
 * come from JSON, spreads and all manner of classes, and one odd kind would make the readers box numbers on every frame.
 */
function plain<T>(value: T, into: Vec3 | Quat, members: string): T {
  if (typeof value !== 'object' || value === null) return value;
  const { x, y, z, w } = value as Partial<Rotation>;
  if (typeof x !== 'number' || typeof y !== 'number') return value;
  if ((members !== 'xy' && typeof z !== 'number') || (members === 'xyzw' && typeof w !== 'number')) return value;
  into.x = x;
  into.y = y;
  into.z = members === 'xy' ? 0 : (z as number);
  if (into instanceof Quat) into.w = w as number;
  return into as T;
}

/** For a vector that is read once, at set-up. The next call overwrites the copy. */
export function asPlain<T extends Vector | Vector2>(value: T, dimensions: Dimensions = 3): T {
  return plain(value, plainVector, dimensions === 2 ? 'xy' : 'xyz');
}

/** Where something is. Each part defaults to none. */
export interface PoseOptions<D extends Dimensions = 3> {
  readonly position?: VectorIn<D>;
  readonly rotation?: RotationIn<D>;
}

/** Fills in the parts of a pose that the options give. Their names in errors start with `prefix`. */
export function readPose(out: Pose, options: PoseOptions<Dimensions>, dimensions: Dimensions, prefix = ''): Pose {
  const { position, rotation } = options;
  if (position !== undefined) readVector(out.position, asPlain(position, dimensions), dimensions, `${prefix}position`);
  if (rotation !== undefined)
    readRotation(out.rotation, holdRotation(plain(rotation, plainQuat, 'xyzw')), dimensions, `${prefix}rotation`);
  return out;
}

/** A rotation as a scope of these dimensions shows it to users. */
export function showRotation<D extends Dimensions>(rotation: Quat, dimensions: D): RotationIn<D> {
  if (dimensions === 3) return rotation as Rotation as RotationIn<D>;
  const { z, w } = rotation;
  return (Math.atan2(2 * z * w, w * w - z * z) + 0) as RotationIn<D>;
}
