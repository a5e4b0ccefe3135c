export { CharacterMover, type CharacterOptions } from './character/character-mover.js';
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
export type { FaceOptions, FacePose } from './portals/face.js';
export { Link, type LinkOptions, type RotationOut, type VectorOut } from './portals/link.js';
export { Portal, type PortalOptions } from './portals/portal.js';
export type { BlockedEvent, CrossedEvent } from './portals/transit.js';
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
export type { AnyHit } from './queries/report.js';
export { Collider, type ColliderOptions } from './scene/collider.js';
export { type AnyEntity, type Body, Entity, type EntityOptions } from './scene/entity.js';
export type { Party } from './scene/party.js';
export { Scope } from './scene/scope.js';
export { type CheckpointConfig, CheckpointVolume, lastCheckpoint } from './triggers/ready-made/checkpoint-volume.js';
export { type DespawnConfig, DespawnVolume } from './triggers/ready-made/despawn-volume.js';
export { type DoorConfig, DoorVolume } from './triggers/ready-made/door-volume.js';
export { type EventConfig, EventVolume, type VisitorCallback } from './triggers/ready-made/event-volume.js';
export {
  createTrigger,
  registerTriggerKind,
  type TriggerConfig,
  type TriggerConfigs,
  type TriggerKind,
  triggerKinds,
} from './triggers/ready-made/kinds.js';
export { PressurePlate, type PressurePlateConfig } from './triggers/ready-made/pressure-plate.js';
export { type PulseConfig, PulseVolume } from './triggers/ready-made/pulse-volume.js';
export { type ReadyMadeOptions, ReadyMadeVolume, type TriggerEvent } from './triggers/ready-made/ready-made-volume.js';
export type { Target } from './triggers/ready-made/targets.js';
export { type TeleportConfig, TeleportVolume } from './triggers/ready-made/teleport-volume.js';
export { type ToggleConfig, ToggleVolume } from './triggers/ready-made/toggle-volume.js';
export { TriggerVolume, type VolumeOptions } from './triggers/trigger-volume.js';
export { World, type WorldEvents, type WorldOptions } from './world.js';
