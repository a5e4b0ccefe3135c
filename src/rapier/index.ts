export { DynamicBody } from './dynamic-body.js';
export type { PhysicsOptions, RapierModule } from './options.js';
export { RapierPhysics } from './physics.js';
export type { BodySettings } from './settings.js';
