// A top-down game in pixels, with y down. Enemies come from a pool, so none is made or destroyed during play.
import { CharacterMover, createHit, createHits, type Entity, TriggerVolume, type Vector2, World } from 'portalcast';

export const WIDTH = 640;
export const HEIGHT = 320;
const RADIUS = 10;
const WALLS = 0;
const PLAYER = 1;
const ENEMIES = 2;

export const world = new World();
export const field = world.createScope('field', { dimensions: 2 });
export const score = { spawned: 0, shot: 0, bites: 0 };

for (const [x, y] of [
  [160, 100],
  [480, 220],
]) {
  field
    .createEntity({ tag: '#', position: { x, y }, layer: WALLS })
    .addCollider({ shape: { type: 'circle', radius: 36 } });
}

function createWalker(tag: string, layer: number): CharacterMover<2> {
  const entity = field.createEntity({ tag, layer, body: 'character' });
  entity.addCollider({ shape: { type: 'capsule', radius: RADIUS, halfHeight: 0 } });
  // Seen from above, no way is up, so it slides around rocks on every side.
  return new CharacterMover(entity, { up: null, layers: 1 << WALLS });
}

const playerMover = createWalker('@', PLAYER);
const player = playerMover.entity;
player.teleport({ x: WIDTH / 2, y: HEIGHT / 2 });

const enemyMovers = Array.from({ length: 16 }, () => createWalker('e', ENEMIES));
export const pool = enemyMovers.map(({ entity }) => entity);
for (const enemy of pool) enemy.active = false;

function spawn() {
  const enemy = pool.find(({ active }) => !active);
  if (!enemy) return;
  // A move while switched off is a teleport, so nothing sees it cross the field.
  enemy.moveTo({ x: score.spawned % 2 === 0 ? 0 : WIDTH, y: (score.spawned * 97) % HEIGHT });
  enemy.active = true;
  score.spawned++;
}

class BiteRange extends TriggerVolume<2> {
  protected onAdmittedObjectEntered(enemy: Entity<2>) {
    score.bites++;
    enemy.active = false; // Back to the pool. Its next life enters afresh.
  }
}
player.addCollider({ shape: { type: 'circle', radius: 16 }, isTrigger: true });
new BiteRange(player, { triggeringLayers: 1 << ENEMIES });

const hit = createHit();
const way = { x: 0, y: 0 };
const SOLID = { layers: (1 << WALLS) | (1 << ENEMIES) };
const TARGETS = { layers: 1 << ENEMIES };
const nearest = createHits<2>(1);

function toward(from: Vector2, to: Vector2, length: number): Vector2 {
  const scale = length / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  way.x = (to.x - from.x) * scale;
  way.y = (to.y - from.y) * scale;
  return way;
}

/** Shoots at the nearest enemy in range. A rock may be in the way. */
function shoot() {
  // A buffer that is too short gets the nearest.
  if (world.queries.overlapSphere(player, field, player.position, 200, nearest, TARGETS) === 0) return;
  if (nearest[0].distance === 0) return;
  const aim = toward(player.position, nearest[0].point, 1);
  if (!world.queries.raycast(player, field, player.position, aim, 200, hit, SOLID)) return;
  if (hit.entity?.layer !== ENEMIES) return;
  hit.entity.active = false;
  score.shot++;
}

/** One tick. `input` is the way that the player walks, in pixels. */
export function update(input: Vector2) {
  if (world.tick % 20 === 0) spawn();
  playerMover.move(input);
  for (const mover of enemyMovers)
    if (mover.entity.active) mover.move(toward(mover.entity.position, player.position, 1.5));
  if (world.tick % 25 === 0) shoot();
  world.step();
}
