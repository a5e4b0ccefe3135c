// Throw crates through a door that is flush on a wall, into a hall that is not behind it.
import RAPIER from '@dimforge/rapier3d-compat';
import { type Entity, type Scope, World } from 'portalcast';
import { RapierPhysics } from 'portalcast/rapier';
import { copyPose, createColliders, PortalRenderer } from 'portalcast/three';
import * as THREE from 'three';

await RAPIER.init();
const world = new World();
const physics = new RapierPhysics(world, RAPIER);
const scenes = new Map<Scope, THREE.Scene>();

function createBox(color: string, size: THREE.Vector3Tuple, position: THREE.Vector3Tuple = [0, 0, 0]) {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(...size), new THREE.MeshStandardMaterial({ color }));
  mesh.position.set(...position);
  return mesh;
}

/** A scene to draw, and a scope with a collider for each of its meshes. Rapier gets those by itself. */
function createRoom(id: string, sky: string, meshes: THREE.Mesh[]): Scope {
  const scene = new THREE.Scene().add(...meshes, new THREE.HemisphereLight('white', 'gray', 2));
  const sun = new THREE.DirectionalLight('white', 1.5);
  sun.position.set(-2, 4, -3);
  scene.add(sun).background = new THREE.Color(sky);
  const scope = world.createScope(id);
  createColliders(scope, scene, { shape: 'hull' });
  scenes.set(scope, scene);
  return scope;
}

const street = createRoom('street', 'lightskyblue', [
  createBox('darkseagreen', [60, 1, 60], [0, -0.5, 0]),
  createBox('wheat', [7, 3.5, 0.5], [0, 1.75, 0.25]),
]);
const hall = createRoom('hall', 'midnightblue', [
  createBox('slateblue', [60, 1, 60], [0, -0.5, 0]),
  ...[5, 9, 13].flatMap((x) => [-2, 2].map((z) => createBox('lavender', [0.6, 6, 0.6], [x, 3, z]))),
]);

const position = new THREE.Vector3(0, 1.25, 0);
const rotation = new THREE.Quaternion().setFromAxisAngle(THREE.Object3D.DEFAULT_UP, Math.PI / 2);
world
  .createPortal({ near: { scope: street, position }, halfWidth: 1.2, halfHeight: 1.25 })
  .createLink({ far: { scope: hall, position, rotation } })
  .open();

const renderer = new THREE.WebGLRenderer({ antialias: true });
const portals = new PortalRenderer(renderer, { sceneOf: (scope) => scenes.get(scope) });
const camera = new THREE.PerspectiveCamera(55);
camera.position.set(0.8, 1.7, -5);
camera.lookAt(position);
document.body.append(renderer.domElement);

function resize() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

const crates: { entity: Entity; mesh: THREE.Mesh }[] = [];
const crateMesh = createBox('chocolate', [0.5, 0.5, 0.5]);

addEventListener('click', ({ clientX, clientY }) => {
  const pointer = new THREE.Vector3((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight, 0);
  const velocity = pointer.unproject(camera).sub(camera.position).setLength(10);
  velocity.y += 2.5;
  const entity = street.createEntity({ body: 'rigid', position: camera.position });
  entity.addCollider({ shape: { type: 'box', halfExtents: { x: 0.25, y: 0.25, z: 0.25 } } });
  physics.body(entity).setVelocity(velocity);
  physics.body(entity).setAngularVelocity({ x: 3, y: 1, z: 0 });
  crates.push({ entity, mesh: crateMesh.clone() });
});

const counter = document.querySelector('output') as HTMLOutputElement;
world.on('crossed', () => {
  counter.value = String(crates.filter(({ entity }) => entity.scope === hall).length);
});

let simulated = 0;
renderer.setAnimationLoop((now) => {
  // Whole ticks, whatever the frame rate, and no catching up after a pause.
  for (simulated = Math.max(simulated, now - 250); simulated < now; simulated += 1000 / world.tickRate) {
    physics.step();
    world.step();
  }
  for (const { entity, mesh } of crates) {
    const scene = scenes.get(entity.scope);
    if (mesh.parent !== scene) scene?.add(mesh);
    copyPose(entity, mesh);
  }
  portals.render(street, camera);
});
