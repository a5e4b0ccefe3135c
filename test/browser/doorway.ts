// Runs in the page: a door to a hall, and for comparison one scene in which the hall lies behind a real hole.
import { World } from 'portalcast';
import { PortalRenderer } from 'portalcast/three';
import * as THREE from 'three';

const SIZE = 96;

function block(scenes, color, size, position) {
  for (const scene of scenes) {
    const mesh = new THREE.Mesh(new THREE.BoxGeometry(...size), new THREE.MeshBasicMaterial({ color }));
    mesh.position.set(...position);
    scene.add(mesh);
  }
}

function build(renderer) {
  const world = new World();
  const [near, far] = ['street', 'hall'].map((id) => ({ scope: world.createScope(id) }));
  world.createPortal({ near, halfWidth: 1, halfHeight: 1.2 }).createLink({ far }).open();
  const background = new THREE.Color(0x006600);
  const [street, hall, real] = [0, 1, 2].map(() => Object.assign(new THREE.Scene(), { background }));
  block([street], 0xff0000, [12, 12, 0], [0, 0, 0]);
  for (const side of [-1, 1]) {
    block([real], 0xff0000, [5, 12, 0], [3.5 * side, 0, 0]);
    block([real], 0xff0000, [12, 4.8, 0], [0, 3.6 * side, 0]);
  }
  block([hall, real], 0xffff00, [1, 1, 1], [0, 0, 5]);
  block([hall, real], 0x00ffff, [1, 1, 1], [-1.5, 0.5, 3]);
  renderer.setSize(SIZE, SIZE);
  const camera = new THREE.PerspectiveCamera(70, 1, 0.1, 100);
  camera.position.set(0.3, 0.2, -3);
  camera.lookAt(0, 0, 0);
  const scenes = { street, hall };
  const portals = new PortalRenderer(renderer, { sceneOf: ({ id }) => scenes[id] });
  return { world, scenes, street, hall, real, renderer, portals, camera, target: null, prepare() {} };
}

/** Puts the camera in a scaled group, some way before the door. */
function mount({ camera }, scale, distance) {
  const rig = new THREE.Group().add(camera);
  rig.scale.set(...scale);
  rig.position.set(0.1, 0, -distance);
  rig.rotation.y = Math.PI + 0.3;
  camera.position.set(0, 0, 0);
  camera.rotation.set(-0.4, 0, 0);
}

/** Looks along +z and `aside` with an orthographic camera, all of whose near plane is within the rim. */
function flatten(it, distance, aside, near) {
  it.camera = new THREE.OrthographicCamera(-0.6, 0.6, 0.6, -0.6, near, 100);
  it.camera.position.z = -distance;
  it.camera.lookAt(aside, 0, 1);
  block([it.street], 0xff00ff, [200, 200, 1], [0, 0, 3]);
}

/** Has each frame drawn in a part of the canvas or the target. */
function confine(it, viewport, scissor) {
  it.prepare = () => {
    if (viewport) it.renderer.setViewport(...viewport);
    it.renderer.setScissor(...scissor);
    it.renderer.setScissorTest(true);
  };
}

/** Adds a second door in the hall, with a post beyond it. */
function nest({ world, scenes, hall, real }) {
  const [near, far] = [world.scope('hall'), world.createScope('vault')].map((scope) => ({
    scope,
    position: { x: 0, y: 0, z: 1 },
  }));
  world.createPortal({ near, halfWidth: 5, halfHeight: 5 }).createLink({ far }).open();
  scenes.vault = hall.clone();
  block([scenes.vault, real], 0x0000ff, [0.5, 2, 0.5], [0.5, 0, 2]);
}

/** The options of the cases that need a renderer of their own kind. */
const RENDERERS = {
  'canvas without alpha'() {
    const canvas = document.createElement('canvas');
    return { canvas, context: canvas.getContext('webgl2', { alpha: false }) };
  },
  'viewport with an output buffer': () => ({ outputBufferType: THREE.HalfFloatType }),
};

