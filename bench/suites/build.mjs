import { startEngine } from '../engines/index.mjs';
import { SAME_HITS } from '../harness/agreement.mjs';
import { cost, limit, race, spell } from '../harness/rows.mjs';
import { makeProbes, QUERIES } from '../scenes/probes.mjs';
import { propField } from '../scenes/props.mjs';
import { terrain } from '../scenes/terrain.mjs';
import { firstAnswerTasks } from '../tasks/first-answer.mjs';

export const summary =
  "Time from plain data to the first ray's answer, and the memory kept beyond that data, which stays the caller's.";

const SUBJECTS = [
  { what: 'triangles', count: 200_000, peer: 'three-mesh-bvh SAH' },
  { what: 'props', count: 50_000, peer: 'Jolt' },
];

export const plan = () => [
  ...SUBJECTS.flatMap(({ what, count, peer }) => {
    const scene = { [what]: count };
    const title = `${spell(count)} ${what}`;
    const tenfold = { scene: { [what]: 10 * count, rounds: 3 }, baseline: { label: title, scene } };
    return [
      race({ name: title, scene, task: 'time', peers: [peer], goal: 1, agreement: SAME_HITS }),
      cost({ ...tenfold, name: `${spell(10 * count)} ${what}: time`, task: 'time' }),
      cost({ ...tenfold, name: `${spell(10 * count)} ${what}: memory`, task: 'memory', unit: 'B' }),
    ];
  }),
  limit({ name: 'memory per triangle', scene: { triangles: 200_000 }, task: 'perTriangle', unit: 'B', goal: 100 }),
];

export async function prepare(engine, { triangles, props, rounds }) {
  const scene = props ? propField(props) : terrain(triangles);
  const build = await startEngine(engine, 'queries');
  const [mesh] = scene.colliders;
  const buildAfresh = () => {
    // portalcast builds a mesh once per shape object, so each round gets a new one.
    const { ray, dispose } = build(props ? scene : { colliders: [{ ...mesh, shape: { ...mesh.shape } }] });
    return { raycast: ray(), dispose };
  };
  const tasks = firstAnswerTasks(buildAfresh, makeProbes(scene, QUERIES.raycast, 1000), rounds);
  const perTriangle = async () => ({ value: (await tasks.memory()).value / (mesh.shape.indices.length / 3) });
  return { ...tasks, perTriangle };
}
