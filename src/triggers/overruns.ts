// Finds the colliders that a travelling volume went right over within one step.
import { SolidRef } from '../geometry/solid.js';
import { Bounds } from '../math/bounds.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import { Figure } from './figure.js';
import { isJudgedByZone, Journey } from './journey.js';
import { hasStoodSince } from './moves.js';
import { type Presence, senses } from './presence.js';
import type { Trail } from './trail.js';
import type { Visits } from './visits.js';
import type { Zone } from './zone.js';

export class Overruns {
  private readonly area = new Bounds();
  private readonly figure = new Figure();
  /** The trigger collider, where it was at the start of the stretch. */
  private readonly earlier = new SolidRef();
  private readonly otherJourney = new Journey();

  constructor(private readonly visits: Visits) {}

  /** Takes up the stretch that a trigger collider's trail is at, and gives the box that holds all it may have met. */
  begin(trigger: AnyCollider, trail: Trail): Bounds {
    const { figure } = this;
    this.earlier.setForm(trigger.readForm(figure.form));
    figure.follow(trail);
    // On a bent path it also answers for slower colliders, which may have moved on since.
    const margin = trail.journey.isBent ? trail.journey.length : 0;
    const { half } = this.area.copy(figure.bounds);
    half.x += margin;
    half.y += margin;
    half.z += margin;
    return this.area;
  }

  /** Notes a pass if the stretch, as seen from the collider, meets it. */
  consider(presence: Presence, zone: Zone, trail: Trail): void {
    const { figure, earlier, otherJourney } = this;
    const { collider, visitor } = presence;
    if (visitor === zone.self || !senses(trail.owner as AnyEntity, visitor, collider)) return;
    if (presence.touchOf(zone) !== null || !trail.isAfterStartOf(presence, zone)) return;
    const { chord, isUnbroken } = otherJourney.measure(collider.entity);
    if (!(isUnbroken ? isJudgedByZone(trail.journey, otherJourney) : hasStoodSince(collider.entity, trail.mark)))
      return;
    if (!isUnbroken) chord.clear();
    trail.shift(chord, 1);
    earlier.setPose(trail.start);
    figure.stride.opposite(trail.stride);
    trail.shift(chord, -1);
    figure.become(collider);
    figure.travel();
    if (figure.meets(earlier)) trail.notePass(this.visits.passOf(zone, visitor, presence, true), figure);
  }
}
