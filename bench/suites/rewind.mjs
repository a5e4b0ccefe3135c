import { startEngine } from '../engines/index.mjs';
import { SAME_HITS } from '../harness/agreement.mjs';
import { effort } from '../harness/effort.mjs';
import { bytesKeptBy } from '../harness/memory.mjs';
import { answerAll, timeQuery } from '../harness/probing.mjs';
import { cost, limit, OURS, race, spell } from '../harness/rows.mjs';
import { timeSteady } from '../harness/timing.mjs';
import { frameFor, HITBOXES, LAST_TICK, makeMatch } from '../scenes/match.mjs';

export const summary =
  'Players of 10 animated hitboxes among 1,000 props, shot at 1 to 12 ticks in the past. In a tick portalcast moves ' +
  'every player and hitbox, steps and casts one ray; Jolt only has the poses of the hitboxes set.';

const SHOTS = effort(10_000, 1000);
const TICKS_PER_PASS = effort(8, 1);
const CHURN_TICKS = effort(100_000, 1000);
/** "No more than without them", with room for the noise between two processes. */
const NO_MORE = 1.1;

function rowsFor(players) {
  const title = `${spell(players)} players`;
  const scene = { players };
  const checked = { scene, agreement: SAME_HITS };
  const againstNow = { baseline: { label: 'present', task: 'present' }, goal: 1.5 };
  return [
    race({ ...checked, name: `${title}: rewound shot`, task: 'whole', peers: ['Rapier', 'Jolt'], goal: 2 }),
    race({ ...checked, name: `${title}: tick`, task: 'tick', peers: ['Jolt'], goal: 2 }),
    cost({ ...checked, ...againstNow, name: `${title}: shot at a whole tick`, task: 'whole', peers: ['Rapier'] }),
    cost({ ...checked, ...againstNow, name: `${title}: shot between ticks`, task: 'between', peers: ['Rapier'] }),
    limit({ name: `${title}: history per moved entity per tick`, scene, task: 'perEntry', unit: 'B', goal: 100 }),
  ];
}

export function plan() {
  const resting = {
    scene: { players: 64, props: 50_000 },
    baseline: { label: 'no props', scene: { players: 64, props: 0 } },
    goal: NO_MORE,
  };
  return [
    ...[64, 1000].flatMap(rowsFor),
    cost({ ...resting, name: '64 players and 50,000 resting props: tick', task: 'tick' }),
    cost({ ...resting, name: '64 players and 50,000 resting props: history', task: 'history', unit: 'B' }),
    limit({
      name: `growth per tick over ${spell(CHURN_TICKS)} ticks of spawning and destroying`,
      scene: { churn: true },
      task: 'growth',
      unit: 'B',
      goal: 1,
    }),
  ];
}

async function growth() {
  const { churningWorld } = await import('../engines/portalcast/churn.mjs');
  const play = churningWorld();
  play(CHURN_TICKS / 5);
  return { value: (await bytesKeptBy(() => play(CHURN_TICKS))) / CHURN_TICKS };
}

export async function prepare(engine, scene) {
  if (scene.churn) return { growth };
  const match = makeMatch(scene);
  const build = await startEngine(engine, 'rewind');
  const shots = match.shots(SHOTS);

  const playThrough = (driver) => {
    for (let tick = 1; tick <= LAST_TICK; tick++) driver.setPoses(frameFor(match, tick));
    return driver;
  };
  // The peers rewind from the match's own frames, while portalcast has to have seen it played.
  let finished;
  const atEnd = () => {
    finished ??= engine === OURS ? playThrough(build(match)) : build(match);
    return finished;
  };
  /** All that a world gains from a match, which is its history and whatever else moving costs. */
  const history = async () => {
    atEnd();
    const driver = build(match);
    const value = await bytesKeptBy(() => playThrough(driver));
    return { value, entries: driver.world.historyTicks * match.players * (HITBOXES.length + 1) };
  };

  return {
    present: () => timeQuery(atEnd().presentRay(), shots),
    whole: () => timeQuery(atEnd().shooter(0), shots),
    between: () => timeQuery(atEnd().shooter(0.5), shots),
    tick() {
      const driver = playThrough(build(match));
      const answers = answerAll(driver.presentRay(), shots.slice(0, 1000));
      let now = LAST_TICK;
      const pass = () => {
        for (let tick = 0; tick < TICKS_PER_PASS; tick++) driver.setPoses(frameFor(match, ++now));
      };
      return { ...timeSteady(pass, TICKS_PER_PASS), answers };
    },
    history,
    async perEntry() {
      const { value, entries } = await history();
      return { value: value / entries };
    },
  };
}
