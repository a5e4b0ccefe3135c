// Runs in the page: rooms of one flat colour each, joined by doors that are flush on their walls.
import { World } from 'portalcast';
import { DebugView, PortalRenderer } from 'portalcast/three';
import * as THREE from 'three';

const SIZE = 96;
const COLORS = { street: 0xff0000, hall: 0x00ff00, vault: 0x0000ff, closed: 0xffff00, sky: 0xff00ff, post: 0x00ffff };
const turn = (radians) => new THREE.Quaternion().setFromAxisAngle(new THREE.Vector3(0, 1, 0), radians);
const paint = (name) => new THREE.MeshBasicMaterial({ color: COLORS[name], side: THREE.DoubleSide });

function block(scene, material, size, position) {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(...size), material);
  mesh.position.set(...position);
  mesh.castShadow = mesh.receiveShadow = true;
  scene.add(mesh);
  return mesh;
}

/** The street ends in a wall at z = 0. Through it, the hall and the vault run along +x from a wall at x = 100. */
function build({ rendererOptions, ...options } = {}) {
  const world = new World();
  const scenes = {};
  for (const id of ['street', 'hall', 'vault']) {
    world.createScope(id);
    scenes[id] = Object.assign(new THREE.Scene(), { background: new THREE.Color(COLORS.sky) });
    block(scenes[id], paint(id), [20, 6, 20], id === 'street' ? [0, 1.8, -10] : [110, 1.8, 0]);
    // What stands behind a door is never seen through it.
    block(scenes[id], paint('post'), [1, 1, 1], id === 'street' ? [0, 0, 1] : [99, 0, 0]);
  }
  const door = world.createPortal({ near: { scope: world.scope('street') }, halfWidth: 1, halfHeight: 1.2 });
  const far = (id) => ({ scope: world.scope(id), position: { x: 100, y: 0, z: 0 }, rotation: turn(Math.PI / 2) });
  door.createLink({ party: 'red', far: far('hall') }).open();
  door.createLink({ party: 'blue', far: far('vault') }).open();
  door.createLink({ party: 'late', far: far('vault') });

  const renderer = new THREE.WebGLRenderer({ antialias: true, ...rendererOptions });
  renderer.setSize(SIZE, SIZE);
  const portals = new PortalRenderer(renderer, { sceneOf: ({ id }) => scenes[id], ...options });
  portals.closedMaterial.color.set(COLORS.closed);
  const camera = new THREE.PerspectiveCamera(70, 1, 0.1, 200);
  const pixels = () => {
    const gl = renderer.getContext();
    const read = new Uint8Array(4 * SIZE * SIZE);
    gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, read);
    return read;
  };
  const look = (scope, position, yaw, view, pitch = 0) => {
    camera.position.set(...position);
    camera.rotation.set(pitch, Math.PI + yaw, 0, 'YXZ');
    portals.render(world.scope(scope), camera, view);
    return pixels();
  };
  return { world, scenes, door, renderer, portals, camera, look, pixels };
}

function nameAt(pixels, x, y) {
  const [r, g, b] = pixels.subarray(4 * (y * SIZE + x));
  return Object.keys(COLORS).find((name) => COLORS[name] === ((r << 16) | (g << 8) | b)) ?? 'blend';
}
const centreAndSide = (pixels) => [nameAt(pixels, SIZE / 2, SIZE / 2), nameAt(pixels, 2, SIZE / 2)];

export function sights() {
  const { world, scenes, door, renderer, look } = build();
  const fromStreet = (party) => centreAndSide(look('street', [0, 0, -4], 0, { party }));
  const seen = Object.fromEntries(['red', 'blue', 'late', 'stranger'].map((party) => [party, fromStreet(party)]));
  seen.back = centreAndSide(look('hall', [104, 0, 0], -Math.PI / 2, { party: 'stranger' }));
  seen.fromBehind = centreAndSide(look('street', [0.8, 0, 0.15], Math.PI, { party: 'red' }));
  scenes.street.fog = new THREE.Fog(COLORS.sky, 0, 2);
  seen.inFog = fromStreet('red');
  scenes.street.fog = null;
  renderer.setDrawingBufferSize(SIZE / 1.5, SIZE / 1.5, 1.5);
  seen.finePixels = fromStreet('red');
  delete scenes.hall;
  seen.noScene = fromStreet('red');
  door.linkFor('blue').close();
  seen.shut = fromStreet('blue');
  door.linkFor('late').open();
  seen.opened = fromStreet('late');
  world.scope('vault').destroy();
  seen.destroyed = fromStreet('late');
  return { ...seen, leftInScene: scenes.street.children.length };
}