/** Each changes the set-up. `prepare` is called before each of the two frames. */
const CASES = {
  'small rig': (it) => mount(it, [0.01, 0.01, 0.01], 0.07),
  'squashed rig': (it) => mount(it, [1, 0.5, 1], 1),
  'large rig'(it) {
    mount(it, [10, 10, 10], 0.27);
    block([it.street, it.real], 0xffffff, [0.03, 1, 0.02], [0.05, 0, -0.15]);
  },
  'orthographic, head on': (it) => flatten(it, 0.05, 0, 0.1),
  'orthographic, aslant': (it) => flatten(it, 0.2, 0.5, 0.1),
  'orthographic, from behind its position': (it) => flatten(it, -0.5, 0.3, -0.5),
  'orthographic, past the face'(it) {
    flatten(it, -0.5, 0, 0.1);
    it.real = it.street;
  },
  scissor: (it) => confine(it, null, [48, 0, 48, 50]),
  'scissor beside the face': (it) => confine(it, null, [0, 0, 10, 96]),
  'scissor in fine pixels'(it) {
    it.renderer.setDrawingBufferSize(SIZE / 1.5, SIZE / 1.5, 1.5);
    confine(it, null, [31, 0, 21, 33]);
  },
  'viewport set after the target'(it) {
    it.target = new THREE.WebGLRenderTarget(SIZE, SIZE);
    confine(it, [30, 20, 60, 60], [30, 20, 35, 60]);
  },
  "target's own viewport, two faces deep"(it) {
    nest(it);
    it.target = Object.assign(new THREE.WebGLRenderTarget(SIZE, SIZE), { scissorTest: true });
    it.target.scissor.copy(it.target.viewport.set(30, 20, 60, 60));
  },
  'viewport with an output buffer'(it) {
    it.renderer.toneMapping = THREE.LinearToneMapping;
    confine(it, [48, 0, 48, 48], [48, 0, 48, 48]);
  },
  'canvas without alpha'() {},
  'dark sRGB target, after a linear one'(it) {
    it.hall.background.set(0x060606);
    it.renderer.setRenderTarget(new THREE.WebGLRenderTarget(SIZE, SIZE));
    it.portals.render(it.world.scope('street'), it.camera);
    it.target = new THREE.WebGLRenderTarget(SIZE, SIZE, { colorSpace: THREE.SRGBColorSpace });
  },
  override({ street, hall, real }) {
    for (const scene of [street, hall, real]) scene.overrideMaterial = new THREE.MeshNormalMaterial();
  },
  'override, cut by the near plane'(it) {
    CASES.override(it);
    mount(it, [1, 1, 1], 0.07);
  },
  clipped({ renderer, street, hall, real }) {
    // Only the near side is cut, so what is left of the opening stands out against the sky.
    const ceiling = [new THREE.Plane(new THREE.Vector3(0, -1, 0), -0.02)];
    street.onBeforeRender = real.onBeforeRender = () => (renderer.clippingPlanes = ceiling);
    hall.onBeforeRender = () => (renderer.clippingPlanes = []);
    hall.clear().background = new THREE.Color(0x0000ff);
    real.children.splice(4);
    block([real], 0x0000ff, [2, 2.4, 0], [0, 0, 0]);
  },
  'clipped, and cut by the near plane'(it) {
    CASES.clipped(it);
    mount(it, [1, 1, 1], 0.07);
    // The panel that stands for the opening must not be cut.
    const { onBeforeRender } = it.real;
    it.real.onBeforeRender = () => {
      onBeforeRender();
      it.camera.near = 0.01;
      it.camera.updateProjectionMatrix();
    };
  },
};

/** How many pixels differ between the two. Those next to an edge are let off, since the rim reads from further in. */
export function differing(name) {
  const it = build(new THREE.WebGLRenderer(RENDERERS[name]?.()));
  CASES[name](it);
  const { world, renderer, portals, camera, target } = it;
  const frame = (draw) => {
    renderer.setRenderTarget(target);
    renderer.setScissorTest(false);
    renderer.setClearColor(0xffffff);
    renderer.clear();
    renderer.setRenderTarget(target);
    it.prepare();
    // What the first frame leaves set shows in the second.
    draw();
    draw();
    const read = new Uint8Array(4 * SIZE * SIZE);
    const gl = renderer.getContext();
    if (target) renderer.readRenderTargetPixels(target, 0, 0, SIZE, SIZE, read);
    else gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, read);
    return read;
  };
  const through = frame(() => portals.render(world.scope('street'), camera));
  const direct = frame(() => renderer.render(it.real, camera));
  const isAlike = (a, b) => [0, 1, 2, 3].every((i) => Math.abs(through[4 * a + i] - direct[4 * b + i]) <= 2);
  const around = [0, 1, -1].flatMap((x) => [0, SIZE, -SIZE].map((y) => x + y));
  let count = 0;
  for (let at = 0; at < SIZE * SIZE; at++) if (!around.some((step) => isAlike(at, at + step))) count++;
  return count;
}
