// Plays 20 seconds of the game: drawn in a terminal, or at full speed when the output is not one.
import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { createHits } from 'portalcast';
import { field, HEIGHT, pool, score, update, WIDTH, world } from './game.js';

const found = createHits(1);

function draw() {
  let picture = '\x1b[H\x1b[J';
  for (let y = 8; y < HEIGHT; y += 16) {
    for (let x = 4; x < WIDTH; x += 8) {
      picture += world.queries.overlapSphere(null, field, { x, y }, 0, found) > 0 ? found[0].entity?.tag : ' ';
    }
    picture += '\n';
  }
  process.stdout.write(picture);
}

while (world.tick < 20 * world.tickRate) {
  const angle = world.tick / 50;
  update({ x: 2 * Math.cos(angle), y: 2 * Math.sin(2 * angle) });
  if (!process.stdout.isTTY || world.tick % 2 === 1) continue;
  draw();
  await sleep(2000 / world.tickRate);
}

const { spawned, shot, bites } = score;
const alive = pool.filter(({ active }) => active).length;
console.log(`${spawned} enemies from a pool of ${pool.length}: ${shot} shot, ${bites} bit the player, ${alive} left`);
assert(shot > 0 && bites > 0 && spawned === shot + bites + alive, 'each life should end just once');
