// Text that was cut in the middle of an emoji is no valid Unicode, and UTF-8 would make all such halves alike.
import { describe, expect, it } from 'vitest';
import { addBody, idsOf, join, run, town } from '../client/support.js';
import { vec } from '../support/math.js';
import { BUSES } from '../support/nats-server.js';
import { addBall, eventually, owns, shootExactly, startTown } from './town.js';

const [ANN, OTHER_ANN] = ['Ann 😀', 'Ann 🦊'].map((name) => name.slice(0, -1));
/** With what could be taken for an escape, or for a half that was replaced. */
const TEXTS = [ANN, OTHER_ANN, '\udc00\ud800', `${'long 😀 '.repeat(20)}${ANN}`, 'Ann \ufffd', '\\d83d', '\\'];

function awkwardValue() {
  const value = {
    [ANN]: TEXTS,
    [OTHER_ANN]: new Set(TEXTS),
    map: new Map([[ANN, new Date(5)]]),
    path: Float64Array.of(0.1),
  };
  return Object.assign(value, { self: value });
}

function addRooms(world, parties) {
  const near = { scope: world.scope('street'), position: vec(50, 0, 5) };
  const portal = world.createPortal({ id: ANN, near, halfWidth: 1, halfHeight: 1 });
  for (const party of parties) {
    const scope = world.createScope(`room of ${party}`);
    addBall(scope, `chest of ${party}`, vec(0, 0, 9));
    portal.createLink({ party, far: { scope } }).open();
  }
}

describe.each(BUSES)('half a surrogate pair, on $name', ({ use }) => {
  const newGame = use();

  it('is kept in a handover, a message and a checkpoint', async () => {
    const { a, b, street, start } = await startTown(newGame());
    const fields = { name: ANN, tag: OTHER_ANN, party: ANN };
    const runner = addBall(street, ANN, vec(0, 0, 4), { ...fields, data: awkwardValue(), replicated: ANN });
    const heard = new Promise((resolve) => b.on('message', ({ message }) => resolve(message)));
    runner.moveTo(vec(0, 0, 9));
    await eventually(() => expect(b.entity(runner.id)).toBeDefined());
    a.send(runner.id, TEXTS);
    expect(await heard).toEqual(TEXTS);
    await b.stop();
    const resumed = (await start('c', ['hall'])).entity(runner.id);
    expect(resumed).toMatchObject({ ...fields, replicated: ANN });
    expect(resumed.data).toEqual(awkwardValue());
    expect(resumed.data.self).toBe(resumed.data);
  });

  it("keeps two parties' rooms apart", async () => {
    const { a, b, street, start } = await startTown(newGame());
    const rooms = [ANN, OTHER_ANN].map((party) => `room of ${party}`);
    const expectOwnChests = async () => {
      for (const party of [ANN, OTHER_ANN]) {
        const hit = await shootExactly(a, street, { from: vec(50, 0, 0), asker: { party } });
        expect([hit?.scope.id, hit?.entity?.name]).toEqual([`room of ${party}`, `chest of ${party}`]);
      }
    };
    addRooms(b.world, [ANN, OTHER_ANN]);
    await eventually(expectOwnChests);
    await b.stop();
    await owns(await start('c', ['hall']), 'hall', ...rooms);
    await eventually(expectOwnChests);
  });
});

describe('half a surrogate pair', () => {
  it("reaches a client, which holds its own party's room alone", async () => {
    const { world, street, player, server } = town();
    addRooms(world, [ANN, OTHER_ANN]);
    player.party = OTHER_ANN;
    const { id } = addBody(street, { name: ANN, tag: ANN, party: ANN, replicated: awkwardValue() });
    const client = await join(server);
    run(world, [client]);
    expect(client.party).toBe(OTHER_ANN);
    expect(idsOf(client.world.scopes)).toEqual(['hall', `room of ${OTHER_ANN}`, 'street']);
    expect(client.world.portal(ANN).links.map(({ party }) => party)).toEqual([OTHER_ANN]);
    expect(client.find(id)).toMatchObject({ name: ANN, tag: ANN, party: ANN });
    expect(client.find(id).replicated).toEqual(awkwardValue());
  });
});
