// `format-1.json` is what a worker of the first release left on its bus when it crashed. It must never be rewritten.
import { readFileSync } from 'node:fs';
import { memoryBus, startWorker } from 'portalcast/cluster';
import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { sphere } from '../support/shapes.js';
import { eventually, shoot, solid, startForTest, townLevel } from './town.js';

const STORED = JSON.parse(readFileSync(new URL('format-1.json', import.meta.url), 'utf8'));
const level = () =>
  townLevel({ street: [solid('vase', vec(5, 0, 0), sphere(1)), solid('lift', vec(9, 0, 0), sphere(1))] });

/** A bus that holds the records, of which those that `isLater` picks claim version 2. */
async function restoreBus(isLater = (_record) => false) {
  const bus = memoryBus();
  for (const record of STORED) {
    const { part, name, folder, place } = record;
    const bytes = Buffer.from(record.bytes, 'base64');
    // Each is a MessagePack pair, which starts with its version.
    if (isLater(record)) bytes[1] = 2;
    if (part === 'files') await bus.files.save(folder, name, bytes);
    else if (part === 'handovers') expect(await bus.handovers.append(name, bytes)).toBe(place);
    // Fencing needs the revision that it had.
    else while ((await bus[part].write(name, bytes)) < place);
  }
  return bus;
}

async function contentsOf(bus, { part, name, folder, place }) {
  if (part === 'files') return bus.files.load(folder, name);
  if (part !== 'handovers') return (await bus[part].read(name)).value;
  const entries = [];
  (await bus.handovers.follow((entry) => entries.push(entry)))();
  return entries.find(({ sequence }) => sequence === place).value;
}

describe('stored data', () => {
  it('of format version 1 opens whole', async () => {
    const worker = await startForTest('a', ['street', 'hall'], await level(), await restoreBus());
    await eventually(() => expect(worker.stats.scopes).toEqual(['street', 'hall', 'den']));
    const { world } = worker;
    const [street, hall, den] = world.scopes;
    expect(world.scopes.map(({ entities }) => entities.map(({ name }) => name).sort())).toEqual([
      ['lift', 'statue'],
      ['gong', 'hat', 'runner'],
      ['fox'],
    ]);
    expect([street.find('lift').position.y, hall.find('gong').data]).toEqual([4, { note: 'D' }]);
    expect(shoot(worker, street, { from: vec(-9, 0, -5) })).toMatchObject({ entity: { name: 'statue' }, distance: 3 });
    expect(hall.find('runner')).toMatchObject({
      position: { z: 109 },
      body: 'rigid',
      tag: 'Player',
      layer: 3,
      party: 'red',
      replicated: { mood: 'calm' },
      children: [{ name: 'hat', active: false, position: { y: 0.5 } }],
      colliders: [{ shape: { type: 'sphere', radius: 0.25 } }],
    });
    expect(hall.find('runner').data).toEqual({ items: new Map([['key', 2n]]) });
    expect(world.portal('door').links[0].isOpen).toBe(false);
    expect(world.portal('burrow')).toMatchObject({ halfWidth: 2, links: [{ party: 'red', isOpen: true }] });
    expect(world.portal('burrow').links[0].far.scope).toBe(den);
  });

  it.each([
    ['the checkpoint of scope "street"', 'files', 'checkpoints of street'],
    ['the lease of scope "street"', 'leases', 'street'],
    ['a handover from scope "street"', 'handovers', 'street'],
    ['the record of ["link","door",null]', 'shared', '["link","door",null]'],
    ['the id counter', 'shared', 'id blocks'],
    ["the clock's origin", 'shared', 'origin at 60 Hz'],
  ])(
    'of a later version is refused and left as it is: %s',
    async (what, part, name) => {
      const isLater = (record) => record.part === part && (record.folder ?? record.name) === name;
      const bus = await restoreBus(isLater);
      const read = () => Promise.all(STORED.filter(isLater).map((record) => contentsOf(bus, record)));
      const before = await read();
      const options = { id: 'a', scopes: ['street'], level: await level(), onError() {} };
      await expect(startWorker({ ...options, bus })).rejects.toThrow(
        `${what} has format version 2, but this release reads only 1`,
      );
      expect(await read()).toEqual(before);
    },
    10_000,
  );
});
