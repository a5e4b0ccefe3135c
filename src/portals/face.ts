import { Form } from '../geometry/form.js';
import { HALF_THICKNESS, Kind } from '../geometry/shapes.js';
import { boundsOf } from '../geometry/solid.js';
import { Bounds } from '../math/bounds.js';
import { requireObject } from '../math/checks.js';
import {
  type Dimensions,
  type PoseOptions,
  type RotationIn,
  readPose,
  showRotation,
  type VectorIn,
} from '../math/input.js';
import { Pose } from '../math/pose.js';
import { Quat } from '../math/quat.js';
import { UNIT_X, UNIT_Y, UNIT_Z, Vec3 } from '../math/vec3.js';
import type { FilledBands } from '../scene/custody.js';
import type { Party } from '../scene/party.js';
import { Role } from '../scene/placement/scope-index.js';
import { requireScope } from '../scene/require-scope.js';
import type { Scene } from '../scene/scene.js';
import type { AnyScope, Scope } from '../scene/scope.js';
import type { AnyLink } from './link.js';
import type { AnyPortal } from './portal.js';

/** A contact this close (metres) in front of an open face counts as on it, and so belongs to the wall that holds it. */
export const WALL_TOLERANCE = 1e-3;
/** A point this little (metres) behind a face still counts as on its plane. It covers rounding far from the origin. */
export const ON_PLANE = 1e-7;

/**
 * Where a face is. In 3D it is a rectangle on its local z = 0, with +z pointing from the near scope into the far one.
 * In 2D it is a segment along its local y, with +x pointing that way.
 */
export interface FaceOptions<D extends Dimensions = 3> extends PoseOptions<D> {
  readonly scope: Scope<D>;
}

/** Where a face is now. */
export interface FacePose<D extends Dimensions = 3> {
  readonly scope: Scope<D>;
  readonly position: VectorIn<D>;
  readonly rotation: RotationIn<D>;
}

let facesShown = 0;

const form = new Form();
const box = new Bounds();
const offset = new Vec3();

/** One side of a portal in one place. Moving it makes a new one, so that the past keeps the old. */
export class Face {
  readonly id: number;
  readonly scope: AnyScope;
  readonly pose: Pose;
  /** Its axes. `inward` is the way that things go in, whichever side of the portal it is. */
  readonly right = new Vec3();
  readonly up = new Vec3();
  readonly inward = new Vec3();
  /** Its half sizes along `right` and `up`. */
  readonly half = new Vec3();
  /** The latest overlap that reported it. */
  reportedIn = 0;
  /** In a scope that lives elsewhere: how deep its band has ghosts, and the filled bands that this was worked out for. */
  filledDepth = NaN;
  filledAmong: FilledBands | null = null;
  private record = 0;

  /** Checks the options. A far face has a `link`. */
  constructor(
    readonly portal: AnyPortal,
    readonly link: AnyLink | null,
    options: FaceOptions<Dimensions>,
    scene: Scene,
  ) {
    const name = link === null ? 'near' : 'far';
    this.scope = requireScope(requireObject(options, name).scope, scene, `${name}.scope`);
    const { dimensions } = this.scope;
    if (dimensions !== portal.dimensions) {
      throw new TypeError(
        `${name}.scope "${this.scope.id}" is ${dimensions}D, but the portal is ${portal.dimensions}D`,
      );
    }
    this.pose = readPose(new Pose(), options, dimensions, `${name}.`);
    this.id = scene.nextSerial();
    const flat = dimensions === 2;
    this.right.rotated(flat ? UNIT_Y : UNIT_X, this.pose.rotation);
    this.up.rotated(flat ? UNIT_Z : UNIT_Y, this.pose.rotation);
    this.inward.rotated(flat ? UNIT_X : UNIT_Z, this.pose.rotation);
    if (link !== null) this.inward.opposite(this.inward);
    this.half.x = portal.halfWidth;
    this.half.y = flat ? HALF_THICKNESS : portal.halfHeight;
  }

  /** Writes its rectangle as a flat box, in the frame of its pose. */
  outline(out: Form): Form {
    const flat = this.scope.dimensions === 2;
    out.kind = Kind.Box;
    out.radius = 0;
    out.size.x = flat ? 0 : this.half.x;
    out.size.y = flat ? this.half.x : this.half.y;
    out.size.z = flat ? this.half.y : 0;
    return out;
  }

  /** Lets queries find it. */
  show(): void {
    this.scope.facesStamp = ++facesShown;
    this.scope.changes++;
    const { index, scene } = this.scope;
    this.record = scene.placement.record(index, this, this.outline(form), Role.Face);
    // A shape that rests against the wall must still find the face.
    form.radius = 2 * WALL_TOLERANCE;
    scene.placement.fix(index, index.faces, this.record, this.pose, boundsOf(box, form, this.pose));
  }

  retire(): void {
    this.scope.changes++;
    this.scope.scene.placement.retire(this.scope.index, this.record);
  }

  describe<D extends Dimensions>(): FacePose<D> {
    const scope = this.scope as Scope<D>;
    const position = new Vec3().publish(this.pose.position) as VectorIn<D>;
    return { scope, position, rotation: showRotation(new Quat().copy(this.pose.rotation), scope.dimensions) };
  }

  /** Writes a direction along `right`, `up` and `inward`. */
  toOwnAxes(out: Vec3, direction: Vec3): Vec3 {
    return out.alongAxes(direction, this.right, this.up, this.inward);
  }

  /** Writes a point in its axes: z is negative on the side that things go in from. */
  locate(out: Vec3, point: Vec3): Vec3 {
    return this.toOwnAxes(out, offset.difference(point, this.pose.position));
  }

  /** The link that a party would pass by at that tick, open or not. */
  linkFor(party: Party | null, tick: number): AnyLink | null {
    return this.link ?? this.portal.linkAt(party, tick);
  }

  /** The link that a party would pass by, if it is open at that tick. */
  openLink(party: Party | null, tick: number): AnyLink | null {
    const link = this.linkFor(party, tick);
    return link?.openAt.at(tick) ? link : null;
  }

  /** Of faces in one place, a party meets the one with the highest claim: its own link's, else an open one. */
  outranks(other: Face, party: Party | null, tick: number): boolean {
    const lead = this.claim(party, tick) - other.claim(party, tick);
    return lead > 0 || (lead === 0 && this.sortsBefore(other));
  }

  /** By names, since processes make the same faces in different orders. */
  private sortsBefore({ portal, link, id }: Face): boolean {
    if (this.portal.id !== portal.id) return this.portal.id < portal.id;
    const own = this.link?.party ?? '';
    const other = link?.party ?? '';
    if (own === other) return this.id < id;
    return typeof own === typeof other ? own < other : typeof own === 'number';
  }

  private claim(party: Party | null, tick: number): number {
    const link = this.linkFor(party, tick);
    if (link === null) return 0;
    return (
      (link.party !== null && link.party === party ? 4 : 0) +
      (link.openAt.at(tick) ? 2 : 0) +
      (link.party === null ? 1 : 0)
    );
  }

  /** The face that things come out of when they pass this one by `link`. */
  twin(link: AnyLink, tick: number): Face {
    return (this.link === null ? link.farAt : this.portal.nearAt).at(tick);
  }
}
