// Decides which pairs touch. Rapier asks only about gates' colliders, and bodies that are in a doorway or have a mask.
import { Pose } from '../math/pose.js';
import { Vec3 } from '../math/vec3.js';
import { DynamicMirror } from './dynamic-mirror.js';
import { Gate } from './gate.js';
import type { Part } from './stage.js';

const local = new Vec3();
const pose = new Pose();

/** Whether `part` has nothing against touching `other`. Either is `undefined` if the game made it in Rapier itself. */
export function accepts(part: Part | undefined, other: Part | undefined): boolean {
  const owner = part?.owner;
  if (owner instanceof Gate) {
    return other?.owner instanceof DynamicMirror && other.owner.surroundings.gates.indexOf(owner) >= 0;
  }
  if (owner === undefined || other === undefined || other.source === null) return true;
  const { source } = other;
  if ((owner.collidesWith & (1 << source.layer)) === 0) return false;
  if (!(owner instanceof DynamicMirror)) return true;
  const { doorway } = owner.surroundings;
  if (doorway === null || other.owner instanceof Gate) return true;
  if (owner.stage.scenery.includes(source)) return !doorway.pierced.has(source);
  // Whoever stands behind the opening is in a place that the body never gets to.
  const { face } = doorway;
  const { x, y, z } = face.locate(local, source.visitor.getWorldPose(pose).position);
  return z <= 0 || Math.abs(x) > face.half.x || Math.abs(y) > face.half.y;
}
