import type { RigidBody, World } from '@dimforge/rapier3d-compat';
import { ORIGIN } from '../../math/vec3.js';
import type { Rapier } from '../options.js';

/** A Rapier world that never steps. Slack joints wait there, so that the game's handles on them still work. */
export class Shelf {
  readonly world: World;
  readonly bodies: readonly [RigidBody, RigidBody];

  constructor({ World, RigidBodyDesc }: Rapier) {
    this.world = new World({ ...ORIGIN });
    const addBody = () => this.world.createRigidBody(RigidBodyDesc.fixed());
    this.bodies = [addBody(), addBody()];
  }
}
