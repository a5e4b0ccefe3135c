// Every worker has the same tick, scopes, portals and links.
import { HitFlags } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { BUSES } from '../support/nats-server.js';
import { addBall, eventually, shoot, startTown, ticksPass } from './town.js';

const { Aperture } = HitFlags;

describe.each(BUSES)('the layout, on $name', ({ use }) => {
  const newGame = use();

  it('has one tick on every worker, however late it starts', async () => {
    const { a, start } = await startTown(newGame());
    await ticksPass(10, a);
    const c = await start('c', []);
    await eventually(() => expect(c.world.tick).toBe(a.world.tick));
  });

  it('takes a change of a link from either side, from the tick at which it was made', async () => {
    const { a, b, street } = await startTown(newGame());
    const [here, there] = [a, b].map(({ world }) => world.portal('door').links[0]);
    const closedAt = b.world.tick + 1;
    there.close();
    await eventually(() => expect(shoot(a, street).flags).toBe(Aperture));
    await ticksPass(2, a, b);
    expect(shoot(a, street, { tick: closedAt + 1 }).flags & Aperture).toBe(Aperture);
    expect(shoot(a, street, { tick: closedAt - 1 }).flags & Aperture).toBe(0);
    here.open();
    await eventually(() => expect(there.isOpen).toBe(true));
  });

  it('settles changes that cross on their way', async () => {
    const { a, b } = await startTown(newGame());
    const links = [a, b].map(({ world }) => world.portal('door').links[0]);
    for (const [i, link] of links.entries()) link.setFar({ scope: link.far.scope, position: vec(0, 0, 200 + i) });
    await eventually(() => expect(links[0].far.position.z).toBe(links[1].far.position.z));
  });

  it('shares scopes, portals and links that are made, moved and destroyed as the game runs', async () => {
    const { a, b, street, start } = await startTown(newGame());
    const attic = b.world.createScope('the attic.* >');
    addBall(attic, 'bat', vec(0, 0, 1));
    const far = await eventually(() => a.world.scope('the attic.* >') ?? expect.fail());
    const hatch = a.world.createPortal({
      near: { scope: street, position: vec(9, 0, 5) },
      halfWidth: 1,
      halfHeight: 1,
    });
    hatch.createLink({ party: 7, far: { scope: far } }).open();
    await eventually(() =>
      expect(shoot(a, street, { from: vec(9, 0, 0), asker: { party: 7 } }).entity?.name).toBe('bat'),
    );

    hatch.setNear({ scope: street, position: vec(19, 0, 5) });
    const late = await start('c', []);
    await eventually(() => expect(late.world.portal(hatch.id).near.position.x).toBe(19));
    expect(late.world.portal(hatch.id).linkFor(7).isOpen).toBe(true);
    far.destroy();
    await eventually(() => expect([attic.destroyed, late.world.portal(hatch.id).links]).toEqual([true, []]));
  });
});
