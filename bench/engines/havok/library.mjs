// What Havok's drivers share. Its calls return `[status, value]`, and take vectors as arrays.
import { readFile } from 'node:fs/promises';
import initHavok from '@babylonjs/havok';

// Left alone it would fetch its WebAssembly, which Node cannot do for a file.
const wasmBinary = await readFile(new URL('./HavokPhysics.wasm', import.meta.resolve('@babylonjs/havok')));
export const havok = await initHavok({ wasmBinary });

export const TICK = 1 / 60;
const CENTRE = [0, 0, 0];

function copyIn(array) {
  const address = havok._malloc(array.byteLength);
  havok.HEAPU8.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address);
  return address;
}

const SHAPES = {
  sphere: ({ radius }) => havok.HP_Shape_CreateSphere(CENTRE, radius),
  capsule: ({ radius, halfHeight }) => havok.HP_Shape_CreateCapsule([0, halfHeight, 0], [0, -halfHeight, 0], radius),
  box: ({ halfExtents: { x, y, z } }) => havok.HP_Shape_CreateBox(CENTRE, [0, 0, 0, 1], [x * 2, y * 2, z * 2]),
  cylinder: ({ radius, halfHeight }) => havok.HP_Shape_CreateCylinder([0, halfHeight, 0], [0, -halfHeight, 0], radius),
  hull: ({ positions }) => havok.HP_Shape_CreateConvexHull(copyIn(positions), positions.length / 3),
  mesh: ({ positions, indices }) =>
    havok.HP_Shape_CreateMesh(copyIn(positions), positions.length / 3, copyIn(indices), indices.length / 3),
};

export const makeShape = (shape) => SHAPES[shape.type](shape)[1];

export const setPose = (body, { position, rotation }) =>
  havok.HP_Body_SetQTransform(body, [Object.values(position), Object.values(rotation)]);

export function addBody(world, shape, pose, motion = havok.MotionType.STATIC) {
  const [, body] = havok.HP_Body_Create();
  havok.HP_Body_SetMotionType(body, motion);
  havok.HP_Body_SetShape(body, shape);
  setPose(body, pose);
  if (havok.HP_World_AddBody(world, body, false) !== havok.Result.RESULT_OK) throw new Error('Havok refused a body.');
  return body;
}

/** Neighbours in the list that have one shape share it. */
export function addBodies(world, colliders, motion) {
  let shape;
  return colliders.map((collider, index) => {
    if (collider.shape !== colliders[index - 1]?.shape) shape = makeShape(collider.shape);
    return addBody(world, shape, collider, motion);
  });
}
