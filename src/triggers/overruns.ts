// Finds the colliders that a travelling volume went right over within one step.
import { SolidRef } from '../geometry/solid.js';
import { Bounds } from '../math/bounds.js';
import type { AnyScope } from '../scene/scope.js';
import { Figure } from './figure.js';
import { isJudgedByZone, Journey } from './journey.js';
import type { Presence } from './presence.js';
import type { Sensor } from './sensors.js';
import { Trail } from './trail.js';
import type { Visits } from './visits.js';

export class Overruns {
  /** The box in which to look for the colliders that the stretch at hand may have met. */
  readonly area = new Bounds();
  private readonly trail = new Trail();
  private readonly figure = new Figure();
  /** The sensor, where it was at the start of the stretch. */
  private readonly earlier = new SolidRef();
  private readonly ownJourney = new Journey();
  private readonly otherJourney = new Journey();

  constructor(private readonly visits: Visits) {}

  begin({ zone, solid }: Sensor): void {
    this.trail.begin(zone.entity, solid.getPose(this.figure.pose));
    this.earlier.setForm(solid.getForm(this.figure.form));
    this.ownJourney.measure(zone.entity);
  }

  /** Goes back to the sensor's previous stretch, and gives its scope, or null if there is none. */
  previous({ zone }: Sensor): AnyScope | null {
    const { trail, figure, ownJourney } = this;
    if (!trail.previous() || (zone.changedTick === zone.entity.scene.clock.tick && trail.mark < zone.changedMark))
      return null;
    figure.pose.copy(trail.start);
    figure.stride.copy(trail.stride);
    this.earlier.getForm(figure.form);
    figure.travel();
    // On a bent path it also answers for slower colliders, which may have moved on since.
    const margin = ownJourney.isBent ? ownJourney.length : 0;
    const { half } = this.area.copy(figure.bounds);
    half.x += margin;
    half.y += margin;
    half.z += margin;
    return trail.scope;
  }

  /** Notes a pass if the stretch, as seen from the collider, meets it. */
  consider(presence: Presence, { zone }: Sensor): void {
    const { trail, figure, earlier, otherJourney } = this;
    const { collider } = presence;
    if (!presence.isSensedBy(zone) || presence.touchOf(zone) !== null || !trail.isAfterStartOf(presence, zone)) return;
    if (!isJudgedByZone(this.ownJourney, otherJourney.measure(collider.entity)) || !otherJourney.isUnbroken) return;
    trail.shift(otherJourney.chord, 1);
    earlier.setPose(trail.start);
    figure.stride.opposite(trail.stride);
    trail.shift(otherJourney.chord, -1);
    figure.become(collider);
    figure.travel();
    if (figure.meets(earlier)) trail.notePass(this.visits.visit(zone, presence.visitor), figure);
  }
}
