// A stand-in for the character that tries moves out, through portals too, before the entity makes them.
// It is steered in one frame throughout, in which up is +y, however the portals turn it.

import { List } from '../math/list.js';
import { Quat } from '../math/quat.js';
import { UNIT_X, UNIT_Y, Vec3 } from '../math/vec3.js';
import { type Face, WALL_TOLERANCE } from '../portals/face.js';
import type { AnyLink } from '../portals/link.js';
import type { QueryOptions } from '../queries/criteria.js';
import { createHit, Flag } from '../queries/hit.js';
import type { Leg } from '../queries/leg.js';
import { Query } from '../queries/query.js';
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';

/** The gap (metres) that a character keeps. Along a wall it is near enough to be in the doorways that it passes. */
export const MARGIN = WALL_TOLERANCE / 2;
/** How far (metres) past its end a sweep looks, so that the gap is kept from a surface met at a slant too. */
const LOOK_AHEAD = 10 * MARGIN;
/** The radius (metres) of the ball that feels for the top of a ledge, and how far above that it starts. */
const LEDGE_BALL = 0.01;
const LEDGE_RANGE = 0.05;
/** A centre this close (metres) to a mesh, as at a ray's hit on it, is on neither side. */
const ON_SURFACE = 1e-8;
/** A normal no higher than this is level but for rounding. */
const LEVEL = 1e-3;

const end1 = new Vec3();
const end2 = new Vec3();
const aim = new Vec3();

/** Where the scout is, and how it got there. */
export class Footing {
  readonly center = new Vec3();
  /** From the steering frame to the scope's. */
  readonly turn = new Quat();
  /** How many strides it has taken. */
  strides = 0;
  /** How far it has risen. */
  height = NaN;
  /** The last link that it passed, in this move or an earlier one. */
  link: AnyLink | null = null;

  constructor(public scope: AnyScope) {}

  copy({ scope, center, turn, strides, height, link }: Footing): void {
    this.scope = scope;
    this.center.copy(center);
    this.turn.copy(turn);
    this.strides = strides;
    this.height = height;
    this.link = link;
  }
}

export class Scout {
  readonly at: Footing;
  /** The moves so far, in the steering frame. Those past `at.strides` are left over from earlier. */
  readonly strides = new List<Vec3>();
  /** The capsule: from its centre to one end, in the steering frame, and its radius. */
  readonly halfAxis = new Vec3();
  radius = NaN;

  /** The latest sweep, and what it found. The share is how much of the move is free. */
  readonly move = new Vec3();
  share = NaN;
  stuck = false;
  /** Whether it is in something beyond a face, which counts only if the centre comes over the opening. */
  atRim = false;
  closedFace: Face | null = null;
  readonly normal = new Vec3();
  /** How high the contact is, on the scale of `at.height`, which starts at the capsule's lowest point. */
  contactHeight = NaN;
  /** For `findLedge`: how far above the contact the top of a slanted face may be. 0 looks for a sharp edge. */
  ledgeRise = NaN;
  /** How high the top that it found is, on the scale of `contactHeight`. */
  ledgeHeight = NaN;
  /** For `hasTread`: how far a ledge must go on. */
  tread = NaN;

  private readonly query: Query;
  private readonly hit = createHit();
  private readonly sideHit = createHit();
  /** From the steering frame to that of the contact's scope. */
  private readonly contactTurn = new Quat();

  constructor(
    private readonly entity: AnyEntity,
    private readonly options: QueryOptions<2 | 3>,
    readonly hasUp: boolean,
  ) {
    this.at = new Footing(entity.scope);
    this.query = new Query(entity.scene);
    this.query.caster.sweeps.walking = true;
  }

  /** Sweeps the capsule by `move` without going anywhere, and returns whether it met something. */
  sweep(move: Vec3, sidling = false): boolean {
    const { query, hit, normal, contactTurn } = this;
    const { scope, center, turn } = this.at;
    const { x, y, z } = this.move.copy(move);
    const length = Math.sqrt(x * x + y * y + z * z);
    aim.rotated(this.halfAxis, turn);
    query.begin(this.entity, scope, this.options);
    query.caster.sweeps.cameBy = this.at.link;
    query.caster.sweeps.sidling = sidling;
    query.radius = this.radius;
    query.maxDistance = length + LOOK_AHEAD;
    query.capsule(end1.difference(center, aim), end2.sum(center, aim));
    this.share = 1;
    this.stuck = false;
    if (!query.castNearest(aim.rotated(move, turn), hit)) return false;

    const { face, leg } = query.search.findings.at(0);
    this.closedFace = face;
    const { entrance } = leg;
    const isInside = face === null && (hit.flags & Flag.StartedInside) !== 0;
    // Inside something beyond a face, the normal is the face's own or else its rim's, which is square to that.
    this.atRim = isInside && entrance !== null && entrance.toOwnAxes(aim, hit.normalInScope as Vec3).z < 0.5;
    // A door that closed on the capsule only bars the way in, and so does a rim.
    this.stuck = isInside && hit.distance === 0 && !this.atRim;
    // Where faces overlap, the centre can leave one while the capsule is still in it, beyond the jamb of the other.
    if (this.stuck && !sidling) return this.sweep(move, true);
    contactTurn.clear();
    for (let passed = leg; passed.previous !== null; passed = passed.previous)
      contactTurn.product(contactTurn, passed.passage.turn);
    contactTurn.product(contactTurn, turn);
    normal.unrotated(hit.normal as Vec3, turn);
    // A rim is nothing to rest on, so from above the face's plane bars the way instead.
    if (this.atRim && this.hasUp && normal.y > LEVEL) normal.unrotated((entrance as Face).inward, contactTurn);
    aim.difference(hit.point as Vec3, center).unrotated(aim, turn);
    this.contactHeight = this.at.height + Math.abs(this.halfAxis.y) + this.radius + aim.y;
    const approach = Math.max(MARGIN / LOOK_AHEAD, -(normal.x * x + normal.y * y + normal.z * z) / length);
    this.share = Math.min(1, Math.max(0, hit.distance - MARGIN / approach) / length);
    return this.share < 1;
  }

