// Takes bodies through the faces on their way.

import { Form } from '../geometry/form.js';
import { boundsOf } from '../geometry/solid.js';
import { Way } from '../history/path.js';
import { Bounds } from '../math/bounds.js';
import { type Dimensions, type RotationIn, showRotation } from '../math/input.js';
import { Pose } from '../math/pose.js';
import { Quat } from '../math/quat.js';
import { scratch } from '../math/scratch.js';
import { ORIGIN, Vec3 } from '../math/vec3.js';
import type { AnyEntity, Entity } from '../scene/entity.js';
import { Channel } from '../scene/events.js';
import { relocate, requireWelcome, shift } from '../scene/motion.js';
import type { Scene } from '../scene/scene.js';
import type { Scope } from '../scene/scope.js';
import { Leaf } from '../spatial/nodes.js';
import { Seek, Walk } from '../spatial/walk.js';
import { Approach } from './approach.js';
import { mayMeetFace } from './clearing.js';
import type { Face } from './face.js';
import type { AnyLink, Link } from './link.js';
import { Passage } from './passage.js';
import type { Portal } from './portal.js';

/** A body went through a portal. */
export interface CrossedEvent<D extends Dimensions = 3> {
  readonly entity: Entity<D>;
  readonly link: Link<D>;
  readonly from: Scope<D>;
  readonly to: Scope<D>;
  /** The turn that was applied. Turn the body's velocity and camera by it too. */
  readonly rotation: RotationIn<D>;
}

/** A closed face stopped a body. */
export interface BlockedEvent<D extends Dimensions = 3> {
  readonly entity: Entity<D>;
  readonly portal: Portal<D>;
  /** The link that it would have used, if there is one. */
  readonly link: Link<D> | null;
  readonly scope: Scope<D>;
}

/** How far (metres) short of a closed face's plane a body stops. */
const STOP_SHORT = 1e-4;
/** A move that would pass more portals than this is caught in a loop, and stops at the next. */
const MAX_PASSES = 4096;
/** Events past this many in one step are dropped unless a handler is waiting, so that a world need never step. */
const MAX_UNHEARD = 65536;

const form = scratch(new Form());
const box = new Bounds();
const around = new Bounds();
const offset = new Vec3();
const from = new Vec3();
const to = new Vec3();
const stop = new Pose();
const here = new Pose();
const walk = new Walk();
const approach = new Approach();
const passage = new Passage();

/** The centre of an entity's own solid colliders, in its own frame. */
function findCenter({ ownColliders }: AnyEntity): Vec3 {
  let count = 0;
  for (let i = 0; i < ownColliders.length; i++) {
    const collider = ownColliders.at(i);
    if (collider.isTrigger || !collider.enabled) continue;
    boundsOf(box, collider.readForm(form), collider.offset);
    if (count++ === 0) around.copy(box);
    else around.include(box);
  }
  const { x, y, z } = around.center;
  return count === 0 || (x === 0 && y === 0 && z === 0) ? ORIGIN : new Vec3().copy(around.center);
}

/**
 * The first face on the line from one point of an entity, where it stands, to another at `goal`. Leaves the line in `from` and `to`.
 */
function findFace(entity: AnyEntity, start: Vec3, center: Vec3, goal: Pose): Face | null {
  const { index, scene } = entity.home;
  const { direction } = walk;
  const { position, rotation } = entity.getPose(stop);
  from.copy(position);
  to.copy(goal.position);
  if (start !== ORIGIN) from.sum(from, offset.rotated(start, rotation));
  if (center !== ORIGIN) to.sum(to, offset.rotated(center, goal.rotation));
  if (!mayMeetFace(entity, from, to)) return null;
  const { x, y, z } = direction.difference(to, from);
  const length = Math.sqrt(x * x + y * y + z * z);
  if (length === 0) return null;
  direction.normalize();
  approach.face = null;
  approach.distance = walk.limit = length;
  approach.party = entity.party;
  approach.tick = scene.clock.present.tick;
  walk.center.copy(from);
  walk.start(index.faces.nodes, Seek.Along);
  for (let record = walk.next(); record !== Leaf.None; record = walk.next()) {
    if (index.existsAt(record, scene.clock.present)) approach.consider(index.owners[record] as Face, from, direction);
  }
  return approach.face;
}

export class Transit {
  readonly crossed: Channel<CrossedEvent<Dimensions>>;
  readonly blocked: Channel<BlockedEvent<Dimensions>>;
  /** The turn of all the portals passed since it was last cleared, for the character mover to read. */
  readonly turn = new Quat();
  /** This step's events, in objects that are reused. A blocked body has no `twin`. */
  private readonly notes: { entity: AnyEntity | null; face: Face | null; twin: Face | null; link: AnyLink | null }[] =
    [];
  private noteCount = 0;

