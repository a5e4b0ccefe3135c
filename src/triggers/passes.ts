// Finds the volumes that a collider went right through within one step.
import type { Pose } from '../math/pose.js';
import { Vec3 } from '../math/vec3.js';
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';
import { Figure } from './figure.js';
import type { Presence } from './presence.js';
import { type Sensor, sensorsOf } from './sensors.js';
import { addOwnTravel, Trail } from './trail.js';
import type { Visits } from './visits.js';

const figure = new Figure();
const trail = new Trail();
const zoneTravel = new Vec3();

/** Follows the trail of a collider that has ended the step at `end`. */
export function notePasses(presence: Presence, end: Pose, visits: Visits): void {
  trail.begin(presence.collider.entity, end);
  while (trail.previous()) noteStretch(presence, visits);
}

/** Notes the volumes that the trail's stretch passes through and that the collider is not otherwise in. */
function noteStretch(presence: Presence, visits: Visits): void {
  const { tick } = presence.visitor.scene.clock;
  if (presence.liveSinceTick === tick && trail.mark < presence.liveSinceMark) return;
  follow(presence);
  const near = sensorsOf(trail.scope as AnyScope).near(presence, figure.bounds);
  for (let i = 0; i < near.length; i++) {
    const { zone } = near.at(i);
    if (!presence.isSensedBy(zone) || (zone.onSinceTick === tick && trail.mark < zone.onSinceMark)) continue;
    if (presence.touchOf(zone) !== null || !passes(presence, near.at(i))) continue;
    const visit = visits.visit(zone, presence.visitor);
    const when = trail.startsAt + (trail.endsAt - trail.startsAt) * figure.share;
    if (!(visit.passedAt <= when)) visit.passedAt = when;
  }
}

function follow({ form }: Presence): void {
  figure.pose.copy(trail.start);
  figure.stride.copy(trail.stride);
  figure.travel(form);
}

/** A volume that moved too is met as seen from itself, so that those who ride along with it do not pass through. */
function passes(presence: Presence, sensor: Sensor): boolean {
  zoneTravel.clear();
  for (let above: AnyEntity | null = sensor.zone.entity; above !== null; above = above.above) {
    if (!addOwnTravel(zoneTravel, above)) return false;
  }
  if (zoneTravel.x === 0 && zoneTravel.y === 0 && zoneTravel.z === 0) return figure.meets(sensor);
  trail.shift(zoneTravel, 1);
  follow(presence);
  const met = figure.meets(sensor);
  trail.shift(zoneTravel, -1);
  follow(presence);
  return met;
}
