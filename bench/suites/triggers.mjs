import { SAME_TOTALS } from '../harness/agreement.mjs';
import { cost, race } from '../harness/rows.mjs';
import { triggerCost, triggerRaces, triggerTasks } from '../tasks/triggers.mjs';

export const summary =
  'Time per tick: move every visitor, step, and deliver the events. portalcast also keeps history.';

const CARRYING = {
  '10 volumes carried': { carried: 10 },
  'all carried': { carried: 1000 },
  'all carried over a mesh': { carried: 1000, hasGround: true },
  'all carried among 5,000 crates': { carried: 1000, crates: 5000 },
};

export const plan = () => [
  ...triggerRaces({ dimensions: 3, peers: ['Rapier', 'Rapier, next pose', 'Jolt', 'Havok'], goal: 3 }),
  ...Object.entries(CARRYING).map(([name, scene]) =>
    race({
      name: `1,000 x 1,000, ${name}`,
      scene: { count: 1000, ...scene },
      task: 'tick',
      peers: ['Rapier', 'Rapier, next pose'],
      goal: 2,
      agreement: SAME_TOTALS,
    }),
  ),
  triggerCost('1,000 x 1,000, among 20 portals', { doors: 20 }),
  triggerCost('1,000 x 1,000, with 10 hitboxes each', { hasLimbs: true }),
  cost({
    name: 'idle step of 10,000 volumes x 10,000 visitors',
    scene: { count: 10_000 },
    task: 'idle',
    baseline: { label: 'empty world', scene: { count: 0 } },
    goal: 2,
  }),
];

export const prepare = triggerTasks;
