import { SAME_HITS } from '../harness/agreement.mjs';
import { effort } from '../harness/effort.mjs';
import { race, spell } from '../harness/rows.mjs';
import { FLAT_QUERIES } from '../scenes/probes.mjs';
import { flatField } from '../scenes/props.mjs';
import { queryTasks } from '../tasks/queries.mjs';
import { triggerCost, triggerRaces, triggerTasks } from '../tasks/triggers.mjs';

export const summary = 'Time per query or per trigger tick, among circles and rectangles.';

const COMMON = { peers: ['Rapier 2D', 'Rapier 2D SIMD', 'planck'], goal: 2 };

export const plan = () => [
  ...[1000, 50_000].flatMap((props) =>
    Object.keys(FLAT_QUERIES).map((task) =>
      race({ ...COMMON, name: `${spell(props)} props: ${task}`, scene: { props }, task, agreement: SAME_HITS }),
    ),
  ),
  ...triggerRaces({ ...COMMON, dimensions: 2 }),
  triggerCost('1,000 x 1,000, with hexagons for volumes', { hasHexagons: true }, 2),
];

export function prepare(engine, scene) {
  if (!scene.props) return triggerTasks(engine, scene);
  return queryTasks(engine, flatField(scene.props), FLAT_QUERIES, effort(10_000, 1000));
}
