// Jolt's objects are made once and reused. A wrapper of a member points into its owner, so it too is fetched once.
import {
  ANSWER,
  countBodies,
  countingNearest,
  MISS,
  NORMAL,
  outcome,
  POINT,
  recordPointOnRay,
} from '../../harness/probing.mjs';
import { addBodies, jolt, makeShape, makeWorld, place, recordJoltVector, setPose, turn } from './library.mjs';

const anyTree = new jolt.BroadPhaseLayerFilter();
const anyLayer = new jolt.ObjectLayerFilter();
const anyBody = new jolt.BodyFilter();
const anyShape = new jolt.ShapeFilter();
export const unscaled = new jolt.Vec3(1, 1, 1);

export const ray = new jolt.RRayCast();
const { mOrigin: rayOrigin, mDirection: rayPath } = ray;

export function aimRay({ origin, direction }, range) {
  rayOrigin.Set(origin.x, origin.y, origin.z);
  rayPath.Set(direction.x * range, direction.y * range, direction.z * range);
}

function transformOf({ origin, rotation }) {
  setPose(origin, rotation);
  return jolt.RMat44.prototype.sRotationTranslation(turn, place);
}

function rayQueries(narrowPhase, locks, { isOneMesh, hasMeshes }) {
  const settings = new jolt.RayCastSettings();
  settings.mBackFaceModeTriangles = jolt.EBackFaceMode_CollideWithBackFaces;
  const cast = (probe, collector) => {
    aimRay(probe, probe.range);
    collector.Reset();
    narrowPhase.CastRay(ray, settings, collector, anyTree, anyLayer, anyBody, anyShape);
  };

  const nearest = new jolt.CastRayClosestHitCollisionCollector();
  const hit = nearest.mHit;
  const { mBodyID, mSubShapeID2 } = hit;
  const raycast = (probe) => {
    cast(probe, nearest);
    outcome[ANSWER] = MISS;
    if (!nearest.HadHit()) return;
    outcome[ANSWER] = hit.get_mFraction() * probe.range;
    recordPointOnRay(probe);
    place.Set(outcome[POINT], outcome[POINT + 1], outcome[POINT + 2]);
    recordJoltVector(NORMAL, locks.TryGetBody(mBodyID).GetWorldSpaceSurfaceNormal(mSubShapeID2, place));
  };

  const every = new jolt.CastRayAllHitCollisionCollector();
  const hits = every.mHits;
  const raycastAll = (probe) => {
    cast(probe, every);
    outcome[ANSWER] = hits.size();
  };
  const raycastAllMeshes = (probe) => {
    cast(probe, every);
    countBodies(hits.size(), bodyOfHit);
  };
  const bodyOfHit = (index) => hits.at(index).mBodyID.GetIndex();
  const raycastMany = hasMeshes ? raycastAllMeshes : raycastAll;
  return { ray: () => raycast, rayAll: () => (isOneMesh ? countingNearest(raycast) : raycastMany) };
}

function sweepQuery(narrowPhase, shape) {
  const settings = new jolt.ShapeCastSettings();
  settings.mActiveEdgeMode = jolt.EActiveEdgeMode_CollideWithAll;
  settings.mBackFaceModeTriangles = jolt.EBackFaceMode_CollideWithBackFaces;
  const nearest = new jolt.CastShapeClosestHitCollisionCollector();
  const hit = nearest.mHit;
  const { mContactPointOn2, mPenetrationAxis } = hit;
  const path = new jolt.Vec3(0, 0, 0);
  const worldOrigin = new jolt.RVec3(0, 0, 0);
  return (probe) => {
    const { direction, range } = probe;
    path.Set(direction.x * range, direction.y * range, direction.z * range);
    // A shape cast has no setters, so it cannot be reused.
    const cast = new jolt.RShapeCast(shape, unscaled, transformOf(probe), path);
    nearest.Reset();
    narrowPhase.CastShape(cast, settings, worldOrigin, nearest, anyTree, anyLayer, anyBody, anyShape);
    jolt.destroy(cast);
    outcome[ANSWER] = MISS;
    if (!nearest.HadHit()) return;
    outcome[ANSWER] = hit.get_mFraction() * range;
    recordJoltVector(POINT, mContactPointOn2);
    recordJoltVector(NORMAL, mPenetrationAxis);
    const length = Math.sqrt(outcome[NORMAL] ** 2 + outcome[NORMAL + 1] ** 2 + outcome[NORMAL + 2] ** 2);
    for (let axis = 0; axis < 3; axis++) outcome[NORMAL + axis] /= -length;
  };
}

function overlapQuery(narrowPhase, shape, { isOneMesh, hasMeshes }) {
  const settings = new jolt.CollideShapeSettings();
  settings.mActiveEdgeMode = jolt.EActiveEdgeMode_CollideWithAll;
  settings.mBackFaceMode = jolt.EBackFaceMode_CollideWithBackFaces;
  // Jolt reports each triangle, so on a mesh it may stop at the first.
  const found =
    isOneMesh || hasMeshes
      ? new jolt.CollideShapeAnyHitCollisionCollector()
      : new jolt.CollideShapeAllHitCollisionCollector();
  if (hasMeshes) {
    // It has no collector of one hit per body, so it asks again without the bodies that it has found.
    const others = new jolt.IgnoreMultipleBodiesFilter();
    const { mBodyID2 } = found.mHit;
    return (probe) => {
      const transform = transformOf(probe);
      others.Clear();
      for (outcome[ANSWER] = 0; ; outcome[ANSWER]++) {
        found.Reset();
        narrowPhase.CollideShape(
          shape,
          unscaled,
          transform,
          settings,
          place,
          found,
          anyTree,
          anyLayer,
          others,
          anyShape,
        );
        if (!found.HadHit()) return;
        others.IgnoreBody(mBodyID2);
      }
    };
  }
  const hits = found.mHits;
  return (probe) => {
    const transform = transformOf(probe);
    found.Reset();
    narrowPhase.CollideShape(shape, unscaled, transform, settings, place, found, anyTree, anyLayer, anyBody, anyShape);
    outcome[ANSWER] = isOneMesh ? Number(found.HadHit()) : hits.size();
  };
}

export function queriesIn({ runtime, system }, contents = {}) {
  const narrowPhase = system.GetNarrowPhaseQueryNoLock();
  return {
    ...rayQueries(narrowPhase, system.GetBodyLockInterfaceNoLock(), contents),
    sweep: (shape) => sweepQuery(narrowPhase, makeShape(shape)),
    overlap: (shape) => overlapQuery(narrowPhase, makeShape(shape), contents),
    optimize: () => system.OptimizeBroadPhase(),
    dispose: () => jolt.destroy(runtime),
  };
}

export const start = () => (scene) => {
  const world = makeWorld(scene.colliders.length);
  addBodies(world, scene.colliders);
  return queriesIn(world, { isOneMesh: scene.colliders.length === 1, hasMeshes: scene.hasMeshes });
};
