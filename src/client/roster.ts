import type { AnyEntity } from '../scene/entity.js';
import type { SceneObserver } from '../scene/observer.js';

export type RosterEvent = 'added' | 'changed' | 'removed';

/** Notes which replicas come, change and go, to tell a renderer once they are whole. */
export class Roster implements SceneObserver {
  private readonly known = new Set<AnyEntity>();
  private readonly touched = new Set<AnyEntity>();

  entityChanged(entity: AnyEntity): void {
    if (entity.scene.mirroring) this.touched.add(entity);
  }

  entityLeft(entity: AnyEntity): void {
    this.entityChanged(entity);
  }

  report(tell: (event: RosterEvent, entity: AnyEntity) => void): void {
    const { known, touched } = this;
    if (touched.size === 0) return;
    for (const entity of touched) {
      touched.delete(entity);
      if (entity.gone) {
        if (known.delete(entity)) tell('removed', entity);
      } else if (known.has(entity)) tell('changed', entity);
      else if (entity.isGhost) {
        known.add(entity);
        tell('added', entity);
      }
    }
  }
}
