import {
  type BufferGeometry,
  InstancedBufferGeometry,
  InstancedMesh,
  LineSegments,
  type Matrix4,
  type Object3D,
  Sphere,
} from 'three';
import type { Look } from './looks.js';
import type { Piece } from './pieces.js';
import { recentre } from './recentre.js';

/** One copy of a piece in a batch. */
export interface Copy {
  readonly batch: Batch;
  /** Its matrix on its entity. */
  readonly local: Matrix4;
  slot: number;
  /** Where it is in its scope. */
  x: number;
  y: number;
  z: number;
}

/** How many numbers a matrix has. */
const MATRIX = 16;
/** Where a matrix has its position. */
const POSITION = 12;
/** A batch of more copies than this is seldom out of sight, and its bounds would cost more than they save. */
const MOST_CULLED = 16;
/** Past this many separate uploads in a frame, one of everything is cheaper. */
const MOST_RANGES = 256;
const UNMEASURED = new Sphere(undefined, Infinity);

/** All the copies of one piece that have one look, in two draws. */
export class Batch {
  private readonly copies: Copy[] = [];
  private readonly outline = new InstancedBufferGeometry();
  private readonly surface: BufferGeometry;
  private readonly lines: LineSegments;
  private mesh: InstancedMesh;
  private hasChanged = false;

  constructor(
    readonly piece: Piece,
    readonly look: Look,
    private readonly parent: Object3D,
  ) {
    this.surface = piece.surface();
    const { attributes, index } = piece.outline(this.surface, look.surface.transparent);
    this.outline.setAttribute('position', attributes.position).setIndex(index);
    this.lines = new LineSegments(this.outline, look.lines);
    this.lines.frustumCulled = this.lines.matrixAutoUpdate = false;
    parent.add(this.lines);
    this.mesh = this.makeMesh(1);
  }

  get isEmpty(): boolean {
    return this.copies.length === 0;
  }

  add(local: Matrix4): Copy {
    if (this.copies.length === this.mesh.instanceMatrix.count) this.grow();
    const copy = { batch: this, local, slot: this.copies.length, x: NaN, y: NaN, z: NaN };
    this.copies.push(copy);
    this.recount();
    return copy;
  }

  /** The last copy takes the freed slot. */
  remove({ slot }: Copy): void {
    const last = this.copies.pop() as Copy;
    if (last.slot !== slot) {
      this.mesh.instanceMatrix.array.copyWithin(MATRIX * slot, MATRIX * last.slot, MATRIX * (last.slot + 1));
      this.copies[slot] = last;
      last.slot = slot;
      this.upload(slot);
    }
    this.recount();
  }

  place(copy: Copy, matrix: Matrix4): void {
    copy.x = matrix.elements[POSITION];
    copy.y = matrix.elements[POSITION + 1];
    copy.z = matrix.elements[POSITION + 2];
    this.mesh.setMatrixAt(copy.slot, matrix);
    this.writePosition(copy);
  }

  /** Call after its changes. It keeps the batch's origin, which is the position of its objects, among the copies. */
  settle(): void {
    const { copies, lines, mesh } = this;
    if (this.hasChanged && recentre(lines.position, copies)) {
      lines.updateMatrix();
      this.moveToOrigin(mesh);
      for (let i = 0; i < copies.length; i++) this.writePosition(copies[i]);
    }
    this.hasChanged = false;
  }

  dispose(): void {
    this.parent.remove(this.mesh, this.lines);
    this.mesh.dispose();
    this.surface.dispose();
    this.outline.dispose();
  }

  private writePosition(copy: Copy): void {
    const { array } = this.mesh.instanceMatrix;
    const origin = this.lines.position;
    const at = MATRIX * copy.slot + POSITION;
    array[at] = copy.x - origin.x;
    array[at + 1] = copy.y - origin.y;
    array[at + 2] = copy.z - origin.z;
    this.upload(copy.slot);
  }

  private moveToOrigin(mesh: InstancedMesh): void {
    mesh.position.copy(this.lines.position);
    mesh.updateMatrix();
  }

  private upload(slot: number): void {
    const { instanceMatrix } = this.mesh;
    const { length } = instanceMatrix.updateRanges;
    if (length < MOST_RANGES) instanceMatrix.addUpdateRange(MATRIX * slot, MATRIX);
    else if (length === MOST_RANGES) instanceMatrix.addUpdateRange(0, instanceMatrix.array.length);
    instanceMatrix.needsUpdate = true;
    this.forgetBounds();
  }

  private recount(): void {
    this.mesh.count = this.outline.instanceCount = this.copies.length;
    this.forgetBounds();
  }

  /** three.js measures bounds that are `null`, even just to sort by them. */
  private forgetBounds(): void {
    this.hasChanged = true;
    this.mesh.boundingBox = null;
    this.mesh.frustumCulled = this.copies.length <= MOST_CULLED;
    this.mesh.boundingSphere = this.mesh.frustumCulled ? null : UNMEASURED;
  }

  private grow(): void {
    const old = this.mesh;
    this.parent.remove(old);
    old.dispose();
    // three.js keeps the greatest instance count of a geometry until that is disposed of.
    this.outline.dispose();
    this.surface.dispose();
    this.mesh = this.makeMesh(2 * old.instanceMatrix.count);
    this.mesh.instanceMatrix.array.set(old.instanceMatrix.array);
  }

  private makeMesh(capacity: number): InstancedMesh {
    const mesh = new InstancedMesh(this.surface, this.look.surface, capacity);
    mesh.matrixAutoUpdate = false;
    this.moveToOrigin(mesh);
    mesh.castShadow = mesh.receiveShadow = !this.look.surface.transparent;
    this.outline.setAttribute('instanceMatrix', mesh.instanceMatrix);
    this.parent.add(mesh);
    return mesh;
  }
}
