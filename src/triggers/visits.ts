// Turns colliders touching volumes into one enter and one exit per visitor. A touch is one collider in one volume, and
// a visit counts a visitor's touches. A call checks, when its turn comes, that it still has something to say, so
// calls stay paired whatever earlier handlers did.

import { List } from '../math/list.js';
import type { CallQueue, Recipient } from '../scene/call-queue.js';
import type { AnyEntity } from '../scene/entity.js';
import { type EarlyPass, EarlyPasses } from './early-passes.js';
import { ANNOUNCE } from './hidden.js';
import { Itinerary, NO_MARK, sortByArrival } from './itinerary.js';
import { JUMP, lastMark } from './moves.js';
import { NO_TOUCHES, type Presence } from './presence.js';
import type { Zone } from './zone.js';

const enum Call {
  Enter,
  /** The enter of a visitor that went right through. */
  Pass,
  /** The same, for one that was then switched off or destroyed before the step. */
  LastPass,
  Exit,
}

export class Touch {
  /** Its places in the zone's and the presence's lists. */
  inZone = 0;
  inPresence = 0;
  /** The latest pass that found it still to hold. */
  stamp = 0;
  /** None for a collider that must leave and come back before it counts. */
  visit: Visit | null = null;

  constructor(
    public zone: Zone,
    public presence: Presence,
  ) {}
}

export class Visit {
  /** Its places in the zone's and the visitor's lists. */
  inZone = 0;
  inItinerary = 0;
  touches = 0;
  /** Whether it had touches when it was last settled. */
  settledInside = false;
  /** When its path met the volume, if it did, as a mark plus a share of that move: until its enter is queued, and then until that is delivered. */
  passedAt = NaN;
  dueAt = NaN;
  /** The log's mark when a collider of the visitor's vanished with that in the volume, else -1. Its path till then is no pass. */
  abandonedAt = -1;
  changed = false;
  /** Its place among the zone's visitors once its enter has been delivered, else -1. */
  place = -1;
  /** How many queued calls and early passes point at it. */
  holds = 0;
  generation = 0;

  constructor(
    public zone: Zone,
    public visitor: AnyEntity,
  ) {}

  get hasPassed(): boolean {
    return !Number.isNaN(this.passedAt);
  }
}

/** Whether an enter still holds, after what earlier handlers did to the visitor. */
function arrives(call: Call, visit: Visit): boolean {
  const { visitor } = visit;
  const { cutFrom, reachedAt, hasVanished } = visitor.itinerary as Itinerary;
  if (visit.dueAt !== reachedAt && cutFrom !== NO_MARK && lastMark(visitor, JUMP) >= cutFrom) {
    // If it has landed in this volume after all, the next step finds it.
    visit.settledInside = false;
    return false;
  }
  return call === Call.Enter ? visit.touches > 0 : !hasVanished && visitor.live === (call === Call.Pass);
}

export class Visits implements Recipient<Visit> {
  readonly early = new EarlyPasses();
  private readonly changed = new List<Visit>();
  private readonly abandoned = new List<Visit>();
  private readonly arrivals = new List<Visit>();
  private readonly spareTouches = new List<Touch>();
  private readonly spareVisits = new List<Visit>();
  /** A collider or visitor holds its list only while it is in a volume, so a crowd needs few. */
  private readonly spareTouchLists = new List<List<Touch>>();
  private readonly spareItineraries = new List<Itinerary>();

  constructor(private readonly calls: CallQueue) {}

  /** Finds or starts a visit, and lists it for `settle`. */
  visit(zone: Zone, visitor: AnyEntity): Visit {
    visitor.itinerary ??= this.spareItineraries.take() ?? new Itinerary();
    const { visits } = visitor.itinerary;
    const fewer = visits.length <= 1 || visits.length <= zone.visits.length ? visits : zone.visits;
    for (let i = 0; i < fewer.length; i++) {
      const visit = fewer.at(i);
      if (visit.zone === zone && visit.visitor === visitor && visit.generation === zone.generation)
        return this.markChanged(visit);
    }
    const visit = this.spareVisits.take() ?? new Visit(zone, visitor);
    visit.zone = zone;
    visit.visitor = visitor;
    visit.generation = zone.generation;
    visit.settledInside = false;
    visit.inZone = zone.visits.length;
    visit.inItinerary = visits.length;
    zone.visits.push(visit);
    visits.push(visit);
    return this.markChanged(visit);
  }

  /** Where to note the time at which a collider and a zone met. */
  passOf(zone: Zone, visitor: AnyEntity, passer: Presence, isOverrun: boolean): Visit | EarlyPass {
    const visit = this.visit(zone, visitor);
    return this.early.isKeeping ? this.early.keep(visit, passer, isOverrun) : visit;
  }

  addTouch(zone: Zone, presence: Presence, counts: boolean): Touch {
    if (presence.touches === NO_TOUCHES) presence.touches = this.spareTouchLists.take() ?? new List();
    const touch = this.spareTouches.take() ?? new Touch(zone, presence);
    touch.zone = zone;
    touch.presence = presence;
    touch.inZone = zone.touches.length;
    touch.inPresence = presence.touches.length;
    zone.touches.push(touch);
    presence.touches.push(touch);
    touch.visit = counts ? this.visit(zone, presence.visitor) : null;
    if (touch.visit !== null) touch.visit.touches++;
    return touch;
  }

