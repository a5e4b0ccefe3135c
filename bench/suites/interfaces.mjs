import { SAME_HITS, SAME_HITS_EXACTLY } from '../harness/agreement.mjs';
import { effort } from '../harness/effort.mjs';
import { cost, limit, spell } from '../harness/rows.mjs';

const BODIES = effort(2000, 100);
const MESHES = effort(5000, 100);

export const summary =
  'What each interface adds. Rays go 50 m among 1,000 boxes, or 2.2 m through a door, which takes a worker into a ' +
  'band. The client draws a frame for each tick. Commands run from start to exit, on a glTF level of 2,000 or ' +
  '100,000 triangles. A checkpoint is the whole of the tick that makes it, on a memory bus.';

const RAYS = [
  ['worker.queries: ray in its own scope', 'worker', 'near', SAME_HITS_EXACTLY],
  ['worker.queries: ray through a band', 'worker', 'door', SAME_HITS],
  ['client.queries: ray in its own scope', 'client', 'near', SAME_HITS],
  ['client.queries: ray through a door', 'client', 'door', SAME_HITS],
];
const LEVELS = { 'small level': 1, 'large level': effort(50, 2) };

const sceneOf = (part, size) => ({ part, size });

export function plan() {
  const onWorld = { label: 'world.queries', scene: sceneOf('rays', 'world') };
  const onBareNode = { label: 'bare Node', task: 'bare' };
  const fewBodies = { label: `${spell(BODIES)} bodies`, scene: sceneOf('checkpoints', BODIES) };
  return [
    limit({ name: 'world.queries: ray in one scope', scene: onWorld.scene, task: 'near' }),
    limit({ name: 'world.queries: ray through a door', scene: onWorld.scene, task: 'door' }),
    ...RAYS.map(([name, through, task, agreement]) =>
      cost({ name, scene: sceneOf('rays', through), task, baseline: onWorld, agreement }),
    ),
    limit({ name: `client.update: ${spell(BODIES)} moving replicas`, scene: sceneOf('updates', BODIES), task: 'time' }),
    ...Object.entries(LEVELS).flatMap(([title, lots]) =>
      ['cast', 'check'].map((task) =>
        cost({ name: `portalcast ${task}: ${title}`, scene: sceneOf('commands', lots), task, baseline: onBareNode }),
      ),
    ),
    cost({
      name: `createColliders: ${spell(MESHES)} meshes, to the first answer`,
      scene: sceneOf('colliders', MESHES),
      task: 'adapted',
      baseline: { label: 'by hand', task: 'byHand' },
      agreement: SAME_HITS,
    }),
    limit({ name: 'BoneHitboxes.update: 15 hitboxes', scene: sceneOf('hitboxes', 64), task: 'time' }),
    cost({
      name: `checkpoint of ${spell(10 * BODIES)} bodies`,
      scene: sceneOf('checkpoints', 10 * BODIES),
      task: 'time',
      baseline: fewBodies,
      goal: 12,
    }),
  ];
}

const PARTS = {
  rays: ['replicas', 'rayTasks'],
  updates: ['replicas', 'updateTasks'],
  checkpoints: ['replicas', 'checkpointTasks'],
  commands: ['commands', 'commandTasks'],
  colliders: ['three', 'colliderTasks'],
  hitboxes: ['three', 'hitboxTasks'],
};

export async function prepare(_, { part, size }) {
  const [file, name] = PARTS[part];
  return (await import(`../tasks/${file}.mjs`))[name](size);
}