/** Walks through the door, and counts in each frame the pixels that are not of the room that their ray ends in. */
export function walk(yaw, pitch, rendererOptions) {
  const { camera, look } = build({ rendererOptions });
  const steps = [0.5, 0.15, 0.11, 0.1, 0.09, 0.05, 0.01, 0.003, 0.001, 1e-5];
  const ray = new THREE.Vector3();
  return [...steps.map((z) => -z), 0, ...steps.reverse()].map((z) => {
    const pixels = look('street', [0.3, 0, z], yaw, { party: 'red', anchor: { x: 0.3, y: 0, z: -1 } }, pitch);
    const [here, there] = z > 0 ? ['hall', 'street'] : ['street', 'hall'];
    const expected = (x, y) => {
      ray
        .set((2 * x + 1) / SIZE - 1, (2 * y + 1) / SIZE - 1, 0.5)
        .unproject(camera)
        .sub(camera.position);
      const along = -z / ray.z;
      const passes = ray.z > 0 === z <= 0 && Math.abs(0.3 + along * ray.x) < 1 && Math.abs(along * ray.y) < 1.2;
      return passes ? there : here;
    };
    let wrong = 0;
    for (let y = 0; y < SIZE; y++) {
      for (let x = 0; x < SIZE; x++) {
        const room = expected(x, y);
        if (nameAt(pixels, x, y) === room) continue;
        // On the rim two rooms blend, but neither has any blue, which the sky and the posts do. Where
        // the sill leaves the screen there is no pixel further in to read, so the lowest row may have a trace.
        const isRim = [-1, 1].some((i) => [-1, 1].some((j) => expected(x + i, y + j) !== room));
        if (!isRim || (Math.abs(z) > 0.004 && y > 0 && pixels[4 * (y * SIZE + x) + 2] > 0)) wrong++;
      }
    }
    return { z, wrong };
  });
}

/** A door that leads back to the other end of its own room, seen with each depth. */
export function corridor() {
  const { world, door, portals, look } = build();
  door.createLink({ party: 'loop', far: { scope: world.scope('street'), position: { x: 0, y: 0, z: -4 } } }).open();
  const see = (maxDepth, maxViews) => {
    Object.assign(portals, { maxDepth, maxViews });
    const pixels = look('street', [0, 0, -2], 0, { party: 'loop' });
    const row = Array.from({ length: SIZE }, (_, x) => nameAt(pixels, x, SIZE / 2));
    return { views: portals.viewCount, closedWidth: row.lastIndexOf('closed') - row.indexOf('closed') + 1 };
  };
  return [see(0, 9), see(1, 9), see(3, 9), see(3, 1)];
}

/** The greatest difference between a lit, foggy hall seen through the door and the same view drawn directly. */
export function likeness(setting) {
  const rendererOptions = setting === 'output buffer' ? { outputBufferType: THREE.HalfFloatType } : {};
  const { world, scenes, renderer, portals, pixels } = build({ rendererOptions });
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  renderer.shadowMap.enabled = true;
  const hall = scenes.hall.clear();
  hall.background.set(0x335577);
  hall.fog = new THREE.Fog(0x886644, 2, 30);
  block(hall, new THREE.MeshStandardMaterial({ color: 0xcccccc }), [20, 1, 20], [110.1, -1.7, 0]);
  block(hall, new THREE.MeshStandardMaterial({ color: 0xff8844 }), [1, 1, 1], [104, -0.4, 0]).rotation.set(0.3, 0.5, 0);
  const sun = Object.assign(new THREE.DirectionalLight(0xffffff, 4), { castShadow: true });
  sun.position.set(106, 5, 1);
  sun.target.position.set(104, 0, 0);
  hall.add(sun, sun.target, new THREE.AmbientLight(0x8899ff, 1));
  scenes.street.add(new THREE.AmbientLight(0xff0000, 9));

  const target = setting === 'render target' ? new THREE.WebGLRenderTarget(SIZE, SIZE, { samples: 4 }) : null;
  renderer.setRenderTarget(target);
  if (setting === 'viewport') {
    renderer.setViewport(10, 6, 80, 80);
    renderer.setScissor(10, 6, 80, 80);
    renderer.setScissorTest(true);
  }
  const read = () => {
    const into = new Uint8Array(4 * SIZE * SIZE);
    if (target) renderer.readRenderTargetPixels(target, 0, 0, SIZE, SIZE, into);
    return target ? into : pixels();
  };
  const camera =
    setting === 'orthographic' ? new THREE.OrthographicCamera(-0.9, 0.9, 0.9, -0.9) : new THREE.PerspectiveCamera(60);
  camera.position.set(0, 0, -1);
  camera.rotation.y = Math.PI;
  portals.render(world.scope('street'), camera, { party: 'red' });
  const through = read();
  camera.position.set(99.002, 0, 0);
  camera.rotation.y = -Math.PI / 2;
  renderer.render(hall, camera);
  const direct = read();
  const difference = through.reduce((most, value, i) => Math.max(most, Math.abs(value - direct[i])), 0);
  return { difference, shades: new Set(new Uint32Array(direct.buffer)).size };
}

