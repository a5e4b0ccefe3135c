// Which faces have bands, and what is in them.

import { ProbeKind } from '../../geometry/probe.js';
import type { World } from '../../index.js';
import type { Face } from '../../portals/face.js';
import { Among } from '../../queries/candidates.js';
import { Query } from '../../queries/query.js';
import type { BandState } from '../../replication/frame.js';
import { readPoseState, writePose } from '../../replication/state.js';
import { type Custody, FilledBand, type FilledBands } from '../../scene/custody.js';
import type { AnyEntity } from '../../scene/entity.js';
import { withDescendants } from '../../scene/hierarchy.js';
import type { SceneObserver } from '../../scene/observer.js';
import type { AnyScope } from '../../scene/scope.js';
import { Leaf } from '../../spatial/nodes.js';
import { Seek } from '../../spatial/walk.js';

const EVERYTHING = { triggers: true };

/** The bands that a frame says its ghosts came from. */
export function readBands(states: readonly BandState[]): FilledBands {
  const bands = new Map<string, FilledBand[]>();
  for (const [portal, pose, halfWidth, halfHeight, depth] of states) {
    const band = new FilledBand();
    readPoseState(band.pose, pose);
    band.half.x = halfWidth;
    band.half.y = halfHeight;
    band.depth = depth;
    const ofPortal = bands.get(portal) ?? [];
    ofPortal.push(band);
    bands.set(portal, ofPortal);
  }
  return bands;
}

export class Bands implements SceneObserver {
  private isStale = true;
  private readonly query: Query;
  private readonly described = new WeakMap<readonly Face[], { depth: number; states: BandState[] }>();

  constructor(private readonly world: World) {
    this.query = new Query(world.scene);
  }

  layoutChanged(): void {
    this.isStale = true;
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
    for (const [scope, bands] of faces) (scope.custody as Custody).bands = [...bands];
    return true;
  }

  /** A scope's bands as its frames tell them. It gives the same array until they may have changed. */
  describe(scope: AnyScope, depth: number): BandState[] {
    const { bands } = scope.custody as Custody;
    const known = this.described.get(bands);
    if (known?.depth === depth) return known.states;
    const states = bands.map(
      ({ portal, pose, half }): BandState => [portal.id, writePose(pose), half.x, half.y, depth],
    );
    this.described.set(bands, { depth, states });
    return states;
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
      candidates.start(legs.first, Seek.Touching, Among.Resting);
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
