import type { Bounds } from '../math/bounds.js';
import { List } from '../math/list.js';
import type { AnyCollider } from '../scene/collider.js';
import type { Scene } from '../scene/scene.js';
import type { AnyScope } from '../scene/scope.js';
import { Leaf, Nodes } from '../spatial/nodes.js';
import { Seek, Walk } from '../spatial/walk.js';
import { type Presence, presenceOf, reachesAll } from './presence.js';

const NO_NODES = new Nodes();

/** Lists the solid colliders whose boxes touch a box, and the others of their rigs. */
export class Lookout {
  private readonly walk = new Walk();
  private scope: AnyScope | null = null;
  private isAmongRigs = false;
  /** The rig at hand, and how many of its parts are yet to be listed. */
  private leaf = 0;
  private partsLeft = 0;
  /** The colliders that every volume senses, in all scopes. */
  private readonly roll = new List<Presence>();
  /** How much scenery the walk may yet pass over before the roll is quicker, and how far that has been read. */
  private patience = 0;
  private called = 0;

  constructor(private readonly scene: Scene) {}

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

  start(scope: AnyScope, { center, half }: Bounds): void {
    const { walk } = this;
    if (this.scene.placement.stale) this.scene.placement.flush();
    this.scope = scope;
    walk.center.copy(center);
    walk.half.copy(half);
    walk.start(scope.index.fixed.nodes, Seek.Touching);
    this.isAmongRigs = false;
    this.patience = this.roll.length;
    this.called = this.partsLeft = 0;
  }

  /** Lets go of the scope, which may be destroyed before any volume looks around again. */
  release(): void {
    this.scope = null;
    this.walk.nodes = NO_NODES;
  }

  /** Leaves out the rest of those that are at rest. */
  skipToRigs(): void {
    this.isAmongRigs = true;
    this.walk.start((this.scope as AnyScope).index.moving.tree.nodes, Seek.Touching);
  }

  next(): AnyCollider | null {
    const { index } = this.scope as AnyScope;
    const { present } = this.scene.clock;
    for (;;) {
      if (this.partsLeft > 0) {
        const collider = index.moving.rigs[this.leaf].colliderOf(--this.partsLeft);
        if (!collider.isTrigger) return collider;
        continue;
      }
      const leaf = this.walk.next();
      if (leaf === Leaf.None) {
        if (this.isAmongRigs) return null;
        this.skipToRigs();
      } else if (this.isAmongRigs) {
        const { to, count } = index.moving.rigs[leaf];
        this.leaf = leaf;
        if (to > present.time) this.partsLeft = count;
      } else if (index.existsAt(leaf, present)) return index.owners[leaf] as AnyCollider;
    }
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
      if (presence.collider.entity.home === this.scope) return presence;
    }
    return null;
  }
}
