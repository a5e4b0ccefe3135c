import { createCrossings, createHit, createHits, type Entity, type Scope, type Vector } from 'portalcast';
import type { Worker } from 'portalcast/cluster';
import { recordCast } from 'portalcast/three';
import { Ray, Vector3 } from 'three';
import type { Fire, Hitbox, ShotReport } from '../common/messages.js';
import { Layer, RANGE, SHOT, sightOf, TICK_RATE } from '../common/rules.js';

/** Generous, so that any latency can be tried. A competitive game would allow about a quarter of a second. */
export const MAX_REWIND_TICKS = 3 * TICK_RATE;
const PUNCH = 45;

/** What the owner of a struck entity is sent. */
export interface Blow {
  impulse: Vector;
  point: Vector;
}

export async function shoot(worker: Worker, player: Entity, pitch: number, fire: Fire): Promise<ShotReport> {
  const { scope } = player;
  const { eye, aim } = sightOf(player, pitch);
  const now = worker.world.tick;
  // `worker.queries` sees only 2 m past a door into another worker's scope. `worker.exact` asks that worker.
  const queries = fire.exact ? worker.exact : worker.queries;
  const options = fire.compensate ? { ...SHOT, tick: fire.tick } : SHOT;
  const [hit, crossings] = [createHit(), createCrossings(SHOT.maxPortals)];
  const found = await queries.raycast(player, scope, eye, aim, RANGE, hit, options, crossings);

  const cast = recordCast({ scope, origin: eye, direction: aim, maxDistance: RANGE, found, hit, crossings });
  const last = cast.legs[cast.legs.length - 1];
  const struck = found ? hit.entity : null;
  const line = new Ray(new Vector3().copy(last.from), new Vector3().subVectors(last.to, last.from).normalize());
  if (struck?.tag) {
    const impulse = line.direction.clone().multiplyScalar(PUNCH);
    worker.send(struck, { impulse, point: last.to } satisfies Blow);
  }

  /** Every hitbox is a ball, so an overlap's point and normal give away its centre at any tick. */
  async function hitboxesAt(tick: number): Promise<Hitbox[]> {
    const hits = createHits(12);
    const where = worker.world.scope(last.scope) as Scope;
    const options = { layers: 1 << Layer.hitboxes, maxPortals: 0, tick };
    const count = await queries.overlapSphere(player, where, last.from, RANGE, hits, options);
    return hits.slice(0, count).flatMap(({ collider, pointInScope, normalInScope }) => {
      if (collider?.shape.type !== 'sphere') return [];
      const { radius } = collider.shape;
      const center = new Vector3().copy(pointInScope).addScaledVector(normalInScope, -radius);
      return { owner: collider.entity.id, center, radius };
    });
  }
  const [tested, present] = await Promise.all([hitboxesAt(hit.tick), hitboxesAt(now)]);
  const scored = found && hit.collider?.layer === Layer.hitboxes;
  const gapOf = ({ center }: Hitbox) => line.distanceToPoint(new Vector3().copy(center));
  const nearest = scored ? struck?.id : tested.toSorted((a, b) => gapOf(a) - gapOf(b))[0]?.owner;
  return {
    kind: 'shot',
    cast,
    struck: struck?.name ?? null,
    scored,
    rewoundMs: Math.max(0, ((now - hit.tick) * 1000) / TICK_RATE),
    tested: tested.filter(({ owner }) => owner === nearest),
    present: present.filter(({ owner }) => owner === nearest),
  };
}
