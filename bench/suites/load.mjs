import { basename } from 'node:path';
import { Box3, Vector3 } from 'three';
import { startEngine } from '../engines/index.mjs';
import { SAME_HITS } from '../harness/agreement.mjs';
import { cost, race } from '../harness/rows.mjs';
import { readParts } from '../scenes/gltf.mjs';
import { list, plain, Random } from '../scenes/random.mjs';
import { temporaryTown } from '../scenes/town-file.mjs';
import { firstAnswerTasks } from '../tasks/first-answer.mjs';

export const summary =
  "Time from a file's path to the first ray's answer, with modules and decoders already loaded. " +
  'The generated level has 1,050 nodes and about 100,000 triangles.';

const TOWN = { lots: 50 };

export function plan(levels) {
  const files = levels.length > 0 ? levels.map((path) => [basename(path), { path }]) : [['generated level', TOWN]];
  const peers = ['glTF-Transform + three-mesh-bvh'];
  const tenfold = { scene: { lots: 10 * TOWN.lots }, baseline: { label: 'generated level', scene: TOWN }, goal: 12 };
  return [
    ...files.map(([name, scene]) => race({ name, scene, task: 'time', peers, goal: 1, agreement: SAME_HITS })),
    cost({ ...tenfold, name: 'ten times the level: time', task: 'time' }),
    cost({ ...tenfold, name: 'ten times the level: memory', task: 'memory', unit: 'B' }),
  ];
}

/** Rays from outside at parts all over the file, which need no floor and work at any scale. */
async function raysAt(path) {
  const parts = await readParts(path);
  const random = new Random('load');
  return list(300, () => {
    const { mesh, matrix } = parts[random.below(parts.length)];
    const bounds = new Box3().setFromArray(mesh.positions).applyMatrix4(matrix);
    const size = bounds.getSize(new Vector3());
    const target = new Vector3(...list(3, () => random.between(0, 1))).multiply(size).add(bounds.min);
    const direction = random.heading(-1, 0);
    return { origin: plain(target.addScaledVector(direction, -size.length())), direction, range: Infinity };
  });
}

export async function prepare(engine, scene) {
  const path = scene.path ?? (await temporaryTown(scene.lots));
  const load = await startEngine(engine, 'load');
  return firstAnswerTasks(async () => ({ raycast: await load(path) }), await raysAt(path));
}
