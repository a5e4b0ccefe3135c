import { Form } from '../geometry/form.js';
import { boundsOf } from '../geometry/solid.js';
import { Way } from '../history/path.js';
import { Bounds } from '../math/bounds.js';
import { IDENTITY, Pose } from '../math/pose.js';
import { ORIGIN, Vec3, vec3 } from '../math/vec3.js';
import type { Collider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import { shift } from '../scene/motion.js';
import { perform } from './adjustments.js';
import type { DynamicBody } from './dynamic-body.js';
import { Mirror } from './mirror.js';
import type { BodySettings } from './settings.js';
import type { Stage } from './stage.js';
import { Surroundings } from './surroundings.js';

/** Colliders with less volume (m³) than this, such as an open mesh, give Rapier no mass to work with. */
const NO_VOLUME = 1e-12;

const form = new Form();
const box = new Bounds();
const around = new Bounds();
const offset = new Pose();
const placed = new Pose();
const goal = new Pose();
const now = new Pose();
const way = new Vec3();
const velocity = new Vec3();

/** A root that Rapier moves, with the colliders of its whole subtree. */
export class DynamicMirror extends Mirror {
  readonly surroundings = new Surroundings(this);
  /** The point of it that passes portals, and how far from that its colliders reach. */
  readonly center = new Vec3();
  reach = NaN;
  /** Whether its parts have moved, or it keeps an old centre, since the new one would be past a face unseen. */
  mustReshape = false;
  private sources: Collider[] = [];
  private index: number;
  private awake = true;
  private mustSurvey = true;

  constructor(
    readonly body: DynamicBody,
    stage: Stage,
  ) {
    super(body.entity, stage, stage.setup.rapier.RigidBodyDesc.dynamic());
    this.index = stage.bodies.length;
    stage.bodies.push(this);
    body.enter(this);
  }

  override setColliders(colliders: ReadonlySet<Collider>, settings: BodySettings): void {
    super.setColliders(colliders, settings);
    this.sources = [...this.parts.keys()];
    this.reshape();
    this.weigh(settings);
    // What the game has set on them is newer than the settings.
    for (const [source, { collider }] of this.parts) this.body.adjustments.ofCollider(source).attach(collider);
    // Otherwise an impulse before the next step would meet the old mass.
    this.rigidBody.recomputeMassPropertiesFromColliders();
  }

  /** Follows the moves of the entities below it. */
  private reshape(): void {
    for (const [source, { collider }] of this.parts) {
      if (source.entity === this.entity) continue;
      const { position, rotation } = this.offsetOf(source);
      collider.setTranslationWrtParent(position);
      collider.setRotationWrtParent(rotation);
    }
    const { center: wanted } = this.measure(around, IDENTITY, true);
    this.mustReshape = this.surroundings.isPastGate(wanted);
    if (!this.mustReshape) this.center.copy(wanted);
    const { center, half } = this.measure(around, IDENTITY, false);
    const { x, y, z } = way.difference(center, this.center);
    this.reach = Math.sqrt(x * x + y * y + z * z) + Math.sqrt(half.x ** 2 + half.y ** 2 + half.z ** 2);
    this.mustSurvey = true;
  }

  /** Writes the box around its colliders, or only its root's own, as they would be with the root at `pose`. */
  measure(out: Bounds, pose: Pose, ownOnly: boolean): Bounds {
    const { sources } = this;
    out.center.copy(pose.position);
    out.half.clear();
    for (let i = 0, count = 0; i < sources.length; i++) {
      if (ownOnly && sources[i].entity !== this.entity) continue;
      boundsOf(box, sources[i].readForm(form), placed.compose(pose, this.offsetOf(sources[i])));
      if (count++ === 0) out.copy(box);
      else out.include(box);
    }
    return out;
  }

  override follow(): void {
    this.place(this.entity.getPose(now));
    this.mustSurvey = this.awake = true;
  }

  /** Before a step: finds its gates, if they may have changed. */
  prepare(layoutChanged: boolean): void {
    const { surroundings } = this;
    if (this.mustReshape) this.reshape();
    if (!layoutChanged && !this.mustSurvey && (surroundings.leeway > 0 || this.rigidBody.isSleeping())) return;
    this.mustSurvey = false;
    if (surroundings.survey()) this.rigidBody.wakeUp();
    const filtered = surroundings.doorway !== null || this.collidesWith !== -1;
    if (filtered !== this.filtered) this.setFiltered(filtered);
  }

  /** After a step: moves its entity to where Rapier has it, through any portal on the way. */
  pull(): void {
    const { rigidBody, entity, surroundings } = this;
    const wasAwake = this.awake;
    this.awake = !rigidBody.isSleeping();
    if (!this.awake && !wasAwake) return;
    rigidBody.translation(goal.position);
    rigidBody.rotation(goal.rotation);
    const { x, y, z } = way.difference(goal.position, entity.getPose(now).position);
    const distance = Math.sqrt(x * x + y * y + z * z);
    if (!(distance + goal.rotation.normalize().w < 1 / 0)) this.recover();
    surroundings.leeway -= distance;
    if (surroundings.leeway > 0) shift(entity, goal, Way.Travel, null);
    else this.travel();
  }

  override dispose(): void {
    this.body.leave();
    this.surroundings.leave();
    this.stage.bodies.removeAt(this.index).index = this.index;
    super.dispose();
  }

  protected override offsetOf(collider: Collider): Pose {
    if (collider.entity === this.entity) return collider.offset;
    offset.copy(collider.offset);
    for (let below: AnyEntity = collider.entity; below.above !== null; below = below.above) {
      offset.compose(below.getPose(now), offset);
    }
    return offset;
  }

  private travel(): void {
    const { entity } = this;
    const { transit } = this.stage.scope.world;
    way.copy(goal.position);
    transit.turn.clear();
    try {
      if (transit.travel(entity, goal, this.center) !== null) {
        this.body.turn(transit.turn);
        this.follow();
        return;
      }
    } catch (error) {
      // Another worker's scope refuses an entity that cannot be sent.
      this.halt();
      throw error;
    }
    const { x, y, z } = way.difference(way, entity.getPose(now).position);
    if (x !== 0 || y !== 0 || z !== 0) this.halt();
  }

  /** Takes Rapier's body back to where its entity was stopped. */
  private halt(): void {
    this.follow();
    this.rigidBody.setLinvel(velocity.clear(), true);
  }

  private recover(): never {
    this.halt();
    this.rigidBody.setAngvel(ORIGIN, true);
    throw new RangeError(`Rapier gave entity ${this.entity.label} a pose that is not finite, so it was stopped`);
  }

  private weigh({ mass }: BodySettings): void {
    const colliders = [...this.parts.values()].map((part) => part.collider);
    const volume = colliders.reduce((sum, collider) => sum + collider.volume(), 0);
    if (volume > NO_VOLUME) {
      if (mass !== undefined) for (const collider of colliders) perform(collider, ['setDensity', mass / volume]);
    } else {
      // Those of a ball that holds it.
      const share = (mass ?? 1) / colliders.length;
      const inertia = 0.4 * share * this.reach ** 2;
      for (const collider of colliders) {
        perform(collider, ['setMassProperties', share, ORIGIN, vec3(inertia, inertia, inertia), IDENTITY.rotation]);
      }
    }
  }
}
