// The workers that a query asks do not all look at the same instant. A body could thus leave one just before it looks, and
// reach the next just after. So a worker still answers, by their ghosts, for those that the asker has not seen it hand over.
import type { Criteria } from '../../queries/criteria.js';
import { type Leg, type Legs, Sight } from '../../queries/leg.js';
import type { Replica } from '../../replication/replica.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { SceneObserver } from '../../scene/observer.js';
import type { AnyScope } from '../../scene/scope.js';

interface Handover {
  /** Counts this worker's passages. */
  readonly serial: number;
  /** Its place in the journal, once that is known. */
  sequence: number;
}

const isOfPresentElsewhere = ({ sight, moment, scope }: Leg): boolean =>
  sight === Sight.Delegated && moment === scope.scene.clock.present;

export class InTransit implements SceneObserver {
  private readonly byGhost = new WeakMap<AnyEntity, Handover>();
  /** The latest handover to each scope of which a ghost has gone. */
  private readonly outOfSight = new WeakMap<AnyScope, Handover>();
  private unread: Handover[] = [];
  private lastSequence = 0;

  noteSent(serial: number, ghosts: readonly AnyEntity[]): void {
    const handover = { serial, sequence: Infinity };
    this.unread.push(handover);
    for (const ghost of ghosts) this.byGhost.set(ghost, handover);
  }

  entityChanged(ghost: AnyEntity): void {
    const handover = ghost.gone ? this.byGhost.get(ghost) : undefined;
    if (handover && handover.serial > (this.outOfSight.get(ghost.home)?.serial ?? 0))
      this.outOfSight.set(ghost.home, handover);
  }

  /** Whether a query could have met one that was handed over after a place in the journal, and has no ghost left. */
  mayHaveMissed(legs: Legs, position: number): boolean {
    for (let i = 0; i < legs.count; i++) {
      const leg = legs.at(i);
      if (isOfPresentElsewhere(leg) && (this.outOfSight.get(leg.scope)?.sequence ?? 0) > position) return true;
    }
    return false;
  }

  /** Call when the worker has lost its scopes, and with them the right to append. */
  forget(): void {
    for (const handover of this.unread.splice(0)) handover.sequence = 0;
  }

  /** One of this worker's passages has come back from the journal. Any before it that have not, never will. */
  noteRead(serial: number, sequence: number): void {
    for (const handover of this.unread) if (handover.serial <= serial) handover.sequence = this.lastSequence = sequence;
    this.unread = this.unread.filter((handover) => handover.serial > serial);
  }

  /** Keeps the ghosts of those whose passages have yet to reach the journal. */
  keepGhosts(ghosts: Replica): void {
    if (this.unread.length > 0) ghosts.waitOn(this.isUnread);
  }

  private readonly isUnread = (ghost: AnyEntity): boolean => this.byGhost.get(ghost)?.sequence === Infinity;

  /** Adds those that were handed over after a place in the journal to what a query's present legs see. */
  sightFor(position: number, otherwise: Criteria['overrules']): Criteria['overrules'] {
    if (this.unread.length === 0 && this.lastSequence <= position) return otherwise;
    return (entity, leg) => {
      const isOnItsWay = (this.byGhost.get(entity)?.sequence ?? 0) > position;
      return (isOnItsWay && isOfPresentElsewhere(leg)) || otherwise?.(entity, leg);
    };
  }
}
