// The shapes that stand in for scenery at an open face. All of it is worked out in the frame of the face's pose.
import type { ColliderDesc } from '@dimforge/rapier3d-compat';
import type { Form } from '../geometry/form.js';
import { Kind } from '../geometry/shapes.js';
import { Bounds } from '../math/bounds.js';
import { Pose } from '../math/pose.js';
import { type Vec3, type Vector, vec3 } from '../math/vec3.js';
import { type Face, WALL_TOLERANCE } from '../portals/face.js';
import { type Cut, cutConvex, cutPolygon, flatten, opposite, reachesPast, triangulate } from './cutting.js';
import type { Rapier } from './options.js';
import { cornersOf, trianglesNear } from './outlines.js';
import { describeHull, describeTriangles } from './shapes.js';

/**
 * The sill and the other scope's scenery are put this much (metres) lower. Rapier foresees contacts within 2 cm, and
 * would have a sliding body stumble over any edge nearer than that.
 */
const SINK = 0.025;
/** How far (metres) past the rim the far scope is copied. It takes in a floor that lies level with the sill. */
const RIM = 0.05;

const AXES = ['x', 'y', 'z'] as const;

/** Which way things go in along the z of a face's pose. */
export const senseOf = (face: Face): number => (face.link === null ? 1 : -1);

/** The four planes at the rim of an opening, each keeping what is outside. */
function rimCuts({ half }: Face, margin: number): Cut[] {
  return (['x', 'y'] as const).flatMap((axis) => [-1, 1].map((sign) => ({ axis, sign, offset: half[axis] + margin })));
}

function lowered({ axis, sign, offset }: Cut, down: Vec3): Cut {
  return { axis, sign, offset: offset + Math.max(0, sign * down[axis]) };
}

/** Cuts shapes for the bodies at one face, which reach no farther than `depth` from its rectangle. */
export class Carver {
  /** Where the colliders are that the opening passes through. */
  readonly tunnel = new Bounds();
  /** Where the colliders of the other scope are that a body can touch before its centre is through. */
  readonly beyond = new Bounds();
  private readonly surroundings = new Bounds();
  private readonly sunk = new Pose();
  /** Each keeps one side of the tunnel. */
  private readonly exact: Cut[];
  private readonly loose: Cut[];
  /** Together they keep `beyond`. */
  private readonly inward: Cut[];

  constructor(
    private readonly rapier: Rapier,
    face: Face,
    readonly depth: number,
    gravity: Vector,
  ) {
    const { x, y, z } = gravity;
    const sink = SINK / (Math.hypot(x, y, z) || 1);
    const down = this.sunk.position.unrotated(vec3(x * sink, y * sink, z * sink), face.pose.rotation);
    const sense = senseOf(face);
    const front: Cut = { axis: 'z', sign: -sense, offset: 0 };
    this.exact = [front, ...rimCuts(face, 0)];
    this.loose = [front, ...rimCuts(face, WALL_TOLERANCE).map((cut) => lowered(cut, down))];
    this.inward = [front, ...rimCuts(face, RIM), { axis: 'z', sign: sense, offset: depth } as const].map(opposite);
    const { tunnel, beyond, surroundings } = this;
    for (const axis of ['x', 'y'] as const) {
      tunnel.half[axis] = Math.max(0, face.half[axis] - 2 * WALL_TOLERANCE);
      beyond.half[axis] = face.half[axis] + RIM;
      surroundings.half[axis] = face.half[axis] + depth;
    }
    tunnel.center.z = beyond.center.z = (sense * depth) / 2;
    tunnel.half.z = depth / 2 + WALL_TOLERANCE;
    beyond.half.z = depth / 2;
    surroundings.half.z = depth;
  }

  /** A shape of the face's own scope, with the tunnel taken out. */
  pierce(form: Form, pose: Pose): (ColliderDesc | null)[] {
    if (form.kind === Kind.Mesh) {
      return this.describeMesh(trianglesNear(form, pose, this.surroundings).flatMap((corners) => this.punch(corners)));
    }
    const corners = cornersOf(form, pose);
    return this.describeHulls(this.loose.map((cut) => cutConvex(corners, cut)));
  }

  /** The part of a shape of the other scope that lies beyond the opening. */
  borrow(form: Form, truePose: Pose): (ColliderDesc | null)[] {
    const { inward } = this;
    const pose = new Pose().compose(this.sunk, truePose);
    if (form.kind !== Kind.Mesh) return this.describeHulls([inward.reduce(cutConvex, cornersOf(form, pose))]);
    const polygons = trianglesNear(form, pose, this.beyond).map((corners) => inward.reduce(cutPolygon, corners));
    return this.describeMesh(polygons.filter((corners) => reachesPast(corners, inward[0])));
  }

  /** The polygons that are left of a triangle. */
  private punch(triangle: Vec3[]): Vec3[][] {
    const [front, ...sides] = this.exact;
    const isBeside = sides.some((side) => !reachesPast(triangle, opposite(side)));
    const isInFront = reachesPast(triangle, front) && !reachesPast(triangle, opposite(front));
    if (isBeside || isInFront) return [triangle];
    const kept: Vec3[][] = [];
    let rest = triangle;
    for (const cut of this.loose) {
      if (!reachesPast(rest, cut)) continue;
      kept.push(cutPolygon(rest, cut));
      rest = cutPolygon(rest, opposite(cut));
    }
    return kept;
  }

  private describeHulls(hulls: (readonly Vec3[])[]): (ColliderDesc | null)[] {
    return hulls.filter((points) => points.length > 0).map((points) => this.describeConvex(points));
  }

  /** Most pieces are boxes, and Rapier holds a fast body better with a box than with the same hull. */
  private describeConvex(points: readonly Vec3[]): ColliderDesc | null {
    const coordinates = flatten(points);
    const { center, half } = new Bounds().aroundPoints(coordinates);
    const corners = new Set<string>();
    for (const point of points) {
      const isCorner = AXES.every((axis) => half[axis] - Math.abs(point[axis] - center[axis]) < WALL_TOLERANCE / 10);
      if (isCorner) corners.add(AXES.map((axis) => point[axis] > center[axis]).join());
    }
    if (corners.size < 8) return describeHull(this.rapier, coordinates);
    return this.rapier.ColliderDesc.cuboid(half.x, half.y, half.z).setTranslation(center.x, center.y, center.z);
  }

  private describeMesh(polygons: Vec3[][]): (ColliderDesc | null)[] {
    return [describeTriangles(this.rapier, flatten(polygons.flatMap(triangulate)))];
  }
}
