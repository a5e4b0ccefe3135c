// The playground's server and prediction, with no browser.
import { connect, socketTransport } from 'portalcast/client';
import { checkLevel } from 'portalcast/level';
import { expect, it, onTestFinished } from 'vitest';
import { Layer } from '../../playground/common/rules.js';
import { withLag } from '../../playground/page/lag.js';
import { Prediction } from '../../playground/page/prediction.js';
import { receive, takeNext } from '../../playground/server/commands.js';
import { PATIENT, usePlayground } from './running.js';

const running = usePlayground();
const IDLE = { forward: 0, right: 0, turn: 0, pitch: 0, jump: false };

const until = (condition) => expect.poll(condition, PATIENT).toBeTruthy();

/** A player that sends `input` about once a tick, at a latency of 150 ms. */
async function join() {
  const transport = withLag(socketTransport(running.game.url.replace('http', 'ws')), () => 150);
  const client = await connect(transport, { reconnect: false });
  const prediction = new Prediction(client);
  const reports = [];
  const input = { ...IDLE };
  const once = (extra) => client.send([prediction.play({ ...input, ...extra })]);
  client.on('message', (report) => (report.kind === 'truth' ? prediction.hear(report) : reports.push(report)));
  const timer = setInterval(() => {
    if (!prediction.isTooFarAhead) once({});
    client.update();
    prediction.reconcile();
  }, 17);
  await until(() => prediction.body && client.entity);
  const { id } = client.entity;
  onTestFinished(async () => {
    clearInterval(timer);
    client.close();
    await until(() => !running.game.outdoors.entity(id) && !running.game.indoors.entity(id));
  });
  async function goTo(place, degrees = 0) {
    running.place(id, place, degrees);
    await until(() => Math.hypot(prediction.body.position.x - place[0], prediction.body.position.z - place[2]) < 0.1);
  }
  return { client, prediction, reports, input, once, id, goTo };
}

it('has a level with no mistakes, whose layers are those of the rules', async () => {
  const { findings, level } = await checkLevel('playground/playground.level.json');
  expect(findings).toEqual([]);
  expect(level.layers).toEqual(Layer);
});

it('predicts a walk to the other worker and back without one correction', async () => {
  const { client, prediction, input, goTo } = await join();
  await goTo([0.5, 0.01, 1.5], 10);
  const { corrections } = prediction;
  // Hiccups make the workers skip ticks, and so distrust each other's ghosts for a moment.
  const hiccups = setInterval(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 120), 200);
  onTestFinished(() => clearInterval(hiccups));
  input.forward = 1;
  await until(() => client.scope.id === 'hall');
  input.forward = -1;
  await until(() => client.scope.id === 'courtyard' && client.entity.position.z > 1);
  expect(prediction.corrections).toBe(corrections);
});

it('throws a crate through the door to the other worker', async () => {
  const { client, once, goTo } = await join();
  const crate = client.scope.find('crate 4');
  await goTo([-3, 0.01, -0.5]);
  once({ use: true, pitch: -0.6 });
  await until(() => client.entity.replicated.carrying);
  await goTo([0, 0.01, 2]);
  once({ use: true, pitch: 0.1 });
  await until(() => crate.scope.id === 'hall' && crate.position.x > 2);
  expect(running.game.indoors.entity(crate.id).position.z).toBeCloseTo(0, 0);
});

it('burns in the lava, and teleports to the balcony', async () => {
  const { client, prediction, reports, id, goTo } = await join();
  await goTo([-5, 0.1, 0.6]);
  await until(() => client.entity.replicated.health < 100);
  running.place(id, [-11.6, 0.1, -2.2]);
  await until(() => prediction.body?.scope.id === 'hall' && prediction.body.position.y > 2.9);
  expect(reports.map(({ event }) => event)).toEqual(expect.arrayContaining(['burned', 'teleported']));
});

it('gives each team a vault of its own, and lets them shoot each other', async () => {
  const [red, blue] = [await join(), await join()];
  await red.goTo([-8, 0.01, -2]);
  await blue.goTo([-8, 0.01, -5]);
  // The shot is rewound to what red sees, so red must see that blue has landed.
  const seen = () => red.client.find(blue.id).position;
  await until(() => seen().z < -4.999 && seen().y < 0.004);
  red.once({ fire: { tick: red.client.renderTick, compensate: true, exact: true } });
  await until(() => blue.client.entity.replicated.health === 75);
  await until(() => red.reports.some(({ kind }) => kind === 'shot'));
  const heads = red.reports.find(({ kind }) => kind === 'shot').tested.filter(({ center }) => center.y > 1.5);
  expect(heads).toEqual([
    { owner: blue.id, center: { x: expect.closeTo(-8), y: expect.closeTo(1.52), z: expect.closeTo(-5) }, radius: 0.28 },
  ]);

  red.input.forward = blue.input.forward = 1;
  await until(() => red.client.scope.id === 'vault@red' && blue.client.scope.id === 'vault@blue');
  expect(red.client.find(blue.id)).toBeUndefined();
  expect(red.client.scope.find('gold').replicated).toEqual({ paint: 'brass' });
});

it('lets a player out of the garden by its teleporter once the gate has shut', async () => {
  const [walker, helper] = [await join(), await join()];
  await helper.goTo([5, 0.2, -1.2]);
  await walker.goTo([8, 0.01, -5]);
  walker.input.forward = 1;
  await until(() => walker.prediction.body.scope.id === 'garden' && walker.prediction.body.position.z < -1);
  walker.input.forward = 0;
  await until(() => walker.client.scope.id === 'garden');
  await helper.goTo([5, 0.01, 5]);
  await until(() => !walker.client.world.scope('courtyard'));
  walker.input.forward = 1;
  await until(() => walker.prediction.body?.scope.id === 'courtyard');
});

it('respawns a player who dies on the other worker', async () => {
  const { client, prediction, id } = await join();
  running.place(id, [-11.6, 0.1, -2.2]);
  await until(() => client.scope.id === 'hall');
  for (let shot = 0; shot < 4; shot++) running.game.outdoors.send(id, {});
  await until(() => client.scope.id === 'courtyard' && prediction.body?.scope.id === 'courtyard');
  expect(client.entity.replicated.health).toBe(100);
  expect(prediction.body.position.z).toBeCloseTo(6.5);
});

it.each([['hello'], [[{ ...IDLE, serial: 1, forward: 50 }]], [[{ ...IDLE, serial: 1, fire: { tick: 'now' } }]]])(
  'drops a client that sends %j',
  async (message) => {
    const client = await connect(running.game.url.replace('http', 'ws'));
    client.send(message);
    expect(await new Promise((resolve) => client.on('disconnect', resolve))).toContain('not a list of commands');
  },
);

it('plays commands in order, and no more than one for each tick that has passed', () => {
  const inbox = { waiting: [], played: 0, clock: 100 };
  const commands = (...serials) => serials.map((serial) => ({ ...IDLE, serial }));
  const drain = (tick) => Array.from({ length: 9 }, () => takeNext(inbox, tick)?.serial).filter(Boolean);
  receive(inbox, commands(3, 4, 5));
  expect(drain(103)).toEqual([]);
  receive(inbox, commands(1, 2, 2));
  expect(drain(103)).toEqual([1, 2, 3]);
  expect(drain(110)).toEqual([4, 5]);
});
