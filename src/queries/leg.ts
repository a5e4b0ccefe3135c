import { Probe } from '../geometry/probe.js';
import { Moment } from '../history/clock.js';
import type { Face } from '../portals/face.js';
import type { AnyLink } from '../portals/link.js';
import { Passage } from '../portals/passage.js';
import type { Custody } from '../scene/custody.js';
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';
import type { Criteria } from './criteria.js';

/** How much of its scope a leg can see. All but the first are for scopes that live elsewhere. */
export const enum Sight {
  Whole,
  /** The scope's owner will answer for it. Only what has crossed in and is not yet handed over counts here. */
  Delegated,
  /** The ghosts in the band that it starts in. */
  Band,
  /** Nothing, for want of fresh ghosts. */
  Blind,
}

/** The part of a query that lies in one scope. */
export class Leg {
  /** Set before the leg is used. */
  scope = null as unknown as AnyScope;
  /** When it looks at colliders, and when at faces and links. Ghosts' history runs a tick behind the layout's. */
  moment = new Moment();
  layout = this.moment;
  sight = Sight.Whole;
  /** The query's shape in this scope. */
  readonly probe = new Probe();
  /** For an overlap: the shape, then the prism over each opening that it has come through. */
  readonly probes = [this.probe];
  /** How many portals lie before it. */
  depth = 0;
  /** For all but the first leg: the leg before, and how this one follows from it. */
  previous: Leg | null = null;
  link: AnyLink | null = null;
  entrance: Face | null = null;
  readonly passage = new Passage();
  /** As the subject of a truncation, it needs these two of a collider's. */
  readonly id = 0;
  reportedIn = 0;
  private readonly ownMoment = new Moment();

  /** Starts to look at a scope. */
  enter(scope: AnyScope, moment: Moment, criteria: Criteria): void {
    if (this.scope !== scope) this.scope = scope;
    if (this.moment !== moment) this.moment = moment;
    if (this.layout !== moment) this.layout = moment;
    this.sight = Sight.Whole;
    if (scope.custody !== null) this.narrow(scope.custody, criteria);
  }

  /** @internal Whether an entity of a scope that lives elsewhere counts. */
  sees({ isGhost, gone }: AnyEntity): boolean {
    return isGhost ? this.sight === Sight.Band : !gone && this.sight !== Sight.Blind;
  }

  /** Keeps to the ticks and the parts of the scope that this process holds. */
  private narrow({ remote, since, freshAt }: Custody, { isDelegated }: Criteria): void {
    const { scope, moment, ownMoment, previous } = this;
    if (!remote) {
      if (moment.time < since) this.moment = this.layout = ownMoment.setTick(since);
      return;
    }
    if (isDelegated?.(scope)) {
      this.sight = Sight.Delegated;
      return;
    }
    if (moment !== scope.scene.clock.present) {
      this.moment = ownMoment.setTick(moment.tick + 1);
      ownMoment.time = moment.time + 1;
      ownMoment.fraction = moment.fraction;
    }
    this.sight = freshAt.at(Math.ceil(this.moment.time)) && !previous?.scope.remote ? Sight.Band : Sight.Blind;
  }

  /** Becomes what follows `previous` through a face, with the shape carried over where it stands. */
  follow(previous: Leg, face: Face, link: AnyLink, criteria: Criteria): this {
    const entrance = face.twin(link, previous.layout.tick);
    const { probe, passage } = this;
    this.depth = previous.depth + 1;
    this.previous = previous;
    this.link = link;
    this.entrance = entrance;
    this.enter(entrance.scope, criteria.far, criteria);
    probe.copyTurned(previous.probe, passage.set(face, entrance).turn);
    passage.carry(probe.center, previous.probe.center);
    probe.travelled = previous.probe.travelled;
    return this;
  }
}

/** The legs of the query at hand, in objects that are reused. */
export class Legs {
  readonly first = new Leg();
  count = 1;
  private readonly all = [this.first];

  at(index: number): Leg {
    return this.all[index];
  }

  add(): Leg {
    if (this.count === this.all.length) this.all.push(new Leg());
    return this.all[this.count++];
  }
}
