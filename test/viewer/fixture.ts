import { checkLevel } from 'portalcast/level';

export const MARKUP = '<img src=x onerror="document.title=1">';

const at = (x, y, z) => ({ x, y, z });
const box = (name, position, halfExtents) => ({ name, position, colliders: [{ shape: { type: 'box', halfExtents } }] });

/** A level with markup for names, a 2D scope, a template, and errors that `loadLevel` would refuse. */
export const FAULTY = {
  version: 1,
  scopes: [
    { id: 'street', entities: [box('wall', at(0, 0, 0.5), at(4, 3, 0.5))] },
    { id: MARKUP, entities: [box(MARKUP, at(0, 0, 6), at(9, 9, 1))] },
    {
      id: 'vault',
      template: true,
      entities: [
        box('chest', at(0, 0, 3), at(5, 5, 1)),
        { ...box(`${MARKUP} plate`, at(2, 0, 1), at(0.2, 0.2, 0.2)), trigger: { kind: 'event', enter: 'in' } },
      ],
    },
    {
      id: 'yard',
      dimensions: 2,
      entities: [
        { name: 'pond', colliders: [{ shape: { type: 'circle', radius: 40 } }] },
        { position: { x: 0, y: 100 }, colliders: [{ shape: { type: 'rectangle', halfWidth: 100, halfHeight: 5 } }] },
        { position: { x: 0, y: -100 }, colliders: [{ shape: { type: 'capsule', radius: 2, halfHeight: 3 } }] },
      ],
    },
  ],
  portals: [
    {
      id: 'door',
      near: { scope: 'street' },
      halfWidth: 1,
      halfHeight: 1.2,
      links: [
        { party: MARKUP, far: { scope: MARKUP }, open: true },
        { party: 'green', far: { scope: 'nowhere' } },
        { party: 'blue', far: { scope: 'street', position: at(0, 0, 1) } },
      ],
    },
  ],
};

export const checked = (level) => checkLevel(new TextEncoder().encode(JSON.stringify(level)), { name: 'test.json' });
