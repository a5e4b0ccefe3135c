import { basename } from 'node:path';
import { SAME_HITS, SAME_SHAPE_HITS } from '../harness/agreement.mjs';
import { effort } from '../harness/effort.mjs';
import { race, spell } from '../harness/rows.mjs';
import { QUERIES } from '../scenes/probes.mjs';
import { propField } from '../scenes/props.mjs';
import { terrain } from '../scenes/terrain.mjs';
import { queryTasks } from '../tasks/queries.mjs';

export const summary = 'Time per query. Rays go 50 m and sweeps 10 m, from free space.';
export const meanGoal = 3;

const GOALS_ON_LEVELS = { raycast: 2, sweepCapsule: 2 };

export function plan(levels) {
  const scenes = [
    ...[1000, 50_000].map((props) => [`${spell(props)} props`, { props }]),
    ['terrain', { triangles: 200_000 }],
    ...levels.map((path) => [basename(path), { path }]),
  ];
  return scenes.flatMap(([title, scene]) =>
    Object.entries(QUERIES).map(([task, { action, shape }]) =>
      race({
        name: `${title}: ${task}`,
        group: scene.path && title,
        scene,
        task,
        peers: ['Rapier', 'Jolt', 'Havok', ...(scene.props || action === 'sweep' ? [] : ['three-mesh-bvh'])],
        goal: scene.path ? GOALS_ON_LEVELS[task] : 2,
        agreement: shape ? SAME_SHAPE_HITS : SAME_HITS,
      }),
    ),
  );
}

export async function prepare(engine, { props, triangles, path }) {
  if (!path) return queryTasks(engine, props ? propField(props) : terrain(triangles), QUERIES, effort(10_000, 1000));
  const { readLevel } = await import('../scenes/level.mjs');
  return queryTasks(engine, await readLevel(path), QUERIES, effort(3000, 500));
}
