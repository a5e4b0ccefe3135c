// Finds the volumes that a collider came to within one step, and when. It may have gone right through them.
import type { Pose } from '../math/pose.js';
import type { AnyScope } from '../scene/scope.js';
import { Figure } from './figure.js';
import { isJudgedByZone, Journey } from './journey.js';
import type { Presence } from './presence.js';
import { type Sensor, sensorsOf } from './sensors.js';
import { Trail } from './trail.js';
import type { Visits } from './visits.js';

export class Passes {
  private readonly figure = new Figure();
  private readonly trail = new Trail();
  private readonly zoneJourney = new Journey();
  private readonly ownJourney = new Journey();

  constructor(private readonly visits: Visits) {}

  /** Follows the trail of a collider that has ended the step at `end`. */
  note(presence: Presence, end: Pose): void {
    this.trail.begin(presence.collider.entity, end);
    while (this.trail.previous()) this.noteStretch(presence);
  }

  /** The same for one that has vanished, up to where it did. It has not gone through the volumes that it was then in. */
  noteVanished(presence: Presence, end: Pose): void {
    const { trail, figure } = this;
    trail.begin(presence.collider.entity, end);
    do if (!trail.previous()) return;
    while (trail.mark >= presence.vanishedMark);
    figure.pose.copy(trail.start).position.sum(trail.start.position, trail.stride);
    figure.stand(presence.form);
    const near = sensorsOf(trail.scope as AnyScope).near(presence, figure.bounds);
    for (let i = 0; i < near.length; i++)
      if (figure.meets(near.at(i))) this.visits.abandon(near.at(i).zone, presence.visitor);
    do this.noteStretch(presence);
    while (trail.previous());
  }

  /** Notes the volumes that the trail's stretch meets and that the collider was not in already. */
  private noteStretch(presence: Presence): void {
    const { trail, figure } = this;
    this.follow(presence);
    const near = sensorsOf(trail.scope as AnyScope).near(presence, figure.bounds);
    for (let i = 0; i < near.length; i++) {
      const { zone } = near.at(i);
      if (!presence.isSensedBy(zone) || !trail.isAfterStartOf(presence, zone)) continue;
      const touch = presence.touchOf(zone);
      if ((touch !== null && touch.visit?.settledInside !== false) || !this.passes(presence, near.at(i))) continue;
      trail.notePass(this.visits.visit(zone, presence.visitor), figure);
    }
  }

  private follow({ form }: Presence): void {
    const { trail, figure } = this;
    figure.pose.copy(trail.start);
    figure.stride.copy(trail.stride);
    figure.travel(form);
  }

  /** A volume that moved too is met as seen from itself, so that those who ride along with it do not pass through. */
  private passes(presence: Presence, sensor: Sensor): boolean {
    const { trail, figure, zoneJourney, ownJourney } = this;
    const { chord, carrier, isUnbroken, isBent } = zoneJourney.measure(sensor.zone.entity);
    if (carrier === null) return figure.meets(sensor);
    if (!isUnbroken || isJudgedByZone(zoneJourney, ownJourney.measure(presence.collider.entity))) return false;
    // A straight line is no stand-in for a bent path that both are carried along.
    if (isBent && carrier === ownJourney.carrier && carrier.waypoints > 1) return false;
    trail.shift(chord, 1);
    this.follow(presence);
    const met = figure.meets(sensor);
    trail.shift(chord, -1);
    this.follow(presence);
    return met;
  }
}
