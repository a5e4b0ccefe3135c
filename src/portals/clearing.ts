// Most moves come nowhere near a portal. So a body looks for faces in a box that will last it many moves, and keeps the answer.
import type { Vec3 } from '../math/vec3.js';
import type { AnyEntity } from '../scene/entity.js';
import { Leaf } from '../spatial/nodes.js';
import { Seek, Walk } from '../spatial/walk.js';

/** The layout of `Entity.clearing`, a cube. */
const enum Clearing {
  X,
  Y,
  Z,
  Half,
  /** Its scope's `facesStamp` when it was made. */
  Stamp,
  HasFaces,
}

const MOVES_AHEAD = 24;
/** A box with faces in it, which a dash has left more than this many times too large, is made anew. */
const LOOSEST = 4;

const walk = new Walk();

const holds = (clearing: number[], { x, y, z }: Vec3): boolean =>
  Math.max(
    Math.abs(x - clearing[Clearing.X]),
    Math.abs(y - clearing[Clearing.Y]),
    Math.abs(z - clearing[Clearing.Z]),
  ) <= clearing[Clearing.Half];

/** Whether any face of an entity's scope may be on the line between two points. */
export function mayMeetFace(entity: AnyEntity, from: Vec3, to: Vec3): boolean {
  entity.clearing ??= [0.5, 0.5, 0.5, 0.5, 0.5, 0.5];
  const { clearing, home } = entity;
  const size = MOVES_AHEAD * Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y), Math.abs(to.z - from.z));
  if (clearing[Clearing.Stamp] === home.facesStamp && holds(clearing, from) && holds(clearing, to)) {
    if (clearing[Clearing.HasFaces] === 0) return false;
    if (clearing[Clearing.Half] <= LOOSEST * size) return true;
  }
  const { center, half } = walk;
  clearing[Clearing.X] = center.x = to.x;
  clearing[Clearing.Y] = center.y = to.y;
  clearing[Clearing.Z] = center.z = to.z;
  clearing[Clearing.Half] = half.x = half.y = half.z = size;
  clearing[Clearing.Stamp] = home.facesStamp;
  home.index.faces.commit();
  walk.start(home.index.faces.nodes, Seek.Touching);
  clearing[Clearing.HasFaces] = +(walk.next() !== Leaf.None);
  return clearing[Clearing.HasFaces] === 1;
}
