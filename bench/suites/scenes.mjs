import { SAME_HITS, SAME_HITS_ON_VAST_SHAPES, SAME_SHAPE_HITS } from '../harness/agreement.mjs';
import { effort } from '../harness/effort.mjs';
import { race } from '../harness/rows.mjs';
import { allMoving, spawning } from '../scenes/live.mjs';
import { QUERIES } from '../scenes/probes.mjs';
import {
  allSizes,
  cloud,
  clusters,
  farOut,
  hullsAndCylinders,
  instances,
  longAndThin,
  room,
} from '../scenes/varied.mjs';
import { liveQueryTasks, TICKS_BEFORE } from '../tasks/live-queries.mjs';
import { queryTasks } from '../tasks/queries.mjs';

export const summary =
  'Time per query on scenes of many kinds. Rays go 50 m and sweeps 10 m, from free space. The two scenes that change ' +
  `first run for ${TICKS_BEFORE} ticks, and then take one more, which is not timed, before each batch of 2,000 queries.`;
export const meanGoal = 3;

/** A scene may have its own rule of agreement for a `ray` or a `sweep`. */
const SCENES = {
  '40 colliders': { make: () => room(40) },
  '200,000 colliders': { make: () => cloud(effort(200_000, 5000)), probes: 5000 },
  'centimetres to kilometres': { make: () => allSizes(10_000), sweep: SAME_HITS_ON_VAST_SHAPES },
  'long and thin': { make: () => longAndThin(3000) },
  clustered: { make: () => clusters(10_000) },
  // Havok rounds these shapes too, which its rays can tell.
  'hulls and cylinders': { make: () => hullsAndCylinders(4000), ray: SAME_SHAPE_HITS },
  'mesh instances': { make: () => instances(effort(2000, 300)), probes: 1000, rayPeers: ['three-mesh-bvh'] },
  '14 km from the origin': { make: () => farOut(5000, 10_000) },
  'all moving': { make: () => allMoving(effort(3000, 1000)) },
  'spawning and destroying': { make: () => spawning(5000) },
};

export const plan = () =>
  Object.entries(SCENES).flatMap(([title, { rayPeers = [], ...rules }]) =>
    Object.entries(QUERIES).map(([task, { action, shape }]) =>
      race({
        name: `${title}: ${task}`,
        scene: { title },
        task,
        peers: ['Rapier', 'Jolt', 'Havok', ...(shape ? [] : rayPeers)],
        goal: 2,
        agreement: rules[action] ?? (shape ? SAME_SHAPE_HITS : SAME_HITS),
      }),
    ),
  );

export function prepare(engine, { title }) {
  const { make, probes = 2000 } = SCENES[title];
  const scene = make();
  return (scene.play ? liveQueryTasks : queryTasks)(engine, scene, QUERIES, effort(probes, 1000));
}
