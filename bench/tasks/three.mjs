// Timing portalcast/three.
import { Bone, Group, Mesh } from 'three';
import { importPublic, makeWorld } from '../engines/portalcast/library.mjs';
import { queriesIn } from '../engines/portalcast/queries.mjs';
import { effort } from '../harness/effort.mjs';
import { timeAfterEach } from '../harness/timing.mjs';
import { makeProbes, QUERIES } from '../scenes/probes.mjs';
import { list } from '../scenes/random.mjs';
import { instances } from '../scenes/varied.mjs';
import { firstAnswerTasks } from './first-answer.mjs';

const { BoneHitboxes, createColliders, shapeGeometry } = await importPublic('portalcast/three');

/** Meshes that share three geometries, through the adapter or `byHand`. Every build gets new shapes. */
export function colliderTasks(count) {
  const scene = instances(count);
  const rays = makeProbes(scene, QUERIES.raycast, 1000);
  const shapes = [...new Set(scene.colliders.map(({ shape }) => shape))];
  const remade = (remake) => new Map(shapes.map((shape) => [shape, remake(shape)]));
  const ready = ({ world, scope }) => ({ raycast: queriesIn(world, scope).ray() });

  const byHand = () => {
    const copies = remade((shape) => ({ ...shape }));
    return ready(makeWorld({ colliders: scene.colliders.map((made) => ({ ...made, shape: copies.get(made.shape) })) }));
  };
  const makeModel = () => {
    const geometries = remade((shape) => shapeGeometry({ ...shape }));
    const meshes = scene.colliders.map(({ shape, position, rotation }) => {
      const mesh = new Mesh(geometries.get(shape));
      mesh.position.copy(position);
      mesh.quaternion.copy(rotation);
      return mesh;
    });
    return new Group().add(...meshes);
  };
  let model = makeModel();
  const adapted = () => {
    const made = makeWorld();
    createColliders(made.scope, model);
    const dispose = () => {
      model = makeModel();
    };
    return { ...ready(made), dispose };
  };
  return { adapted: firstAnswerTasks(adapted, rays).time, byHand: firstAnswerTasks(byHand, rays).time };
}

/** Figures of five limbs with three bones each, and a hitbox on every bone. The time is for one figure. */
export function hitboxTasks(count) {
  const { world, scope } = makeWorld();
  const shape = { type: 'capsule', radius: 0.08, halfHeight: 0.12 };
  const allBones = [];
  const figures = list(count, (index) => {
    const model = new Group();
    const bones = list(15, () => new Bone().translateY(0.3));
    bones.forEach((bone, at) => void (at % 3 === 0 ? model : bones[at - 1]).add(bone));
    allBones.push(...bones);
    const entity = scope.createEntity({ body: 'character', position: { x: 3 * index, y: 0, z: 0 } });
    return new BoneHitboxes(
      entity,
      model,
      bones.map((bone) => ({ bone, shape })),
    );
  });
  const animate = () => {
    world.step();
    allBones.forEach((bone, index) => void bone.rotation.set(Math.sin(index + world.tick / 10), index, 0));
  };
  const updateAll = () => {
    for (let index = 0; index < count; index++) figures[index].update();
  };
  return { time: () => timeAfterEach(animate, updateAll, count, effort(1000, 2)) };
}
