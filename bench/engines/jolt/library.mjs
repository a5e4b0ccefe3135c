// What Jolt's drivers share. Its multithreaded build is the one with SIMD; it runs here without workers.
import initJolt from 'jolt-physics/wasm-multithread';
import { outcome } from '../../harness/probing.mjs';

export const jolt = await initJolt();

const FIXED_LAYER = 0;
const MOVING_LAYER = 1;
const LAYER_COUNT = 2;
const EDGE_RADIUS = 0;

/** Reused for every call that takes a pose. */
export const place = new jolt.RVec3(0, 0, 0);
export const turn = new jolt.Quat(0, 0, 0, 1);
const halfSize = new jolt.Vec3(0, 0, 0);

export function setPose(position, rotation) {
  place.Set(position.x, position.y, position.z);
  turn.Set(rotation.x, rotation.y, rotation.z, rotation.w);
}

export function recordJoltVector(offset, vector) {
  outcome[offset] = vector.GetX();
  outcome[offset + 1] = vector.GetY();
  outcome[offset + 2] = vector.GetZ();
}

function created(settings) {
  const result = settings.Create();
  if (result.HasError()) throw new Error(result.GetError().c_str());
  return result.Get();
}

function meshShape({ positions, indices }) {
  const settings = new jolt.MeshShapeSettings();
  const { mTriangleVertices, mIndexedTriangles } = settings;
  const vertex = new jolt.Float3(0, 0, 0);
  for (let offset = 0; offset < positions.length; offset += 3) {
    [vertex.x, vertex.y, vertex.z] = positions.subarray(offset, offset + 3);
    mTriangleVertices.push_back(vertex);
  }
  const triangle = new jolt.IndexedTriangle(0, 0, 0, 0);
  indices.forEach((index, offset) => {
    triangle.set_mIdx(offset % 3, index);
    if (offset % 3 === 2) mIndexedTriangles.push_back(triangle);
  });
  // Jolt refuses a mesh with degenerate triangles, which real levels have.
  settings.Sanitize();
  return created(settings);
}

function hullShape({ positions }) {
  const settings = new jolt.ConvexHullShapeSettings();
  settings.mMaxConvexRadius = EDGE_RADIUS;
  const point = new jolt.Vec3(0, 0, 0);
  for (let offset = 0; offset < positions.length; offset += 3) {
    point.Set(...positions.subarray(offset, offset + 3));
    settings.mPoints.push_back(point);
  }
  return created(settings);
}

const SHAPES = {
  sphere: ({ radius }) => new jolt.SphereShape(radius),
  capsule: ({ halfHeight, radius }) => new jolt.CapsuleShape(halfHeight, radius),
  box({ halfExtents: { x, y, z } }) {
    halfSize.Set(x, y, z);
    return new jolt.BoxShape(halfSize, EDGE_RADIUS);
  },
  cylinder: ({ halfHeight, radius }) => new jolt.CylinderShape(halfHeight, radius, EDGE_RADIUS),
  hull: hullShape,
  mesh: meshShape,
};

export const makeShape = (shape) => SHAPES[shape.type](shape);

/** A world in which moving bodies meet fixed ones and not each other. */
export function makeWorld(capacity) {
  const meetings = new jolt.ObjectLayerPairFilterTable(LAYER_COUNT);
  meetings.EnableCollision(FIXED_LAYER, MOVING_LAYER);
  const trees = new jolt.BroadPhaseLayerInterfaceTable(LAYER_COUNT, LAYER_COUNT);
  for (let layer = 0; layer < LAYER_COUNT; layer++) {
    trees.MapObjectToBroadPhaseLayer(layer, new jolt.BroadPhaseLayer(layer));
  }
  const runtime = new jolt.JoltInterface(
    Object.assign(new jolt.JoltSettings(), {
      mMaxBodies: capacity,
      mMaxWorkerThreads: 0,
      mBroadPhaseLayerInterface: trees,
      mObjectLayerPairFilter: meetings,
      mObjectVsBroadPhaseLayerFilter: new jolt.ObjectVsBroadPhaseLayerFilterTable(
        trees,
        LAYER_COUNT,
        meetings,
        LAYER_COUNT,
      ),
    }),
  );
  const system = runtime.GetPhysicsSystem();
  return { runtime, system, bodies: system.GetBodyInterfaceNoLock() };
}

/** Adds bodies in one batch, which is Jolt's quick way and leaves it a good tree. Returns their ids. */
export function addBodies({ bodies }, colliders, { moving = false, sensor = false, awake = false } = {}) {
  const settings = Object.assign(new jolt.BodyCreationSettings(), {
    mMotionType: moving ? jolt.EMotionType_Kinematic : jolt.EMotionType_Static,
    mObjectLayer: moving ? MOVING_LAYER : FIXED_LAYER,
    mIsSensor: sensor,
    // To a sensor, a body that falls asleep has left.
    mAllowSleeping: false,
  });
  const { mPosition, mRotation } = settings;
  const batch = new jolt.ArrayBodyID();
  batch.reserve(colliders.length);
  let last;
  const ids = colliders.map(({ shape, position, rotation }) => {
    if (shape !== last) settings.SetShape(makeShape(shape));
    last = shape;
    mPosition.Set(position.x, position.y, position.z);
    mRotation.Set(rotation.x, rotation.y, rotation.z, rotation.w);
    const id = bodies.CreateBody(settings).GetID();
    batch.push_back(id);
    return id;
  });
  const prepared = bodies.AddBodiesPrepare(batch.data(), ids.length);
  const activation = awake ? jolt.EActivation_Activate : jolt.EActivation_DontActivate;
  bodies.AddBodiesFinalize(batch.data(), ids.length, prepared, activation);
  jolt.destroy(batch);
  jolt.destroy(settings);
  return ids;
}
