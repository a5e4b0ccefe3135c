// Which faces have bands, and what is in them.

import { ProbeKind } from '../../geometry/probe.js';
import { Link, Portal, type World } from '../../index.js';
import type { Vec3 } from '../../math/vec3.js';
import type { Face } from '../../portals/face.js';
import { Query } from '../../queries/query.js';
import type { Custody } from '../../scene/custody.js';
import type { AnyEntity } from '../../scene/entity.js';
import { withDescendants } from '../../scene/hierarchy.js';
import type { LayoutPart, SceneObserver } from '../../scene/observer.js';
import type { AnyScope } from '../../scene/scope.js';
import { Leaf } from '../../spatial/nodes.js';

const EVERYTHING = { triggers: true };

/** A scope's owner hears of a band, ends its step, and shows the band in the frame of the next, which is played here after that. */
const FILLING_TICKS = 4;
/** A band that has shifted by less than this share of its depth is mostly the one from before, so a door may move steadily. */
const SHIFT = 0.25;

const apart = (a: Vec3, b: Vec3): number => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

function isMuchLike(face: Face, other: Face, depth: number): boolean {
  const size = Math.max(face.half.x, face.half.y);
  const growth = Math.max(0, face.half.x - other.half.x, face.half.y - other.half.y);
  return (
    apart(face.pose.position, other.pose.position) +
      size * (apart(face.right, other.right) + apart(face.inward, other.inward)) +
      growth <=
    SHIFT * depth
  );
}

/** Has queries wait for the ghosts of a band that is not among those held so far. */
function expectGhosts(face: Face): void {
  const { custody, scene } = face.scope;
  if (!custody?.remote || custody.bands.includes(face)) return;
  const { bands, bandDepth, unfilled } = custody;
  const { tick, oldestTick } = scene.clock;
  const forerunner = bands.find((other) => isMuchLike(face, other, bandDepth));
  const earlier = unfilled.get(forerunner ?? face);
  if (forerunner === undefined) {
    const after = earlier !== undefined && earlier.until > oldestTick ? earlier.after : tick;
    unfilled.set(face, { after, until: tick + FILLING_TICKS });
  } else if (earlier !== undefined) unfilled.set(face, earlier);
}

export class Bands implements SceneObserver {
  private isStale = true;
  private readonly query: Query;

  constructor(private readonly world: World) {
    this.query = new Query(world.scene);
  }

  layoutChanged(part: LayoutPart): void {
    this.isStale = true;
    // The layout that it starts with is its neighbours' too.
    if (this.world.tick === 0) return;
    if (part instanceof Portal) expectGhosts(part.nearAt.current);
    else if (part instanceof Link) for (const { current } of [part.portal.nearAt, part.farAt]) expectGhosts(current);
  }

  /** Lists in each scope its faces of the links that have one end here and one elsewhere. Returns whether it had to. */
  update(): boolean {
    if (!this.isStale) return false;
    this.isStale = false;
    const faces = new Map(this.world.scopes.map((scope) => [scope, new Set<Face>()]));
    for (const { nearAt, links } of this.world.portals) {
      for (const { farAt } of links) {
        if (nearAt.current.scope.remote === farAt.current.scope.remote) continue;
        for (const face of [nearAt.current, farAt.current]) faces.get(face.scope)?.add(face);
      }
    }
    for (const [scope, bands] of faces) {
      const custody = scope.custody as Custody;
      if (custody.freshAt.current) for (const face of bands) expectGhosts(face);
      custody.bands = [...bands];
    }
    return true;
  }

  /** The entities with a collider that may touch one of a scope's bands, each with its ancestors, and a body whole. */
  select(scope: AnyScope, depth: number): Set<AnyEntity> {
    const selected = new Set<AnyEntity>();
    const { candidates, legs } = this.query.begin(null, scope, EVERYTHING).search;
    const { probe } = legs.first;
    probe.kind = ProbeKind.Box;
    probe.radius = probe.travelled = probe.start = probe.limit = 0;
    for (const { pose, right, up, inward, half } of (scope.custody as Custody).bands) {
      probe.center.copy(pose.position);
      probe.axisX.copy(right);
      probe.axisY.copy(up);
      probe.axisZ.copy(inward);
      probe.half.x = half.x + depth;
      probe.half.y = half.y + depth;
      probe.half.z = depth;
      candidates.start(legs.first, false, false);
      for (let record = candidates.next(); record !== Leaf.None; record = candidates.next()) {
        for (
          let entity = scope.index.entities[record];
          entity !== null && !selected.has(entity);
          entity = entity.above
        ) {
          for (const part of entity.body === 'none' ? [entity] : withDescendants([entity])) selected.add(part);
        }
      }
    }
    return selected;
  }
}
