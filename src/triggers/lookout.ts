import { ProbeKind } from '../geometry/probe.js';
import type { Bounds } from '../math/bounds.js';
import { Search } from '../queries/search.js';
import type { AnyCollider } from '../scene/collider.js';
import type { Scene } from '../scene/scene.js';
import type { AnyScope } from '../scene/scope.js';
import { Leaf } from '../spatial/nodes.js';
import { type Presence, presenceOf } from './presence.js';

/** Lists the solid colliders whose boxes touch a box. */
export class Lookout {
  private readonly search: Search;

  constructor(private readonly scene: Scene) {
    this.search = new Search(scene);
    this.search.candidates.posesRecords = false;
  }

  start(scope: AnyScope, { center, half }: Bounds): void {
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
    candidates.start(leg, false, false);
  }

  next(): AnyCollider | null {
    const { candidates, legs } = this.search;
    const record = candidates.next();
    return record === Leaf.None ? null : (legs.first.scope.index.owners[record] as AnyCollider);
  }

  /** The next that a zone with or without a body might sense. */
  nextSensed(hasBody: boolean): Presence | null {
    for (let collider = this.next(); collider !== null; collider = this.next())
      if (hasBody || collider.presence !== null || collider.visitor.body !== 'none') return presenceOf(collider);
    return null;
  }
}
