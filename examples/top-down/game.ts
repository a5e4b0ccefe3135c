// A top-down game in pixels, with y down. Enemies come from a pool, so none is made or destroyed during play.
import { createHit, createHits, type Entity, TriggerVolume, type Vector2, World } from 'portalcast';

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

function createWalker(tag: string, layer: number): Entity<2> {
  const entity = field.createEntity({ tag, layer, body: 'character' });
  entity.addCollider({ shape: { type: 'circle', radius: RADIUS } });
  return entity;
}

const player = createWalker('@', PLAYER);
player.teleport({ x: WIDTH / 2, y: HEIGHT / 2 });

export const pool = Array.from({ length: 16 }, () => createWalker('e', ENEMIES));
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
const ROCKS = { layers: 1 << WALLS };
const SOLID = { layers: (1 << WALLS) | (1 << ENEMIES) };
const TARGETS = { layers: 1 << ENEMIES };
const nearest = createHits<2>(1);

function toward(from: Vector2, to: Vector2, length: number): Vector2 {
  const scale = length / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  way.x = (to.x - from.x) * scale;
  way.y = (to.y - from.y) * scale;
  return way;
}

const rest = { x: 0, y: 0 };
const goal = { x: 0, y: 0 };

/** Goes as far as a rock, and then along it. */
function walk(entity: Entity<2>, step: Vector2) {
  Object.assign(rest, step);
  for (let leg = 0; leg < 2; leg++) {
    const length = Math.hypot(rest.x, rest.y);
    if (length < 0.01) return;
    const blocked = world.queries.sweepSphere(entity, field, entity.position, RADIUS, rest, length, hit, ROCKS);
    const share = blocked ? hit.distance / length : 1;
    goal.x = entity.position.x + rest.x * share;
    goal.y = entity.position.y + rest.y * share;
    entity.moveTo(goal);
    if (!blocked) return;
    const { x, y } = hit.normal;
    const along = (rest.y * x - rest.x * y) * (1 - share);
    rest.x = -y * along;
    rest.y = x * along;
  }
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
  walk(player, input);
  for (const enemy of pool) if (enemy.active) walk(enemy, toward(enemy.position, player.position, 1.5));
  if (world.tick % 25 === 0) shoot();
  world.step();
}
