import type { LevelFile } from 'portalcast/level';

const gong = { type: 'sphere', radius: 1 } as const;
const file: LevelFile = {
  version: 1,
  scopes: [
    { id: 'street' },
    { id: 'hall', entities: [{ name: 'gong', position: { x: 0, y: 0, z: 9 }, colliders: [{ shape: gong }] }] },
  ],
  portals: [
    {
      id: 'door',
      near: { scope: 'street' },
      halfWidth: 1,
      halfHeight: 1,
      links: [{ far: { scope: 'hall' }, open: true }],
    },
  ],
};

export const TOWN = new TextEncoder().encode(JSON.stringify(file));
