import { Matrix4, Vector3 } from 'three';
import type { Dimensions, Party, Scope, Vector } from '../../index.js';
import { type Exit, type FaceFrame, facesIn } from '../faces.js';
import { ON_PLANE } from './viewpoint.js';

const MAX_FACES = 8;

const start = new Vector3();
const from = new Vector3();
const to = new Vector3();
const passage = new Matrix4();

/** Carries `pose` through the open faces between `anchor` and itself, and gives the scope that it ends up in. */
export function follow(
  scope: Scope<Dimensions>,
  anchor: Vector,
  pose: Matrix4,
  party: Party | null,
  canEnter: (scope: Scope<Dimensions>) => boolean,
): Scope<Dimensions> {
  let current = scope;
  start.copy(anchor);
  for (let passed = 0; passed < MAX_FACES; passed++) {
    const faces = facesIn(current);
    let first: FaceFrame | null = null;
    let share = 1 / 0;
    for (let i = 0; i < faces.length; i++) {
      const { inverse, portal } = faces[i];
      from.copy(start).applyMatrix4(inverse);
      to.setFromMatrixPosition(pose).applyMatrix4(inverse);
      if (from.z > ON_PLANE || to.z <= ON_PLANE) continue;
      const at = from.z / (from.z - to.z);
      from.lerp(to, at);
      if (at >= share || Math.abs(from.x) > portal.halfWidth || Math.abs(from.y) > portal.halfHeight) continue;
      first = faces[i].meetingFor(party);
      share = at;
    }
    const exit: Exit | null | undefined = first?.exitFor(party);
    if (!first || !exit || !canEnter(exit.scope)) break;
    passage.multiplyMatrices(exit.frame, first.inverse);
    start.lerp(to.setFromMatrixPosition(pose), share).applyMatrix4(passage);
    pose.premultiply(passage);
    current = exit.scope;
  }
  return current;
}
