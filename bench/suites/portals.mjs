import { addScope, makeWorld } from '../engines/portalcast/library.mjs';
import { queriesIn } from '../engines/portalcast/queries.mjs';
import { SAME_HITS_EXACTLY } from '../harness/agreement.mjs';
import { effort } from '../harness/effort.mjs';
import { ANSWER, MISS, outcome, timeQuery } from '../harness/probing.mjs';
import { cost, spell } from '../harness/rows.mjs';
import { FEW_DOORS, MANY_DOORS, OPENING, PROPS_AMONG_DOORS, strewnDoors, twoRooms } from '../scenes/doors.mjs';
import { QUERIES } from '../scenes/probes.mjs';

export const summary = 'Time per cast. No peer has portals, so portalcast is set against itself.';

const CASTS = ['raycast', 'sweepSphere'];
const PROBES = effort(10_000, 1000);

export const plan = () => [
  ...CASTS.map((task) =>
    cost({
      name: `${task} through one portal`,
      scene: { joined: true },
      task,
      baseline: { label: 'two legs apart', scene: { joined: false } },
      goal: 1.3,
      agreement: SAME_HITS_EXACTLY,
    }),
  ),
  ...[true, false].map((furnished) =>
    cost({
      name: `raycast among ${spell(MANY_DOORS)} portals and ${furnished ? spell(PROPS_AMONG_DOORS) : 'no'} props`,
      scene: { doors: MANY_DOORS, furnished },
      task: 'raycast',
      baseline: { label: `${FEW_DOORS} portals`, scene: { doors: FEW_DOORS, furnished } },
      goal: 1.5,
      agreement: SAME_HITS_EXACTLY,
    }),
  ),
];

function join(world, near, far) {
  world
    .createPortal({ near, ...OPENING })
    .createLink({ far })
    .open();
}

/** Apart, the legs are cast in scopes that have no portal, and their rays are worked out beforehand. */
function oneDoorTasks(joined) {
  const rooms = twoRooms();
  const { world, scope } = makeWorld(rooms.near);
  const farScope = addScope(world, 'far', rooms.far);
  if (joined) join(world, { scope, ...rooms.near.face }, { scope: farScope, ...rooms.far.face });
  world.step();

  const task = ({ action, shape, range }) => {
    const [castNear, castFar] = [scope, farScope].map((room) => queriesIn(world, room)[action](shape));
    const through = ({ whole }) => castNear(whole);
    const apart = ({ first, second }) => {
      castNear(first);
      if (outcome[ANSWER] !== MISS) return;
      castFar(second);
      if (outcome[ANSWER] !== MISS) outcome[ANSWER] += first.range;
    };
    return () => timeQuery(joined ? through : apart, rooms.casts(range, PROBES));
  };
  return Object.fromEntries(CASTS.map((name) => [name, task(QUERIES[name])]));
}

function manyDoorTasks({ doors, furnished }) {
  const { colliders, faces, rays } = strewnDoors(PROBES);
  const { world, scope } = makeWorld(furnished ? { colliders } : {});
  // Each door leads to the same place in another scope with props, where a ray that goes in finds something to hit.
  const beyond = addScope(world, 'beyond', { colliders });
  for (const face of faces.slice(0, doors)) join(world, { scope, ...face }, { scope: beyond, ...face });
  world.step();
  return { raycast: () => timeQuery(queriesIn(world, scope).ray(), rays) };
}

export const prepare = (_engine, scene) => (scene.doors ? manyDoorTasks(scene) : oneDoorTasks(scene.joined));
