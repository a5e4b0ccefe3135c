// Finds the volumes that a collider came to within one step, and when. It may have gone right through them.
import type { Pose } from '../math/pose.js';
import type { AnyScope } from '../scene/scope.js';
import { Leaf } from '../spatial/nodes.js';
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
    this.begin(presence, end);
    while (this.trail.previous()) this.noteStretch(presence);
  }

  /** The same for one that has vanished, up to where it did. It has not gone through the volumes that it was then in. */
  noteVanished(presence: Presence, end: Pose): void {
    const { trail, figure } = this;
    this.begin(presence, end);
    do if (!trail.previous()) return;
    while (trail.mark >= presence.vanishedMark);
    figure.pose.copy(trail.start).position.sum(trail.start.position, trail.stride);
    figure.stand();
    const sensors = sensorsOf(trail.scope as AnyScope);
    const near = sensors.near(figure.bounds);
    for (let leaf = near.next(); leaf !== Leaf.None; leaf = near.next())
      if (figure.meets(sensors.solidAt(leaf))) this.visits.abandon(sensors.at(leaf).zone, presence.visitor);
    do this.noteStretch(presence);
    while (trail.previous());
  }

  private begin({ collider }: Presence, end: Pose): void {
    collider.readForm(this.figure.form);
    this.trail.begin(collider.entity, end);
  }

  /** Notes the volumes that the trail's stretch meets and that the collider was not in already. */
  private noteStretch(presence: Presence): void {
    const { trail, figure } = this;
    this.follow();
    const sensors = sensorsOf(trail.scope as AnyScope);
    const near = sensors.near(figure.bounds);
    for (let leaf = near.next(); leaf !== Leaf.None; leaf = near.next()) {
      const sensor = sensors.at(leaf);
      const { zone } = sensor;
      if (!presence.isSensedBy(zone) || !trail.isAfterStartOf(presence, zone)) continue;
      const touch = presence.touchOf(zone);
      if ((touch !== null && touch.visit?.settledInside !== false) || !this.passes(presence, sensor)) continue;
      trail.notePass(this.visits.visit(zone, presence.visitor), figure);
    }
  }

  private follow(): void {
    const { trail, figure } = this;
    figure.pose.copy(trail.start);
    figure.stride.copy(trail.stride);
    figure.travel();
  }

  /** A volume that moved too is met as seen from itself, so that those who ride along with it do not pass through. */
  private passes(presence: Presence, sensor: Sensor): boolean {
    const { trail, figure, zoneJourney, ownJourney } = this;
    const { chord, carrier, isUnbroken, isBent } = zoneJourney.measure(sensor.zone.entity);
    if (carrier === null) return figure.meets(sensor.solid);
    if (!isUnbroken || isJudgedByZone(zoneJourney, ownJourney.measure(presence.collider.entity))) return false;
    // A straight line is no stand-in for a bent path that both are carried along.
    if (isBent && carrier === ownJourney.carrier && carrier.waypoints > 1) return false;
    trail.shift(chord, 1);
    this.follow();
    const met = figure.meets(sensor.solid);
    trail.shift(chord, -1);
    this.follow();
    return met;
  }
}