/** How many pixels of a frame change when one of the renderer's flags for clearing is off, and that flag after it. */
export function withoutClearing(flag) {
  const [usual, frame] = [true, false].map((setting) => {
    const { scenes, renderer, look } = build({ rendererOptions: { stencil: true } });
    renderer[flag] = setting;
    // The street is open to the sky, and each scene's post marks the stencil so that it is drawn only once.
    for (const scene of [scenes.street, scenes.hall]) scene.clear().background = null;
    const once = { stencilWrite: true, stencilFunc: THREE.EqualStencilFunc, stencilZPass: THREE.IncrementStencilOp };
    block(scenes.street, Object.assign(paint('post'), once), [0.5, 0.5, 0.5], [0.5, 0, -1]);
    block(scenes.hall, Object.assign(paint('hall'), once), [1, 2, 2], [102, 0, 0]);
    look('street', [0.5, 0, -2], 0, { party: 'red' });
    const pixels = new Uint32Array(look('street', [0, 0, -4], 0, { party: 'red' }).buffer);
    return { pixels, setting: renderer[flag] };
  });
  return { changed: frame.pixels.filter((color, i) => color !== usual.pixels[i]).length, setting: frame.setting };
}

/** How many pixels of a debug view change when all in it is moved far out, with a stray left behind. */
export function farOut(distance) {
  const { world, renderer, pixels } = build();
  const [home, away] = [0, distance].map((offset) => {
    const at = (x, y, z) => ({ x: x + offset, y: y - offset, z: z + offset });
    const scope = world.createScope(`at ${offset}`);
    const debug = new DebugView({ solid: true });
    const scene = new THREE.Scene().add(debug.objectOf(scope), new THREE.AmbientLight());
    const entities = Array.from({ length: 7 }, () => scope.createEntity({ position: { x: 0, y: 0, z: 500 } }));
    for (const entity of entities) entity.addCollider({ shape: { type: 'sphere', radius: 0.3 } });
    debug.update();
    for (let i = 1; i < entities.length; i++) entities[i].teleport(at(0.7 * i - 2.4, 0.13 * i, 0));
    world.createPortal({ near: { scope, position: at(0.3, -1.3, 0) }, halfWidth: 0.7, halfHeight: 0.6 });
    const legs = [{ scope: scope.id, from: at(-2.2, 1.4, 0), to: at(1.7, 2.3, 0) }];
    debug.addCast({ legs, flags: 0, contact: { point: legs[0].to, normal: { x: 0, y: 1, z: 0 } } });
    debug.update();
    const camera = new THREE.PerspectiveCamera(70, 1, 0.1, 100);
    camera.position.copy(at(0.1, 0.2, 4.3));
    renderer.render(scene, camera);
    return new Uint32Array(pixels().buffer);
  });
  const drawn = home.filter((color) => color !== home[0]).length;
  return { drawn, changed: home.filter((color, i) => color !== away[i]).length };
}

/** What is thrown for each wrong argument. */
export function refusals() {
  const { world, scenes, portals, camera } = build();
  const street = world.scope('street');
  const calls = [
    () => portals.render(null, camera),
    () => portals.render(scenes.street, camera),
    () => portals.render(street),
    () => portals.render(street, new THREE.Camera()),
    () => portals.render(street, camera, null),
    () => new DebugView().objectOf(scenes.street),
  ];
  return calls.map((call) => {
    try {
      return call();
    } catch (error) {
      return `${error}`;
    }
  });
}

/** How many separate things a row of pixels shows, as balls come and go between frames. */
export function debugFrames(solid) {
  const { world, renderer, pixels } = build();
  const scope = world.createScope('shelf');
  const debug = new DebugView({ solid });
  const scene = new THREE.Scene().add(debug.objectOf(scope), new THREE.AmbientLight());
  const camera = new THREE.OrthographicCamera(-1, 9, 5, -5, -5, 5);
  const count = () => {
    debug.update();
    renderer.render(scene, camera);
    const row = pixels().subarray(4 * SIZE * (SIZE / 2), 4 * SIZE * (SIZE / 2 + 1));
    return row.filter((red, at) => at % 4 === 0 && red > 0 && row[at - 4] === 0).length;
  };
  const counts = [0, 2, 4, 6, 8].map((x) => {
    scope
      .createEntity({ name: `${x}`, position: { x, y: 0, z: 0 } })
      .addCollider({ shape: { type: 'sphere', radius: 0.5 } });
    return count();
  });
  scope.find('2').destroy();
  counts.push(count());
  scope.find('8').moveTo({ x: 8, y: 3, z: 0 });
  counts.push(count());
  debug.dispose();
  return [...counts, count()];
}
