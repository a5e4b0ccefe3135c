export type {
  BoxShape,
  CapsuleShape,
  CircleShape,
  CylinderShape,
  HullShape,
  MeshShape,
  PolygonShape,
  RectangleShape,
  Shape,
  Shape2D,
  ShapeIn,
  SphereShape,
} from './geometry/shapes.js';
export type { Dimensions, PoseOptions, RotationIn, VectorIn } from './math/input.js';
export type { Rotation } from './math/quat.js';
export type { Vector, Vector2 } from './math/vec3.js';
export type { BlockedEvent, CrossedEvent } from './portals/crossing.js';
export type { FaceOptions, FacePose } from './portals/face.js';
export { Link, type LinkOptions, type RotationOut, type VectorOut } from './portals/link.js';
export { Portal, type PortalOptions } from './portals/portal.js';
export type { Asker, QueryOptions } from './queries/criteria.js';
export {
  type Crossing,
  createCrossings,
  createHit,
  createHits,
  type Hit,
  HitFlags,
  type ResultVector,
} from './queries/hit.js';
export type { Queries } from './queries/queries.js';
export { Collider, type ColliderOptions } from './scene/collider.js';
export { type Body, Entity, type EntityOptions } from './scene/entity.js';
export type { Party } from './scene/party.js';
export { Scope } from './scene/scope.js';
export { World, type WorldEvents, type WorldOptions } from './world.js';
