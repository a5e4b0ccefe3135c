import { basename } from 'node:path';
import { startEngine } from '../engines/index.mjs';
import { SIMILAR_PLACES } from '../harness/agreement.mjs';
import { effort } from '../harness/effort.mjs';
import { limit, race, spell } from '../harness/rows.mjs';
import { timeSteady } from '../harness/timing.mjs';
import { levelOf, readLevel } from '../scenes/level.mjs';
import { list, Random } from '../scenes/random.mjs';
import { Walk } from '../scenes/walk.mjs';
import { yardMesh } from '../scenes/yard.mjs';
import { countStrays } from '../tasks/strays.mjs';

const CHARACTERS = 100;
const TIMED_TICKS = 60;
/** Steps, corners and ledges are rare, so their code takes far longer than a query's to be compiled. */
const WARM_UP_MS = effort(4000, 0);
const LONG_WALK = effort(10_000, 300);

export const summary =
  `Time per move of ${CHARACTERS} wandering capsules, portalcast's step included. ` +
  'They agree if they are within 25 cm of each other after a second.';

export function plan(levels) {
  const scenes = [['generated level', {}], ...levels.map((path) => [basename(path), { path }])];
  return scenes.flatMap(([title, scene]) => [
    race({ name: `${title}: move`, scene, task: 'move', peers: ['Rapier'], goal: 2, agreement: SIMILAR_PLACES }),
    limit({
      name: `${title}: inside or beyond a surface in ${spell(LONG_WALK)} ticks`,
      scene,
      task: 'strays',
      unit: '',
      goal: 0,
      required: true,
    }),
  ]);
}

export async function prepare(engine, { path }) {
  const level = path ? await readLevel(path) : levelOf(yardMesh());
  const random = new Random('starts');
  const starts = list(CHARACTERS, () => level.freePoint(random));
  const build = await startEngine(engine, 'character');

  return {
    move() {
      const crowd = build(level, starts);
      const walk = new Walk(crowd, starts);
      const pass = () => {
        walk.restart();
        for (let tick = 0; tick < TIMED_TICKS; tick++) walk.advance();
      };
      for (const end = performance.now() + WARM_UP_MS; performance.now() < end; ) pass();
      const reading = timeSteady(pass, CHARACTERS * TIMED_TICKS);
      const answers = starts.map((_, index) => crowd.positionOf(index)).flatMap(({ x, y, z }) => [x, y, z]);
      return { ...reading, answers };
    },
    strays: () => ({ value: countStrays(build(level, starts), starts, level.tree, LONG_WALK) }),
  };
}
