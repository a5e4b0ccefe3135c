// Turns colliders touching volumes into one enter and one exit per visitor. A touch is one collider in one volume, and
// a visit counts a visitor's touches. A call checks, when its turn comes, that it still has something to say, so
// calls stay paired whatever earlier handlers did.
import { List } from '../math/list.js';
import type { CallQueue, Recipient } from '../scene/call-queue.js';
import type { AnyEntity } from '../scene/entity.js';
import { JUMP_OR_PORTAL, lastMark } from './moves.js';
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

/** A mark that the log never reaches. */
const NO_MARK = 0x3fffffff;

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
  touches = 0;
  /** Whether it had touches when it was last settled. */
  settledInside = false;
  /** When its path met the volume, if it did, as a mark plus a share of that move: until its enter is queued, and then until that is delivered. */
  passedAt = NaN;
  dueAt = NaN;
  /** The log's mark when the visitor had a call from earlier on its path. A jump since then means it never got here. */
  cutFrom = NO_MARK;
  /** Whether the visitor was in the volume when a collider of its vanished. That one's path is then no pass. */
  abandoned = false;
  changed = false;
  /** Its place among the zone's visitors once its enter has been delivered, else -1. */
  place = -1;
  waitingCalls = 0;
  generation = 0;

  constructor(
    public zone: Zone,
    public visitor: AnyEntity,
  ) {}
}

/** Of a visit and its visitor's others, the one that its path met first. */
function earliestBeside(visit: Visit): Visit {
  const visits = visit.visitor.visits as List<Visit>;
  let earliest = visit;
  for (let i = 0; i < visits.length; i++) if (visits.at(i).passedAt < earliest.passedAt) earliest = visits.at(i);
  return earliest;
}

/** Lets the handler that is about to run cut the visitor's path short. Volumes met at the same moment are spared. */
function markLaterArrivals(visit: Visit): void {
  const { visits, scene } = visit.visitor;
  for (let i = 0; visits !== null && i < visits.length; i++) {
    const other = visits.at(i);
    other.cutFrom = other.dueAt <= visit.dueAt ? NO_MARK : Math.min(other.cutFrom, scene.log.mark);
  }
}

/** Whether an enter still holds, after what earlier handlers did to the visitor. */
function arrives(call: Call, visit: Visit): boolean {
  const { visitor } = visit;
  if (visit.cutFrom !== NO_MARK && lastMark(visitor, JUMP_OR_PORTAL) >= visit.cutFrom) {
    // If it has landed in this volume after all, the next step finds it.
    visit.settledInside = false;
    return false;
  }
  return call === Call.Enter ? visit.touches > 0 : visitor.live === (call === Call.Pass);
}

const spareList = <T>(spares: List<List<T>>): List<T> => (spares.length > 0 ? spares.pop() : new List());

export class Visits implements Recipient<Visit> {
  private readonly changed = new List<Visit>();
  private readonly abandoned = new List<Visit>();
  private readonly spareTouches = new List<Touch>();
  private readonly spareVisits = new List<Visit>();
  /** A collider or visitor holds its list only while it is in a volume, so a crowd needs few. */
  private readonly spareTouchLists = new List<List<Touch>>();
  private readonly spareVisitLists = new List<List<Visit>>();

  constructor(private readonly calls: CallQueue) {}

  /** Finds or starts a visit, and lists it for `settle`. */
  visit(zone: Zone, visitor: AnyEntity): Visit {
    visitor.visits ??= spareList(this.spareVisitLists);
    const { visits } = visitor;
    for (let i = 0; i < visits.length; i++) {
      const visit = visits.at(i);
      if (visit.zone === zone && visit.generation === zone.generation) return this.markChanged(visit);
    }
    const visit = this.spareVisits.length > 0 ? this.spareVisits.pop() : new Visit(zone, visitor);
    visit.zone = zone;
    visit.visitor = visitor;
    visit.generation = zone.generation;
    visit.settledInside = false;
    visits.push(visit);
    return this.markChanged(visit);
  }

