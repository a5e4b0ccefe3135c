// The engines by the name that the tables give them. Each has a folder with a driver per job:
//
//   queries.mjs    build(scene) returns { ray(), rayAll(), sweep(shape), overlap(shape), dispose() }; the first four
//                  each make a query (see harness/probing.mjs)
//   live.mjs       build(scene) returns { queries, add(colliders), remove(handle), move(handle, pose), step() };
//                  `add` returns a handle for each, which can move if the scene `isMoving`
//   triggers.mjs   build(zones, events) returns { move(visitor, position), step() }, and counts into `events`
//   rewind.mjs     build(match) returns { shooter(fraction) }, and may add { setPoses(frame), presentRay() }
//   character.mjs  build(level, starts) returns a crowd (see scenes/walk.mjs)
//   load.mjs       build(path) resolves to a ray query
//
// A driver exports `start(options)`, which loads the engine and resolves to `build`.

const RAPIER_3D = '@dimforge/rapier3d-simd-compat';

const ENGINES = {
  portalcast: { folder: 'portalcast' },
  Rapier: { folder: 'rapier', module: RAPIER_3D },
  'Rapier, next pose': { folder: 'rapier', module: RAPIER_3D, nextPose: true },
  // The 2D SIMD build trails the plain one by two releases, so both run.
  'Rapier 2D': { folder: 'rapier', module: '@dimforge/rapier2d-compat' },
  'Rapier 2D SIMD': { folder: 'rapier', module: '@dimforge/rapier2d-simd-compat' },
  Jolt: { folder: 'jolt' },
  Havok: { folder: 'havok' },
  'three-mesh-bvh': { folder: 'three-mesh-bvh', strategy: 'SAH', targetLeafSize: 4 },
  // Larger leaves are quicker to build, and smaller ones to query.
  'three-mesh-bvh SAH': { folder: 'three-mesh-bvh', strategy: 'SAH' },
  'glTF-Transform + three-mesh-bvh': { folder: 'three-mesh-bvh' },
  planck: { folder: 'planck' },
};

export async function startEngine(name, job) {
  const { folder, ...options } = ENGINES[name];
  const { start } = await import(`./${folder}/${job}.mjs`);
  return start(options);
}
