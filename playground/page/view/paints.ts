// The materials that the level file names.
import {
  AdditiveBlending,
  Color,
  type ColorRepresentation,
  DoubleSide,
  type Material,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshPhongMaterial,
  Sprite,
  SpriteMaterial,
  type Texture,
} from 'three';
import type { Team } from '../../common/messages.js';
import { blocks, crateSide, glow, gradient, mottled } from './textures.js';

export const TEAM_COLORS = { red: '#f0524f', blue: '#3f8cf5' };

export const matte = (color: ColorRepresentation, map: Texture | null = null) =>
  new MeshLambertMaterial({ color, map });
export const neon = (color: ColorRepresentation) => new MeshBasicMaterial({ color, toneMapped: false });

export function halo(color: ColorRepresentation, size: number): Sprite {
  const sprite = new Sprite(new SpriteMaterial({ color, map: glow, blending: AdditiveBlending, depthWrite: false }));
  sprite.scale.setScalar(size);
  return sprite;
}

/** `team` is that of the page, which sees no other team's vault. */
export function createPaints(team: Team): Record<string, Material> {
  const [tiles, bricks] = [blocks(4, 4, 0, 74), blocks(4, 10, 0.5, 82)];
  const fade = gradient([
    [0, '#b78cff00'],
    [1, '#a05cffe0'],
  ]);
  return {
    paving: matte('#e2c9a6', blocks(4, 6, 0.5, 76)),
    plaster: matte('#fbe3c4', bricks),
    terracotta: matte('#d06e4e', blocks(14, 14, 0.5, 72)),
    teal: matte('#35a5a5', blocks(16, 1, 0, 66)),
    chalk: matte('#fff6ea'),
    slate: matte('#5d5872'),
    marble: matte('#f1e8e0', tiles),
    leaves: matte('#5c9a5c', mottled(['#fff', '#d8d8d8', '#ececec'], 1500, 14)),
    grass: matte('#83c968', mottled(['#fff', '#f0f0f0', '#e4e4e4'], 400, 30)),
    blossom: matte('#ffa9c9', mottled(['#fff', '#ffe4ec'], 700, 16)),
    brass: new MeshPhongMaterial({ color: '#f2b53c', emissive: '#7a5010', specular: '#fff0c0', shininess: 50 }),
    crate: matte('#fff', crateSide()),
    lava: new MeshBasicMaterial({ map: mottled(['#ff5a1a', '#ff8a1ea0', '#d92e12a0', '#ffc94080'], 600, 26) }),
    beam: new MeshBasicMaterial({ map: fade, transparent: true, side: DoubleSide, depthWrite: false }),
    'night tiles': matte('#5d5a8c', blocks(2, 2, 0, 55)),
    'night bricks': matte('#625a92', bricks),
    // It must win over the wall that its face is on.
    shutter: Object.assign(matte('#52705f', blocks(1, 12, 0, 55)), {
      polygonOffset: true,
      polygonOffsetFactor: -2,
      polygonOffsetUnits: -4,
    }),
    violet: matte('#9a90cf'),
    window: neon('#ffcf8f'),
    cyan: neon('#5ee6ff'),
    magenta: neon('#ff5ecb'),
    lime: neon('#a6f75c'),
    team: matte(new Color(TEAM_COLORS[team]).lerp(new Color('#fff'), 0.1), bricks),
    'team light': neon(TEAM_COLORS[team]),
  };
}
