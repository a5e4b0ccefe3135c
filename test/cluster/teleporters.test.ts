import { memoryBus } from 'portalcast/cluster';
import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { addBall, CELLAR, eventually, holding, names, startTown, ticksPass, volume } from './town.js';

const PAD = vec(-30, 0, 0);

/** The street's pad sends visitors to the mark, which the level puts at x = 40 in the scope `home`. */
async function start({ home = 'hall', options = {}, bus = memoryBus() } = {}) {
  const contents = {
    ...CELLAR,
    street: [volume('pad', PAD, { kind: 'teleport', target: { name: 'mark', scope: home } })],
  };
  contents[home] = [...(contents[home] ?? []), { name: 'mark', position: vec(40, 0, 0) }];
  const town = await startTown(() => bus, contents, options);
  return { ...town, mark: town[home].find('mark') };
}

const send = (street) => addBall(street, 'runner', PAD).id;
const landed = (worker, id, scope, x) =>
  eventually(() => expect([worker.entity(id)?.scope.id, worker.entity(id)?.position.x]).toEqual([scope, x]));

describe('a teleporter whose target is on another worker', () => {
  it('sends a visitor to where that is as it arrives', async () => {
    const { b, street, mark } = await start();
    b.on('tick', () => mark.moveTo(vec(mark.position.x + 1, 0, 0)));
    await ticksPass(2, b);
    send(street);
    const gap = await new Promise((resolve) =>
      b.on('arrived', ({ entity }) => resolve(entity.position.x - mark.position.x)),
    );
    expect(gap).toBe(0);
  });

  it.each(['hall', 'street'])('follows it from the %s to a third worker, and does so after a restart', async (home) => {
    const { a, street, mark, start: startWorker } = await start({ home });
    const c = await startWorker('c', ['cellar']);
    mark.teleport(vec(7, 0, 0), undefined, mark.scope.world.scope('cellar'));
    await landed(c, mark.id, 'cellar', 7);
    c.entity(mark.id).moveTo(vec(8, 0, 0));
    await landed(c, send(street), 'cellar', 8);
    await a.stop();
    await landed(c, send((await startWorker('a', ['street'])).world.scope('street')), 'cellar', 8);
  });

  it('sends a visitor to where that was left, if its scope has no owner', async () => {
    const { a, b, street, mark, start: startWorker } = await start();
    mark.moveTo(vec(50, 0, 0));
    await b.stop();
    const id = send(street);
    await eventually(() => expect(a.entity(id)).toBeUndefined());
    await landed(await startWorker('b', ['hall']), id, 'hall', 50);
  });

  it.each(['runner', 'pad'])('sends nobody if the %s is switched off and on while it asks', async (name) => {
    const isQuestion = (topic, bytes) => topic.startsWith('worker ') && Buffer.from(bytes).includes('pose');
    const { bus, reached, release } = holding(memoryBus(), 'messages', 'publish', isQuestion);
    const { a, b, street } = await start({ bus });
    send(street);
    await reached();
    const entity = street.find(name);
    entity.active = false;
    street.find('runner').teleport(vec(0, 0, -9));
    entity.active = true;
    release();
    await ticksPass(5, a, b);
    expect(names(a, 'street')).toContain('runner');
  });

  it('says so if that has been destroyed, and leaves the visitor', async () => {
    const errors = [];
    const { a, street, mark } = await start({ options: { onError: (error) => errors.push(error.message) } });
    mark.destroy();
    send(street);
    await eventually(() => expect(errors).toEqual([expect.stringMatching(/target "mark".*has been destroyed/)]));
    expect(names(a, 'street')).toContain('runner');
  });
});
