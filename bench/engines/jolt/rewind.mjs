import { NORMAL } from '../../harness/probing.mjs';
import { HITBOXES, POSE, readPose } from '../../scenes/match.mjs';
import { list } from '../../scenes/random.mjs';
import { manualRewind, remaining } from '../manual-rewind.mjs';
import { addBodies, jolt, makeShape, makeWorld, place, recordJoltVector, turn } from './library.mjs';
import { aimRay, queriesIn, ray, unscaled } from './queries.mjs';

function loadPose(poses, offset, position, rotation) {
  position.Set(poses[offset], poses[offset + 1], poses[offset + 2]);
  rotation.Set(poses[offset + 3], poses[offset + 4], poses[offset + 5], poses[offset + 6]);
}

/** Shapes that belong to no body, and can be posed and cast at directly. */
const looseShapes = HITBOXES.map((hitbox) => {
  const shape = new jolt.TransformedShape();
  shape.mShape = makeShape(hitbox);
  shape.SetShapeScale(unscaled);
  return { shape, position: shape.mShapePositionCOM, rotation: shape.mShapeRotation };
});
const hit = new jolt.RayCastResult();
const { mSubShapeID2 } = hit;

function castAtHitbox(shot, part, poses, offset) {
  const { shape, position, rotation } = looseShapes[part];
  loadPose(poses, offset, position, rotation);
  aimRay(shot, remaining[0]);
  hit.set_mFraction(1);
  shape.CastRay(ray, hit);
  const fraction = hit.get_mFraction();
  if (fraction >= 1) return false;
  remaining[0] *= fraction;
  const { origin, direction } = shot;
  const distance = remaining[0];
  place.Set(origin.x + direction.x * distance, origin.y + direction.y * distance, origin.z + direction.z * distance);
  recordJoltVector(NORMAL, shape.GetWorldSpaceSurfaceNormal(mSubShapeID2, place));
  return true;
}

function hitboxesOf({ players, frames: [first] }) {
  return list(players * HITBOXES.length, (index) => {
    const collider = { shape: HITBOXES[index % HITBOXES.length], position: {}, rotation: {} };
    readPose(first.world, index * POSE, collider.position, collider.rotation);
    return collider;
  });
}

export const start = () => (match) => {
  const world = makeWorld(match.colliders.length + match.players * HITBOXES.length);
  addBodies(world, match.colliders);
  const queries = queriesIn(world);
  queries.optimize();

  // The manual rewind casts at the props alone, so the hitboxes become bodies only when they are first posed.
  let ids;
  const { bodies } = world;
  const activation = jolt.EActivation_DontActivate;
  return {
    shooter: manualRewind(match, queries.ray(), castAtHitbox),
    setPoses(frame) {
      ids ??= addBodies(world, hitboxesOf(match), { moving: true });
      for (let index = 0; index < ids.length; index++) {
        loadPose(frame.world, index * POSE, place, turn);
        bodies.SetPositionAndRotation(ids[index], place, turn, activation);
      }
    },
    presentRay: queries.ray,
  };
};
