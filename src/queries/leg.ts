import { Probe } from '../geometry/probe.js';
import { Moment } from '../history/clock.js';
import type { Face } from '../portals/face.js';
import type { AnyLink } from '../portals/link.js';
import { Passage } from '../portals/passage.js';
import type { AnyScope } from '../scene/scope.js';

/** The part of a query that lies in one scope. */
export class Leg {
  /** Set before the leg is used. */
  scope = null as unknown as AnyScope;
  moment = new Moment();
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

  /** Becomes what follows `previous` through a face, with the shape carried over where it stands. */
  follow(previous: Leg, face: Face, link: AnyLink, moment: Moment): this {
    const entrance = face.twin(link, previous.moment.tick);
    const { probe, passage } = this;
    this.scope = entrance.scope;
    this.moment = moment;
    this.depth = previous.depth + 1;
    this.previous = previous;
    this.link = link;
    this.entrance = entrance;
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
