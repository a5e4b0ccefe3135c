import type { AnyLink } from '../portals/link.js';
import type { AnyPortal } from '../portals/portal.js';
import type { AnyEntity } from './entity.js';
import type { AnyScope } from './scope.js';

/** What a world's layout is made of. */
export type LayoutPart = AnyScope | AnyPortal | AnyLink;

/** Keeps something outside a world in step with it. It is called in the middle of changes, so it only takes notes. */
export interface SceneObserver {
  /** It was made, destroyed, switched or re-parented, or a property or collider of it changed. Moves are not told. */
  entityChanged?(entity: AnyEntity): void;
  /** It is about to leave a scope, perhaps for the same one. It is called for each entity of the subtree. */
  entityLeft?(entity: AnyEntity, from: AnyScope): void;
  /** It was made, moved, opened, closed or destroyed, or a scope changed owner. */
  layoutChanged?(part: LayoutPart): void;
  /** All of a step's changes are in and `scene.moved` lists who moved, but the clock has not yet advanced. */
  stepEnding?(): void;
  /** Its `baggage` is about to be read, for a checkpoint or else for a change of scope. */
  packing?(entity: AnyEntity, isCheckpoint: boolean): void;
}

/** Tells each of a scene's observers. */
export class Observers implements Required<SceneObserver> {
  private all: readonly SceneObserver[] = [];

  /** @returns a function that removes it */
  add(observer: SceneObserver): () => void {
    this.all = [...this.all, observer];
    return () => {
      this.all = this.all.filter((other) => other !== observer);
    };
  }

  entityChanged(entity: AnyEntity): void {
    for (let i = 0, { all } = this; i < all.length; i++) all[i].entityChanged?.(entity);
  }

  entityLeft(entity: AnyEntity, from: AnyScope): void {
    for (let i = 0, { all } = this; i < all.length; i++) all[i].entityLeft?.(entity, from);
  }

  layoutChanged(part: LayoutPart): void {
    for (let i = 0, { all } = this; i < all.length; i++) all[i].layoutChanged?.(part);
  }

  stepEnding(): void {
    for (let i = 0, { all } = this; i < all.length; i++) all[i].stepEnding?.();
  }

  packing(entity: AnyEntity, isCheckpoint: boolean): void {
    for (let i = 0, { all } = this; i < all.length; i++) all[i].packing?.(entity, isCheckpoint);
  }
}
