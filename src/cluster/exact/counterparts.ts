// Finds what stands here for the colliders that another worker has described.
import type { AnyShape, ShapeRef } from '../../replication/shapes.js';
import type { AnyCollider } from '../../scene/collider.js';
import type { AnyEntity } from '../../scene/entity.js';
import { makeStandIn } from '../ghosts/stand-in.js';
import type { Parts } from '../parts.js';
import { NOBODY } from './question.js';
import type { Described } from './struck.js';

const KEPT_SHAPES = 64;

export class Counterparts {
  /** Nothing else holds on to a stand-in's shape, and the next shot is likely to need it again. */
  private readonly fetched: AnyShape[] = [];

  constructor(private readonly parts: Parts) {}

  /** Per entity, at least its colliders that were hit: its own if it has come here since, else its ghost's, else a stand-in's. */
  find({ entities, shapes }: Described): AnyCollider[][] {
    const { world, shapes: store } = this.parts.context;
    const shapeOf = (ref: ShapeRef) => store.resolve(ref, shapes);
    for (const key of shapes.keys()) this.fetched.push(shapeOf(key));
    this.fetched.splice(0, this.fetched.length - KEPT_SHAPES);
    const standIns = new Map<number, AnyEntity>();
    const standInAt = (place: number): AnyEntity | null => {
      if (place === NOBODY || standIns.has(place)) return standIns.get(place) ?? null;
      const [scopeId, state, above] = entities[place];
      const parent = standInAt(above);
      const scope = parent?.home ?? world.scope<2 | 3>(scopeId);
      if (scope) standIns.set(place, makeStandIn(state, { scope, parent, shapeOf }));
      return standIns.get(place) ?? null;
    };
    const isOut = (place: number): boolean => {
      if (place === NOBODY) return false;
      const [, { active }, above, isDestroyed, lost] = entities[place];
      return isDestroyed || !active || lost.length > 0 || isOut(above);
    };
    return world.scene.mirror(() => {
      const found = entities.map(([, { id, colliders }], place) => {
        if (!colliders?.length) return [];
        const held = this.heldColliders(id, !isOut(place));
        const isWhole = colliders.every((state) => held.some((collider) => collider.id === state.id));
        return isWhole ? held : (standInAt(place)?.colliders ?? []);
      });
      for (const [place, standIn] of standIns) {
        const [, , , isDestroyed, lost] = entities[place];
        if (lost.length > 0)
          for (const collider of standIn.colliders) if (lost.includes(collider.id)) collider.destroy();
        standIn.gone = isDestroyed;
      }
      return found;
    });
  }

  /** A ghost is a tick or two old, and so must not stand for what has just been destroyed or switched off. */
  private heldColliders(id: number, mayBeGhost: boolean): AnyCollider[] {
    const { census, ghosts } = this.parts;
    return (census.find(id) ?? (mayBeGhost ? ghosts.replica.find(id) : undefined))?.colliders ?? [];
  }
}