  addTouch(zone: Zone, presence: Presence, counts: boolean): Touch {
    if (presence.touches === NO_TOUCHES) presence.touches = spareList(this.spareTouchLists);
    const touch = this.spareTouches.length > 0 ? this.spareTouches.pop() : new Touch(zone, presence);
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
    touch.visit = null;
    this.spareTouches.push(touch);
  }

  /** Notes that a visitor was in a zone when a collider of its vanished. */
  abandon(zone: Zone, visitor: AnyEntity): void {
    const visit = this.visit(zone, visitor);
    if (!visit.abandoned) this.abandoned.push(visit);
    visit.abandoned = true;
  }

  /** Call once the paths of vanished colliders are noted, and before those of any others. */
  dropAbandoned(): void {
    while (this.abandoned.length > 0) {
      const visit = this.markChanged(this.abandoned.pop());
      visit.abandoned = false;
      visit.passedAt = NaN;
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

  /** Settles a step's findings. The marks of earlier steps no longer hold. */
  endStep(): void {
    for (let i = 0; i < this.changed.length; i++) this.changed.at(i).cutFrom = NO_MARK;
    this.settle();
  }

  /** Queues the calls for what has changed: exits, then each visitor's enters in the order of its path. */
  settle(): void {
    const { changed } = this;
    for (let i = 0; i < changed.length; i++) {
      const visit = changed.at(i);
      if (visit.settledInside) {
        visit.passedAt = NaN;
        if (visit.touches === 0) this.post(Call.Exit, visit);
      } else if (visit.touches > 0 && !(visit.passedAt >= 0)) visit.passedAt = NO_MARK;
    }
    for (let i = 0; i < changed.length; i++) {
      const visit = changed.at(i);
      while (visit.passedAt >= 0) this.postArrival(earliestBeside(visit));
      visit.settledInside = visit.touches > 0;
      visit.changed = false;
      this.releaseIfOver(visit);
    }
    changed.clear();
  }

  receive(call: Call, visit: Visit): void {
    const { zone, visitor } = visit;
    const { visitors, volume } = zone;
    const entered = call !== Call.Exit;
    let due = false;
    try {
      due =
        visit.generation === zone.generation &&
        (entered ? arrives(call, visit) && volume.admits(visitor) : visit.place >= 0);
      if (due) markLaterArrivals(visit);
      if (due && entered) {
        visit.place = visitors.length;
        visitors.push(visit);
      } else if (due) {
        visitors.removeAt(visit.place).place = visit.place;
        visit.place = -1;
      }
    } finally {
      visit.dueAt = NaN;
      visit.waitingCalls--;
      this.releaseIfOver(visit);
    }
    if (!due) return;
    zone.shown = null;
    volume.announceVisitor(visitor, entered);
  }

  private postArrival(visit: Visit): void {
    visit.dueAt = visit.passedAt;
    visit.passedAt = NaN;
    if (visit.touches > 0) this.post(Call.Enter, visit);
    else {
      this.post(visit.visitor.live ? Call.Pass : Call.LastPass, visit);
      this.post(Call.Exit, visit);
    }
  }

  markChanged(visit: Visit): Visit {
    if (!visit.changed) this.changed.push(visit);
    visit.changed = true;
    return visit;
  }

  private post(call: Call, visit: Visit): void {
    visit.waitingCalls++;
    this.calls.post(this, call, visit);
  }

  private releaseIfOver(visit: Visit): void {
    if (visit.touches > 0 || visit.waitingCalls > 0 || visit.place >= 0 || visit.changed || visit.abandoned) return;
    const visits = visit.visitor.visits as List<Visit>;
    visits.removeAt(visits.indexOf(visit));
    this.spareVisits.push(visit);
    if (visits.length > 0) return;
    visit.visitor.visits = null;
    this.spareVisitLists.push(visits);
  }
}
