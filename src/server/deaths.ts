// Tells an entity that the game destroyed from one that is gone because it lives on in another process.
import type { Host } from '../replication/host.js';
import type { AnyEntity } from '../scene/entity.js';
import type { SceneObserver } from '../scene/observer.js';

/** Destroyed after crossing into another worker's scope, and before being handed over. */
const diedInTransit = new WeakSet<AnyEntity>();

export const deathWatch: SceneObserver = {
  entityChanged(entity) {
    if (entity.gone && entity.home.remote && !entity.scene.mirroring) diedInTransit.add(entity);
  },
};

export function diedHere(entity: AnyEntity | null, host: Host): boolean {
  if (entity === null || !entity.gone || entity.departed || entity.isGhost) return false;
  return (!entity.home.remote || diedInTransit.has(entity)) && !host.isRevived(entity);
}
