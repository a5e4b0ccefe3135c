import type { Dimensions } from '../math/input.js';
import type { Vector, Vector2 } from '../math/vec3.js';

/** A ball. */
export interface SphereShape {
  readonly type: 'sphere';
  readonly radius: number;
}

/** A box, given by half its size along each axis. */
export interface BoxShape {
  readonly type: 'box';
  readonly halfExtents: Vector;
}

/** A capsule along y, in 3D or 2D. `halfHeight` is half the distance between the centres of its round ends. */
export interface CapsuleShape {
  readonly type: 'capsule';
  readonly radius: number;
  readonly halfHeight: number;
}

/** A cylinder along y. */
export interface CylinderShape {
  readonly type: 'cylinder';
  readonly radius: number;
  readonly halfHeight: number;
}

/** The convex hull of some points, given as a flat array of x, y, z. */
export interface HullShape {
  readonly type: 'hull';
  readonly positions: ArrayLike<number>;
}

/** Two-sided triangles with no inside: a flat array of x, y, z, and three indices per triangle. */
export interface MeshShape {
  readonly type: 'mesh';
  readonly positions: ArrayLike<number>;
  readonly indices: ArrayLike<number>;
}

/** A disc. */
export interface CircleShape {
  readonly type: 'circle';
  readonly radius: number;
}

/** A rectangle, given by half its size along each axis. */
export interface RectangleShape {
  readonly type: 'rectangle';
  readonly halfWidth: number;
  readonly halfHeight: number;
}

/** A solid polygon, convex or concave, in either winding. */
export interface PolygonShape {
  readonly type: 'polygon';
  readonly points: readonly Vector2[];
}

/** The shape of a collider in a 3D scope. It must not change once used. */
export type Shape = SphereShape | BoxShape | CapsuleShape | CylinderShape | HullShape | MeshShape;

/** The shape of a collider in a 2D scope. It must not change once used. */
export type Shape2D = CircleShape | RectangleShape | CapsuleShape | PolygonShape;

/** The shapes that a scope of `D` dimensions takes. */
export type ShapeIn<D extends Dimensions> = { 2: Shape2D; 3: Shape }[D];

/** What the kernel makes of a shape. Up to `Box`, each is a box of some sizes, some of them 0, rounded by a radius. */
export const enum Kind {
  Sphere,
  Capsule,
  Box,
  Cylinder,
  Triangle,
  Hull,
  Mesh,
}

/** Half the thickness given to flat-sided 2D shapes, which stand across the plane z = 0. */
export const HALF_THICKNESS = 1;
