import { ProbeKind } from '../geometry/probe.js';
import type { Bounds } from '../math/bounds.js';
import { List } from '../math/list.js';
import { Among } from '../queries/candidates.js';
import { Search } from '../queries/search.js';
import type { AnyCollider } from '../scene/collider.js';
import type { Scene } from '../scene/scene.js';
import type { AnyScope } from '../scene/scope.js';
import { Leaf } from '../spatial/nodes.js';
import { Seek } from '../spatial/walk.js';
import { type Presence, presenceOf, reachesAll } from './presence.js';

/** Lists the solid colliders whose boxes touch a box. */
export class Lookout {
  private readonly search: Search;
  /** The colliders that every volume senses, in all scopes. */
  private readonly roll = new List<Presence>();
  /** How much scenery the walk may yet pass over before the roll is quicker, and how far that has been read. */
  private patience = 0;
  private called = 0;

  constructor(private readonly scene: Scene) {
    this.search = new Search(scene);
    this.search.candidates.posesRecords = false;
  }

  /** Puts a collider that has changed on the roll, or takes it off. */
  enrol(presence: Presence): void {
    const { roll } = this;
    const { collider, visitor, place } = presence;
    const belongs = collider.live && reachesAll(visitor, collider);
    if (belongs && place < 0) {
      presence.place = roll.length;
      roll.push(presence);
    } else if (!belongs && place >= 0) {
      roll.removeAt(place).place = place;
      presence.place = -1;
    }
  }

  start(scope: AnyScope, { center, half }: Bounds, among = Among.Resting): void {
    const { candidates, legs } = this.search;
    const leg = legs.first;
    const { probe } = leg;
    if (this.scene.placement.stale) this.scene.placement.flush();
    leg.scope = scope;
    leg.moment = this.scene.clock.present;
    probe.kind = ProbeKind.Box;
    probe.radius = probe.travelled = probe.start = probe.limit = 0;
    probe.center.copy(center);
    probe.half.copy(half);
    candidates.start(leg, Seek.Touching, Among.Resting);
    if (among === Among.Rigs) candidates.startOnRigs();
    this.patience = this.roll.length;
    this.called = 0;
  }

  next(): AnyCollider | null {
    const { candidates, legs } = this.search;
    const record = candidates.next();
    return record === Leaf.None ? null : (legs.first.scope.index.owners[record] as AnyCollider);
  }

  /**
   * The next that a zone with or without a body might sense. In a box that is mostly scenery, one without gets the
   * scope's whole roll instead, so some may come twice and some may be far away.
   */
  nextSensed(hasBody: boolean): Presence | null {
    for (; this.patience >= 0; this.patience--) {
      const collider = this.next();
      if (collider === null) return null;
      if (hasBody || (collider.presence !== null && collider.presence.place >= 0)) return presenceOf(collider);
    }
    while (this.called < this.roll.length) {
      const presence = this.roll.at(this.called++);
      if (presence.collider.entity.home === this.search.legs.first.scope) return presence;
    }
    return null;
  }
}