  /** Takes the free share of the latest sweep. */
  advance(): void {
    const { at, strides, share, move, query } = this;
    if (share === 0) return;
    if (at.strides === strides.length) strides.push(new Vec3());
    const stride = strides.at(at.strides++);
    stride.x = move.x * share;
    stride.y = move.y * share;
    stride.z = move.z * share;
    at.height += stride.y;

    const distance = (query.maxDistance - LOOK_AHEAD) * share;
    const { legs } = query.search;
    let leg = legs.first;
    for (let i = 1; i < legs.count; i++) {
      const next = legs.at(i);
      if (next.previous !== leg || !(next.probe.travelled < distance) || !this.isPassed(next)) continue;
      at.turn.product(next.passage.turn, at.turn);
      at.link = next.link;
      leg = next;
    }
    const { center, direction, travelled } = leg.probe;
    at.scope = leg.scope;
    at.center.x = center.x + direction.x * (distance - travelled);
    at.center.y = center.y + direction.y * (distance - travelled);
    at.center.z = center.z + direction.z * (distance - travelled);
  }

  /** Whether the centre's line leads into a leg. It does not into one that the capsule only pokes into. */
  private isPassed(leg: Leg): boolean {
    let passed: Leg | null = this.query.caster.last;
    while (passed !== null && passed !== leg) passed = passed.previous;
    return passed === leg;
  }

  /** Whether the centre is inside a solid. */
  isBuried(): boolean {
    const { scope, center } = this.at;
    const query = this.query.begin(this.entity, scope, this.options);
    query.maxDistance = 0;
    return query.ray(center).castNearest(UNIT_X, this.sideHit) && (this.sideHit.flags & Flag.StartedInside) !== 0;
  }

  /** Whether the centre could go by `move` without passing a surface or a face. Those that it is in or on do not count. */
  hasLineOfSight(move: Vec3): boolean {
    const { center } = this.at;
    const { sideHit } = this;
    if (!this.look(center, move)) return true;
    if (sideHit.collider === null || sideHit.distance > ON_SURFACE) return false;
    const { x, y, z } = aim.normalize();
    end1.x = center.x + 2 * ON_SURFACE * x;
    end1.y = center.y + 2 * ON_SURFACE * y;
    end1.z = center.z + 2 * ON_SURFACE * z;
    return !this.look(end1, move);
  }

  /** Casts a ray within the scope, and leaves its direction there in `aim`. */
  private look(from: Vec3, move: Vec3): boolean {
    const { scope, turn } = this.at;
    const query = this.query.begin(this.entity, scope, this.options);
    query.search.criteria.ignoreInside = true;
    query.search.criteria.maxPortals = 0;
    query.maxDistance = Math.sqrt(move.x * move.x + move.y * move.y + move.z * move.z);
    return query.ray(from).castNearest(aim.rotated(move, turn), this.sideHit);
  }

  /**
   * A round foot on an edge has a slanted normal, however level the ground. This drops a small ball on the latest
   * contact and writes the normal that it meets. A ray would miss a thin or pointed top. It spoils the sweep, so advance first.
   */
  findLedge(out: Vec3): boolean {
    const { query, hit, sideHit, normal, contactTurn, ledgeRise } = this;
    const slant = Math.sqrt(normal.x * normal.x + normal.z * normal.z);
    if (slant === 0) return false;
    const inset = (ledgeRise * normal.y) / slant;
    aim.clear().y = ledgeRise + LEDGE_RANGE;
    end1.rotated(aim, contactTurn).sum(end1, hit.pointInScope as Vec3);
    aim.x = (-normal.x / slant) * inset;
    aim.z = (-normal.z / slant) * inset;
    query.begin(this.entity, hit.scope as AnyScope, this.options);
    query.maxDistance = aim.y;
    query.radius = LEDGE_BALL;
    // Drawn out over a slanted face, the ball finds a crest anywhere along it.
    query.capsule(end1, end2.rotated(aim, contactTurn).sum(end2, hit.pointInScope as Vec3));
    if (!query.castNearest(aim.opposite(UNIT_Y).rotated(aim, contactTurn), sideHit)) return false;
    out.unrotated(sideHit.normal as Vec3, contactTurn);
    // The ball starts above the highest top that counts.
    const excess = LEDGE_RANGE - sideHit.distance - LEDGE_BALL * out.y;
    this.ledgeHeight = this.contactHeight + ledgeRise + excess;
    const isTooHigh = ledgeRise > 0 && excess > 0;
    return !isTooHigh && (sideHit.flags & Flag.StartedInside) === 0;
  }

  /** Whether the ball has room to roll on from where `findLedge` left it. On a rib of a steep slope it has none. */
  hasTread(uphill: Vec3): boolean {
    const { query, sideHit } = this;
    const { x, y, z } = sideHit.normalInScope as Vec3;
    aim.x = x * LEDGE_BALL;
    aim.y = y * LEDGE_BALL;
    aim.z = z * LEDGE_BALL;
    query.begin(this.entity, sideHit.scope as AnyScope, this.options);
    query.maxDistance = this.tread;
    query.sphere(aim.sum(aim, sideHit.pointInScope as Vec3));
    return !query.castNearest(aim.rotated(uphill, this.contactTurn), sideHit);
  }
}
