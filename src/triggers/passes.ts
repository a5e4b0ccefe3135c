// Finds the volumes that a collider came to within one step, and when. It may have gone right through them.
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';
import { Leaf } from '../spatial/nodes.js';
import { Figure } from './figure.js';
import { isJudgedByZone, Journey } from './journey.js';
import { hasStoodSince } from './moves.js';
import { type Presence, senses } from './presence.js';
import { type Sensor, sensorsOf } from './sensors.js';
import type { Trail } from './trail.js';
import type { Visits } from './visits.js';

export class Passes {
  private readonly figure = new Figure();
  private readonly zoneJourney = new Journey();

  constructor(private readonly visits: Visits) {}

  /** Follows a collider's trail, which has been begun. */
  note(presence: Presence, trail: Trail): void {
    presence.collider.readForm(this.figure.form);
    while (trail.previous()) this.noteStretch(presence, trail);
  }

  /** Call first if it vanished at the trail's end. It has not gone through the volumes that it was then in. */
  noteVanishing({ collider }: Presence, { start, scope, owner }: Trail, mark: number): void {
    const { figure } = this;
    collider.readForm(figure.form);
    figure.pose.copy(start);
    figure.stand();
    const sensors = sensorsOf(scope as AnyScope);
    const near = sensors.near(figure.bounds);
    const visitor = owner as AnyEntity;
    for (let leaf = near.next(); leaf !== Leaf.None; leaf = near.next()) {
      const { zone } = sensors.at(leaf);
      if (senses(zone.self, visitor, collider) && figure.meets(sensors.solidAt(leaf)))
        this.visits.abandon(zone, visitor, mark);
    }
  }

  /** Notes the volumes that the trail's stretch meets and that the collider was not in already. */
  private noteStretch(presence: Presence, trail: Trail): void {
    const { figure } = this;
    const visitor = trail.owner as AnyEntity;
    figure.follow(trail);
    const sensors = sensorsOf(trail.scope as AnyScope);
    const near = sensors.near(figure.bounds);
    for (let leaf = near.next(); leaf !== Leaf.None; leaf = near.next()) {
      const sensor = sensors.at(leaf);
      const { zone } = sensor;
      if (!senses(zone.self, visitor, presence.collider) || !trail.isAfterStartOf(presence, zone)) continue;
      const touch = presence.touchOf(zone);
      if ((touch !== null && touch.visit?.settledInside !== false) || !this.passes(presence, trail, sensor)) continue;
      trail.notePass(this.visits.passOf(zone, visitor, presence, false), figure);
    }
  }

  /** A volume that moved too is met as seen from itself, so that those who ride along with it do not pass through. */
  private passes({ visitor }: Presence, trail: Trail, sensor: Sensor): boolean {
    const { figure, zoneJourney } = this;
    const { entity, self } = sensor.zone;
    const { chord, carrierId, isUnbroken, isCarrierBent } = zoneJourney.measure(entity);
    // A volume that changed parent along with the collider was its own body before, too.
    if (!isUnbroken) return visitor !== self && hasStoodSince(entity, trail.mark) && figure.meets(sensor.solid);
    if (carrierId === 0) return figure.meets(sensor.solid);
    // A straight line is no stand-in for a bent path that both are carried along.
    const ridesAlong = isCarrierBent && carrierId === trail.journey.carrierId;
    if (ridesAlong || isJudgedByZone(zoneJourney, trail.journey)) return false;
    trail.shift(chord, 1);
    figure.follow(trail);
    const met = figure.meets(sensor.solid);
    trail.shift(chord, -1);
    figure.follow(trail);
    return met;
  }
}
