import { Timeline } from '../history/timeline.js';
import { requireObject } from '../math/checks.js';
import {
  type Dimensions,
  holdRotation,
  type RotationIn,
  readRotation,
  readVector,
  showRotation,
  type VectorIn,
} from '../math/input.js';
import { Quat } from '../math/quat.js';
import { Vec3 } from '../math/vec3.js';
import type { Party } from '../scene/party.js';
import { Face, type FaceOptions, type FacePose } from './face.js';
import { Passage } from './passage.js';
import type { Portal } from './portal.js';

/** How to make a link. */
export interface LinkOptions<D extends Dimensions = 3> {
  readonly far: FaceOptions<D>;
  /** Whose link it is. Without one it is public. */
  readonly party?: Party | null;
}

/** A link of either dimension. */
export type AnyLink = Link<Dimensions>;

/** Any vector that a result can be written to. */
export interface VectorOut {
  x: number;
  y: number;
  z?: number;
}

/** Any quaternion that a result can be written to. */
export interface RotationOut {
  x: number;
  y: number;
  z: number;
  w: number;
}

const passage = new Passage();
const vector = new Vec3();
const quaternion = new Quat();

/** Where a portal leads, for one party or for all. Made by `portal.createLink`. It starts closed. */
export class Link<D extends Dimensions = 3> {
  /** @internal */
  readonly openAt = new Timeline(false);
  /** @internal */
  readonly farAt: Timeline<Face>;
  /** @internal It exists while `from <= tick < to`. */
  from: number;
  /** @internal */
  to = Infinity;
  /** @internal The link that its party had before, while history shows that one. */
  previous: AnyLink | null = null;

  /** @internal */
  constructor(
    /** The portal that it belongs to. */
    readonly portal: Portal<D>,
    /** Whose link it is, or `null` if it is public. */
    readonly party: Party | null,
    far: FaceOptions<D>,
  ) {
    const face = new Face(portal, this, far, portal.scene);
    this.farAt = new Timeline(face);
    this.from = portal.scene.clock.firstVisibleTick;
    face.show();
    face.scope.dependents.add(this);
  }

  /** Whether things can pass. */
  get isOpen(): boolean {
    return this.openAt.current;
  }

  /** Whether it, its portal or either scope has been destroyed. */
  get destroyed(): boolean {
    return this.to !== Infinity;
  }

  /** Where its far face is, in a new object. */
  get far(): FacePose<D> {
    return this.farAt.current.describe();
  }

  /** Lets things pass. */
  open(): void {
    this.setOpen(true);
  }

  /** Stops things at both faces. */
  close(): void {
    this.setOpen(false);
  }

  /** Moves its far face, to any scope of the same dimensions. */
  setFar(far: FaceOptions<D>): void {
    this.requireChangeable();
    this.portal.moveFace(this.farAt, new Face(this.portal, this, far, this.portal.scene), this);
  }

  /** Removes it. A second call does nothing. */
  destroy(): void {
    if (this.destroyed) return;
    this.close();
    this.to = this.portal.scene.clock.firstVisibleTick;
    this.farAt.current.retire();
    this.farAt.current.scope.dependents.delete(this);
    this.portal.forgetLink(this);
  }

  /** Writes where a point of the near scope is in the far one, and returns `out`. */
  pointToFar<Out extends VectorOut>(point: VectorIn<D>, out: Out): Out {
    return this.write(out, this.toFar().carry(vector, this.read(point, 'point')));
  }

  /** Writes where a point of the far scope is in the near one, and returns `out`. */
  pointToNear<Out extends VectorOut>(point: VectorIn<D>, out: Out): Out {
    return this.write(out, this.toNear().carry(vector, this.read(point, 'point')));
  }

  /** Turns a direction or velocity from the near scope into the far one, keeping its length, and returns `out`. */
  directionToFar<Out extends VectorOut>(direction: VectorIn<D>, out: Out): Out {
    return this.write(out, vector.rotated(this.read(direction, 'direction'), this.toFar().turn));
  }

  /** Turns a direction or velocity from the far scope into the near one, keeping its length, and returns `out`. */
  directionToNear<Out extends VectorOut>(direction: VectorIn<D>, out: Out): Out {
    return this.write(out, vector.rotated(this.read(direction, 'direction'), this.toNear().turn));
  }

  /** Turns a rotation from the near scope into the far one. It returns `out` in 3D, and the angle in 2D. */
  rotationToFar(rotation: RotationIn<D>, out?: RotationOut): RotationIn<D> {
    return this.turn(rotation, this.toFar(), out);
  }

  /** Turns a rotation from the far scope into the near one. It returns `out` in 3D, and the angle in 2D. */
  rotationToNear(rotation: RotationIn<D>, out?: RotationOut): RotationIn<D> {
    return this.turn(rotation, this.toNear(), out);
  }

  private toFar(): Passage {
    return passage.set(this.portal.nearAt.current, this.farAt.current);
  }

  private toNear(): Passage {
    return passage.set(this.farAt.current, this.portal.nearAt.current);
  }

  private read(value: VectorIn<D>, name: string): Vec3 {
    return readVector(vector, value, this.portal.dimensions, name);
  }

  private write<Out extends VectorOut>(out: Out, { x, y, z }: Vec3): Out {
    requireObject(out, 'out').x = x + 0;
    out.y = y + 0;
    if (this.portal.dimensions === 3 || 'z' in out) out.z = z + 0;
    return out;
  }

  private turn(rotation: RotationIn<D>, { turn }: Passage, out: RotationOut | undefined): RotationIn<D> {
    const { dimensions } = this.portal;
    quaternion.product(turn, readRotation(quaternion, holdRotation(rotation), dimensions, 'rotation'));
    if (dimensions === 2) return showRotation(quaternion, dimensions);
    const result = requireObject(out ?? new Quat(), 'out');
    result.x = quaternion.x + 0;
    result.y = quaternion.y + 0;
    result.z = quaternion.z + 0;
    result.w = quaternion.w + 0;
    return result as RotationIn<D>;
  }

  /** @internal */
  setOpen(open: boolean): void {
    const { clock, observers } = this.portal.scene;
    this.requireChangeable();
    if (open === this.isOpen) return;
    this.openAt.set(open, clock.firstVisibleTick, clock.oldestTick);
    observers.layoutChanged(this);
  }

  private requireChangeable(): void {
    if (this.destroyed) throw new RangeError(`link of portal "${this.portal.id}" has been destroyed`);
    this.portal.scene.requireWritable();
  }
}