  constructor(scene: Scene) {
    this.crossed = new Channel(scene.calls);
    this.blocked = new Channel(scene.calls);
  }

  /**
   * Moves a root to `goal`, which it overwrites, and returns the last link passed.
   * @param localCenter the point whose path counts, if not the centre of its solid colliders
   */
  travel(entity: AnyEntity, goal: Pose, localCenter: Vec3 | null): AnyLink | null {
    let passed: AnyLink | null = null;
    if (localCenter === null) entity.center ??= findCenter(entity);
    const center = localCenter ?? (entity.center as Vec3);
    let start = center;
    // A change of colliders in a doorway may have taken the centre past a face.
    const { lastCenter } = entity;
    if (lastCenter !== null && lastCenter !== center && localCenter === null) {
      const face = findFace(entity, lastCenter, center, entity.getPose(here));
      passed = face?.openLink(approach.party, approach.tick) ?? null;
      approach.distance = 0;
      if (passed !== null) this.pass(face as Face, passed, entity, goal);
      else if (face !== null) start = lastCenter;
    }
    for (let passes = 0; ; passes++) {
      const face = findFace(entity, start, center, goal);
      if (face === null) break;
      const link = passes < MAX_PASSES ? face.openLink(approach.party, approach.tick) : null;
      if (link === null) {
        this.stopAt(face, entity, goal);
        break;
      }
      // A move that ends exactly on the plane has not gone through yet.
      if (face.locate(stop.position, to).z <= 0) break;
      this.pass(face, link, entity, goal);
      passed = link;
    }
    if (localCenter !== null) entity.lastCenter = null;
    else if (lastCenter !== center) entity.lastCenter = center;
    // Shared scratch must not keep this world alive.
    approach.face = approach.left = null;
    shift(entity, goal, Way.Travel, null);
    return passed;
  }

  /** Notes that a closed face stopped a body. A ghost may only have gone by a link that is not known here. */
  noteBlocked(entity: AnyEntity, face: Face): void {
    if (entity.isGhost) return;
    this.note(entity, face, null, face.linkFor(entity.party, entity.scene.clock.present.tick));
  }

  private stopAt(face: Face, entity: AnyEntity, goal: Pose): void {
    const { direction } = walk;
    const distance = Math.max(0, approach.distance - STOP_SHORT / face.toOwnAxes(stop.position, direction).z);
    goal.position.x += from.x + direction.x * distance - to.x;
    goal.position.y += from.y + direction.y * distance - to.y;
    goal.position.z += from.z + direction.z * distance - to.z;
    this.noteBlocked(entity, face);
  }

  private pass(face: Face, link: AnyLink, entity: AnyEntity, goal: Pose): void {
    const twin = face.twin(link, approach.tick);
    requireWelcome(entity, twin.scope);
    const { turn } = passage.set(face, twin);
    const { position, rotation } = entity.getPose(stop);
    position.x += walk.direction.x * approach.distance;
    position.y += walk.direction.y * approach.distance;
    position.z += walk.direction.z * approach.distance;
    shift(entity, stop, Way.Travel, null);
    passage.carry(position, position);
    rotation.product(turn, rotation);
    shift(entity, stop, Way.Portal, turn);
    relocate(entity, twin.scope);
    passage.carry(goal.position, goal.position);
    goal.rotation.product(turn, goal.rotation).normalize();
    this.turn.product(turn, this.turn).normalize();
    this.note(entity, face, twin, link);
  }

  private note(entity: AnyEntity, face: Face, twin: Face | null, link: AnyLink | null): void {
    if (this.noteCount >= MAX_UNHEARD && !(twin === null ? this.blocked : this.crossed).isHeard) return;
    if (this.noteCount === this.notes.length) this.notes.push({ entity, face, twin, link });
    const note = this.notes[this.noteCount++];
    note.entity = entity;
    note.face = face;
    note.twin = twin;
    note.link = link;
  }

  /** Queues this step's events. Each is a new object, which a handler may keep. */
  postEvents(): void {
    for (let i = 0; i < this.noteCount; i++) {
      const note = this.notes[i];
      const { twin, link } = note;
      const entity = note.entity as AnyEntity;
      const face = note.face as Face;
      note.entity = note.face = note.twin = note.link = null;
      if (twin === null) {
        if (this.blocked.isHeard) this.blocked.post({ entity, portal: face.portal, link, scope: face.scope });
      } else if (this.crossed.isHeard) {
        const rotation = showRotation(new Quat().copy(passage.set(face, twin).turn), face.scope.dimensions);
        this.crossed.post({ entity, link: link as AnyLink, from: face.scope, to: twin.scope, rotation });
      }
    }
    this.noteCount = 0;
  }
}
