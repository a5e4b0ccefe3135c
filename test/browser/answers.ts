// Runs both in the page and on Node.
import { createHits, World } from 'portalcast';
import { createWorld, loadLevel } from 'portalcast/level';
import { copy, range, vec } from '../support/math.js';
import { Random } from '../support/random.js';

const TICKS = 12;

/** Engines may round sines and powers differently, so the input is made with neither. */
const rotation = (random) => ({ ...random.point(1), w: random.between(0.1, 1) });
const pose = (random, reach) => ({ position: random.point(reach), rotation: rotation(random) });

function shape(random) {
  const size = () => random.between(0.3, 1.2);
  const positions = range(24).map(() => random.between(-1.5, 1.5));
  return random.pick([
    { type: 'sphere', radius: size() },
    { type: 'box', halfExtents: vec(size(), size(), size()) },
    { type: 'capsule', radius: size(), halfHeight: size() },
    { type: 'cylinder', radius: size(), halfHeight: size() },
    { type: 'hull', positions },
    { type: 'mesh', positions, indices: range(18).map(() => random.below(8)) },
  ]);
}

function movingWorld(random) {
  const world = new World();
  const scopes = ['a', 'b', 'c'].map((id) => world.createScope(id));
  const face = () => ({ scope: random.pick(scopes), ...pose(random, 6) });
  const links = range(9).map(() =>
    world.createPortal({ near: face(), halfWidth: 3, halfHeight: 3 }).createLink({ party: 'red', far: face() }),
  );
  const entities = range(120).map((index) => {
    const entity = random.pick(scopes).createEntity({ name: `${index}`, body: 'rigid', ...pose(random, 8) });
    entity.addCollider({ shape: shape(random) });
    return entity;
  });
  for (const _ of range(TICKS)) {
    for (const link of links) link[random.chance(0.8) ? 'open' : 'close']();
    for (const entity of entities.slice(0, 40)) {
      const { x, y, z } = entity.position;
      entity.moveTo(vec(x + random.between(-1, 1), y, z + random.between(-1, 1)), rotation(random));
    }
    world.step();
  }
  return { world, scopes };
}

/** What each of the eight queries answers, through portals, now and in the past. */
export function answers(seed) {
  const random = new Random('same answers', seed);
  const { world, scopes } = movingWorld(random);
  const hits = createHits(8);
  return range(150).flatMap(() => {
    const [centre, heading, radius] = [random.point(7), random.point(1), random.between(0.1, 1)];
    const capsule = [centre, vec(centre.x + 0.5, centre.y + 1, centre.z), radius];
    const box = [centre, vec(radius, 0.5, 0.8), rotation(random)];
    const calls = {
      raycast: [centre, heading, 30, hits[0]],
      raycastAll: [centre, heading, 30, hits],
      sweepSphere: [centre, radius, heading, 30, hits[0]],
      sweepCapsule: [...capsule, heading, 30, hits[0]],
      sweepBox: [...box, heading, 30, hits[0]],
      overlapSphere: [centre, 2 * radius, hits],
      overlapCapsule: [...capsule, hits],
      overlapBox: [...box, hits],
    };
    const options = { maxPortals: 3, tick: random.pick([undefined, random.below(TICKS), random.between(0, TICKS)]) };
    return Object.entries(calls).map(([name, args]) => {
      const count = Number(world.queries[name]({ party: 'red' }, random.pick(scopes), ...args, options));
      const found = hits.slice(0, count).map(({ entity, scope, flags, triangle, distance, point, normal }) => ({
        what: [entity?.name ?? null, scope.id, flags, triangle],
        where: [distance, ...Object.values(copy(point)), ...Object.values(copy(normal))],
      }));
      return { name, isBlended: !Number.isInteger(options.tick ?? 0), found };
    });
  });
}

/** What a ray down from above the origin hits in the first scope of a level. */
export async function groundOf(url) {
  const world = createWorld(await loadLevel(url));
  const [hit] = createHits(1);
  world.queries.raycast(null, world.scopes[0], vec(0.1, 10, 0.2), vec(0, -1, 0), 100, hit);
  return [hit.entity.name, hit.distance];
}
