import { Color, DoubleSide, LineBasicMaterial, type Material, MeshBasicMaterial, MeshStandardMaterial } from 'three';
import { DEBUG_COLORS } from './colors.js';

/** How one kind of collider is drawn. `lines` must take an `instanceMatrix`. */
export interface Look {
  readonly surface: Material;
  readonly lines: Material;
}

/** The looks of the three kinds of collider. */
export type Looks = Record<'scenery' | 'body' | 'volume', Look>;

function lines(color: Color | string, opacity: number): LineBasicMaterial {
  const material = new LineBasicMaterial({ color, opacity, transparent: true, depthWrite: false, toneMapped: false });
  // three.js has no instanced lines, but its line shader takes instance matrices when asked to.
  return Object.assign(material, { defines: { USE_INSTANCING: '' } });
}

function seeThrough(color: string, opacity: number): Look {
  const surface = new MeshBasicMaterial({ color, opacity, transparent: true, depthWrite: false, side: DoubleSide });
  Object.assign(surface, { forceSinglePass: true, polygonOffset: true, polygonOffsetFactor: -0.5 });
  return { surface, lines: lines(color, 0.9) };
}

/** Both sides are drawn and shaded flat, since meshes are two-sided and a copy may be mirrored. */
function lit(color: string): Look {
  const surface = new MeshStandardMaterial({ color, roughness: 0.9, flatShading: true, side: DoubleSide });
  Object.assign(surface, { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 });
  return { surface, lines: lines(new Color(color).multiplyScalar(0.08), 0.45) };
}

export function createLooks(solid: boolean): Looks {
  const { scenery, body, volume } = DEBUG_COLORS;
  const solidLook = (color: string) => (solid ? lit(color) : seeThrough(color, 0.08));
  return { scenery: solidLook(scenery), body: solidLook(body), volume: seeThrough(volume, 0.18) };
}
