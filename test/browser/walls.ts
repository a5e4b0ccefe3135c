// Runs in the page: a door that is flush on a wall 200 m wide, seen from all around.
import { World } from 'portalcast';
import { PortalRenderer } from 'portalcast/three';
import * as THREE from 'three';
import { Random } from '../support/random.js';

const SIZE = 256;

/** The views in which the wall hides some of the door, or the door some of a sign that hangs 3 cm before it. */
export function wrongViews(rendererOptions, isOpen) {
  const world = new World();
  const [near, far] = ['street', 'hall'].map((id) => ({ scope: world.createScope(id) }));
  const link = world.createPortal({ near, halfWidth: 1, halfHeight: 1.2 }).createLink({ far });
  if (isOpen) link.open();
  const panel = (color, width, height) =>
    new THREE.Mesh(new THREE.PlaneGeometry(width, height).rotateY(Math.PI), new THREE.MeshBasicMaterial({ color }));
  const [wall, sign] = [panel(0xff0000, 200, 6), panel(0x0000ff, 0.5, 0.5)];
  sign.position.z = -0.03;
  const scenes = { street: new THREE.Scene().add(wall, sign), hall: new THREE.Scene() };
  const renderer = new THREE.WebGLRenderer(rendererOptions);
  renderer.setSize(SIZE, SIZE);
  const portals = new PortalRenderer(renderer, { sceneOf: ({ id }) => scenes[id] });
  scenes.hall.background = portals.closedMaterial.color.set(0x00ff00);
  const camera = new THREE.PerspectiveCamera(70, 1, 0.1, 500);
  const count = (channel) => {
    const [gl, read] = [renderer.getContext(), new Uint8Array(4 * SIZE * SIZE)];
    gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, read);
    return read.reduce((sum, value, at) => sum + Number(at % 4 === channel && value === 255), 0);
  };
  const [GREEN, BLUE] = [1, 2];

  const random = new Random('walls');
  return Array.from({ length: 40 }, () => {
    const [distance, angle] = [random.between(0.5, 4), random.between(-1.3, 1.3)];
    camera.position.set(distance * Math.sin(angle), 0.3, -distance * Math.cos(angle));
    camera.lookAt(random.between(-0.3, 0.3), 0, 0);
    wall.visible = false;
    renderer.render(scenes.street, camera);
    const wholeSign = count(BLUE);
    portals.render(near.scope, camera);
    const [wholeDoor, signHidden] = [count(GREEN), wholeSign - count(BLUE)];
    wall.visible = true;
    portals.render(near.scope, camera);
    return { distance, angle, doorHidden: wholeDoor - count(GREEN), signHidden };
  }).filter(({ doorHidden, signHidden }) => doorHidden > 0 || signHidden > 0);
}