  removeTouch(touch: Touch): void {
    touch.zone.touches.removeAt(touch.inZone).inZone = touch.inZone;
    const { touches } = touch.presence;
    touches.removeAt(touch.inPresence).inPresence = touch.inPresence;
    if (touches.length === 0) {
      touch.presence.touches = NO_TOUCHES;
      this.spareTouchLists.push(touches);
    }
    if (touch.visit !== null) this.markChanged(touch.visit).touches--;
    // A spare one must not keep a destroyed level alive.
    touch.visit = touch.zone = touch.presence = null as never;
    this.spareTouches.push(touch);
  }

  /** Notes that a visitor was in a zone when a collider of its vanished. */
  abandon(zone: Zone, visitor: AnyEntity, mark: number): void {
    const visit = this.visit(zone, visitor);
    if (visit.abandonedAt < 0) this.abandoned.push(visit);
    visit.abandonedAt = Math.max(visit.abandonedAt, mark);
  }

  /** Call once the paths of vanished colliders are noted, and before those of any others. */
  dropAbandoned(): void {
    this.early.dropAbandoned();
    while (this.abandoned.length > 0) {
      const visit = this.markChanged(this.abandoned.pop());
      if (visit.passedAt <= visit.abandonedAt) visit.passedAt = NaN;
      visit.abandonedAt = -1;
    }
  }

  /** Empties a zone with no exit calls. */
  forget(zone: Zone): void {
    zone.generation++;
    zone.shown = null;
    while (zone.touches.length > 0) this.removeTouch(zone.touches.at(0));
    while (zone.visitors.length > 0) this.markChanged(zone.visitors.pop()).place = -1;
    this.settle();
  }

  /** Queues a step's calls: exits, then each visitor's enters in the order of its path. */
  endStep(): void {
    const { changed } = this;
    for (let i = 0; i < changed.length; i++) {
      const visit = changed.at(i);
      const itinerary = visit.visitor.itinerary as Itinerary;
      itinerary.cutFrom = NO_MARK;
      itinerary.reachedAt = -1;
      itinerary.hasVanished = false;
      if (visit.settledInside) visit.passedAt = NaN;
      else if (visit.touches > 0 && !visit.hasPassed) visit.passedAt = NO_MARK;
      this.postAnyExit(visit);
    }
    for (let i = 0; i < changed.length; i++) if (changed.at(i).hasPassed) this.postArrivals(changed.at(i).visitor);
    this.settle();
  }

  /** Queues the exits for what has changed. */
  settle(): void {
    const { changed } = this;
    for (let i = 0; i < changed.length; i++) {
      const visit = changed.at(i);
      this.postAnyExit(visit);
      visit.changed = false;
      this.releaseIfOver(visit);
    }
    changed.clear();
  }

  receive(call: Call, visit: Visit): void {
    const { zone, visitor } = visit;
    const { visitors, volume } = zone;
    const itinerary = visitor.itinerary as Itinerary;
    const entered = call !== Call.Exit;
    let due = false;
    try {
      due =
        visit.generation === zone.generation &&
        (entered ? arrives(call, visit) && volume.admits(visitor) : visit.place >= 0);
      if (due) itinerary.cutFrom = Math.min(itinerary.cutFrom, visitor.scene.log.mark);
      if (due && entered) {
        itinerary.reachedAt = visit.dueAt;
        visit.place = visitors.length;
        visitors.push(visit);
      } else if (due) {
        visitors.removeAt(visit.place).place = visit.place;
        visit.place = -1;
      }
    } finally {
      visit.holds--;
      this.releaseIfOver(visit);
    }
    if (!due) return;
    zone.shown = null;
    volume[ANNOUNCE](visitor, entered);
  }

  private postAnyExit(visit: Visit): void {
    if (!visit.settledInside || visit.touches > 0) return;
    visit.settledInside = false;
    this.post(Call.Exit, visit);
  }

  private postArrivals(visitor: AnyEntity): void {
    const { arrivals } = this;
    const { visits } = visitor.itinerary as Itinerary;
    for (let i = 0; i < visits.length; i++) if (visits.at(i).hasPassed) arrivals.push(visits.at(i));
    sortByArrival(arrivals);
    for (let i = 0; i < arrivals.length; i++) {
      const visit = arrivals.at(i);
      visit.dueAt = visit.passedAt;
      visit.passedAt = NaN;
      visit.settledInside = true;
      this.post(visit.touches > 0 ? Call.Enter : visitor.live ? Call.Pass : Call.LastPass, visit);
      this.postAnyExit(visit);
    }
    arrivals.clear();
  }

  markChanged(visit: Visit): Visit {
    if (!visit.changed) this.changed.push(visit);
    visit.changed = true;
    return visit;
  }

  private post(call: Call, visit: Visit): void {
    visit.holds++;
    this.calls.post(this, call, visit);
  }

  private releaseIfOver(visit: Visit): void {
    if (visit.touches > 0 || visit.holds > 0 || visit.place >= 0 || visit.changed) return;
    if (visit.abandonedAt >= 0) return;
    const { visitor } = visit;
    const itinerary = visitor.itinerary as Itinerary;
    itinerary.visits.removeAt(visit.inItinerary).inItinerary = visit.inItinerary;
    visit.zone.visits.removeAt(visit.inZone).inZone = visit.inZone;
    visit.zone = visit.visitor = null as never;
    this.spareVisits.push(visit);
    if (itinerary.visits.length > 0) return;
    visitor.itinerary = null;
    this.spareItineraries.push(itinerary);
  }
}
