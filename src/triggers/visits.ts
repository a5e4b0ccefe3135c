// Turns colliders touching volumes into one enter and one exit per visitor. A touch is one collider in one volume, and
// a visit counts a visitor's touches. A call checks, when its turn comes, that it still has something to say, so
// calls stay paired whatever earlier handlers did.
import { List } from '../math/list.js';
import type { CallQueue, Recipient } from '../scene/call-queue.js';
import type { AnyEntity } from '../scene/entity.js';
import type { Presence } from './presence.js';
import type { Zone } from './zone.js';

const enum Call {
  Enter,
  /** The enter of a visitor that went right through. */
  Pass,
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
  touches = 0;
  /** Whether it had touches when it was last settled. */
  settledInside = false;
  /** When in the step its path met the volume, if it did. */
  passedAt = NaN;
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

export class Visits implements Recipient<Visit> {
  private readonly changed = new List<Visit>();
  private readonly passes = new List<Visit>();
  private readonly spareTouches = new List<Touch>();
  private readonly spareVisits = new List<Visit>();

  constructor(private readonly calls: CallQueue) {}

  /** Finds or starts a visit, and lists it for `settle`. */
  visit(zone: Zone, visitor: AnyEntity): Visit {
    visitor.visits ??= new List();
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
    touch.presence.touches.removeAt(touch.inPresence).inPresence = touch.inPresence;
    if (touch.visit !== null) this.markChanged(touch.visit).touches--;
    touch.visit = null;
    this.spareTouches.push(touch);
  }

  /** Empties a zone with no exit calls. */
  forget(zone: Zone): void {
    zone.generation++;
    zone.shown = null;
    while (zone.touches.length > 0) this.removeTouch(zone.touches.at(0));
    while (zone.visitors.length > 0) this.markChanged(zone.visitors.pop()).place = -1;
    this.settle();
  }

  /** Queues the calls for what has changed: exits, then those who went right through, in order, then enters. */
  settle(): void {
    const { changed, passes } = this;
    for (let i = 0; i < changed.length; i++) {
      const visit = changed.at(i);
      if (visit.touches > 0) continue;
      if (visit.settledInside) this.post(Call.Exit, visit);
      else if (visit.passedAt >= 0) this.listPass(visit);
    }
    for (let i = 0; i < passes.length; i++) {
      this.post(Call.Pass, passes.at(i));
      this.post(Call.Exit, passes.at(i));
    }
    for (let i = 0; i < changed.length; i++) {
      const visit = changed.at(i);
      if (visit.touches > 0 && !visit.settledInside) this.post(Call.Enter, visit);
      visit.settledInside = visit.touches > 0;
      visit.passedAt = NaN;
      visit.changed = false;
      this.releaseIfOver(visit);
    }
    changed.clear();
    passes.clear();
  }

  receive(call: Call, visit: Visit): void {
    const { zone, visitor } = visit;
    const { visitors, volume } = zone;
    const entered = call !== Call.Exit;
    const present = call === Call.Pass ? visitor.live : visit.touches > 0;
    let due = false;
    try {
      due = visit.generation === zone.generation && (entered ? present && volume.admits(visitor) : visit.place >= 0);
      if (due && entered) {
        visit.place = visitors.length;
        visitors.push(visit);
      } else if (due) {
        visitors.removeAt(visit.place).place = visit.place;
        visit.place = -1;
      }
    } finally {
      visit.waitingCalls--;
      this.releaseIfOver(visit);
    }
    if (!due) return;
    zone.shown = null;
    volume.announceVisitor(visitor, entered);
  }

  /** Keeps each visitor's passes in the order of its path. */
  private listPass(visit: Visit): void {
    const { passes } = this;
    let place = passes.length;
    passes.push(visit);
    for (
      ;
      place > 0 && passes.at(place - 1).visitor === visit.visitor && passes.at(place - 1).passedAt > visit.passedAt;
      place--
    ) {
      passes.set(place, passes.at(place - 1));
    }
    passes.set(place, visit);
  }

  private markChanged(visit: Visit): Visit {
    if (!visit.changed) this.changed.push(visit);
    visit.changed = true;
    return visit;
  }

  private post(call: Call, visit: Visit): void {
    visit.waitingCalls++;
    this.calls.post(this, call, visit);
  }

  private releaseIfOver(visit: Visit): void {
    if (visit.touches > 0 || visit.waitingCalls > 0 || visit.place >= 0 || visit.changed) return;
    const visits = visit.visitor.visits as List<Visit>;
    visits.removeAt(visits.indexOf(visit));
    this.spareVisits.push(visit);
  }
}
