// A stand-in for the character that tries moves out, through portals too, before the entity makes them.
// It is steered in one frame throughout, in which up is +y, however the portals turn it.
import { List } from '../math/list.js';
import { Quat } from '../math/quat.js';
import { Vec3 } from '../math/vec3.js';
import type { Face } from '../portals/face.js';
import type { QueryOptions } from '../queries/criteria.js';
import { createHit, Flag } from '../queries/hit.js';
import type { Leg } from '../queries/leg.js';
import { Query } from '../queries/query.js';
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';

/** The gap (metres) that a character keeps from what it meets. */
export const MARGIN = 1e-3;
/** How far (metres) past a contact to look for the top of a ledge, and how far above and below it. */
const LEDGE_INSET = 0.01;
const LEDGE_RANGE = 0.05;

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

  constructor(public scope: AnyScope) {}

  copy({ scope, center, turn, strides, height }: Footing): void {
    this.scope = scope;
    this.center.copy(center);
    this.turn.copy(turn);
    this.strides = strides;
    this.height = height;
  }
}

export class Scout {
  readonly at: Footing;
  /** The moves so far, in the steering frame. Those past `at.strides` are left over from earlier. */
  readonly strides = new List<Vec3>();
  /** The capsule: from its centre to one end, in the steering frame, and its radius. */
  readonly halfAxis = new Vec3();
  radius = NaN;

  /** What the latest sweep found. The share is how much of the move is free. */
  share = NaN;
  stuck = false;
  closedFace: Face | null = null;
  readonly normal = new Vec3();
  /** How far above the capsule's centre the contact is, before the move. */
  contactHeight = NaN;

  private readonly query: Query;
  private readonly hit = createHit();
  private readonly move = new Vec3();

  constructor(
    private readonly entity: AnyEntity,
    private readonly options: QueryOptions<2 | 3>,
  ) {
    this.at = new Footing(entity.scope);
    this.query = new Query(entity.scene);
    this.query.caster.walking = true;
  }

  /** Sweeps the capsule by `move` without going anywhere, and returns whether it met something. */
  sweep(move: Vec3): boolean {
    const { query, hit, normal } = this;
    const { scope, center, turn } = this.at;
    const { x, y, z } = this.move.copy(move);
    const length = Math.sqrt(x * x + y * y + z * z);
    aim.rotated(this.halfAxis, turn);
    query.begin(this.entity, scope, this.options);
    query.radius = this.radius;
    query.maxDistance = length + MARGIN;
    query.capsule(end1.difference(center, aim), end2.sum(center, aim));
    this.share = 1;
    this.stuck = false;
    if (!query.castNearest(aim.rotated(move, turn), hit)) return false;

    this.closedFace = query.search.findings.at(0).face;
    this.stuck = (hit.flags & Flag.StartedInside) !== 0 && hit.distance === 0;
    normal.unrotated(hit.normal as Vec3, turn);
    this.contactHeight = aim.difference(hit.point as Vec3, center).unrotated(aim, turn).y;
    const approach = Math.max(0.1, -(normal.x * x + normal.y * y + normal.z * z) / length);
    this.share = Math.min(1, Math.max(0, hit.distance - MARGIN / approach) / length);
    return true;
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

    const distance = (query.maxDistance - MARGIN) * share;
    const { legs } = query.search;
    let leg = legs.first;
    for (let i = 1; i < legs.count; i++) {
      const next = legs.at(i);
      if (next.previous !== leg || !(next.probe.travelled < distance) || !this.isPassed(next)) continue;
      at.turn.product(next.passage.turn, at.turn);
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

  /** Whether the centre could go by `move` without passing a surface or a face. Solids that hold it do not count. */
  hasLineOfSight(move: Vec3): boolean {
    const { scope, center, turn } = this.at;
    const query = this.query.begin(this.entity, scope, this.options);
    query.search.criteria.ignoreInside = true;
    query.search.criteria.maxPortals = 0;
    query.maxDistance = Math.sqrt(move.x * move.x + move.y * move.y + move.z * move.z);
    return !query.ray(center).castNearest(aim.rotated(move, turn), this.hit);
  }

  /**
   * A round foot on an edge has a slanted normal, however level the ground. After a downward sweep, this looks just
   * past the contact and writes the normal of the surface there. It spoils the sweep, so advance first.
   */
  findLedge(out: Vec3): boolean {
    const { query, hit } = this;
    const down = aim.copy(query.search.findings.at(0).leg.probe.direction);
    const { x, y, z } = hit.normalInScope;
    const sink = x * down.x + y * down.y + z * down.z;
    end2.x = down.x * sink - x;
    end2.y = down.y * sink - y;
    end2.z = down.z * sink - z;
    end2.normalize();
    end1.x = hit.pointInScope.x + end2.x * LEDGE_INSET - down.x * LEDGE_RANGE;
    end1.y = hit.pointInScope.y + end2.y * LEDGE_INSET - down.y * LEDGE_RANGE;
    end1.z = hit.pointInScope.z + end2.z * LEDGE_INSET - down.z * LEDGE_RANGE;
    query.begin(this.entity, hit.scope as AnyScope, this.options).maxDistance = 2 * LEDGE_RANGE;
    if (!query.ray(end1).castNearest(down, hit) || hit.flags & Flag.StartedInside) return false;
    out.unrotated(hit.normal as Vec3, this.at.turn);
    return true;
  }
}
