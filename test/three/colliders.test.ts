import { createHit, createTrigger, World } from 'portalcast';
import { colliderMatrix, copyPose, createColliders, geometryShape, shapeGeometry, sourceOf } from 'portalcast/three';
import * as THREE from 'three';
import { describe, expect, it } from 'vitest';
import { range, vec } from '../support/math.js';
import { Random, seeds } from '../support/random.js';

const twoSided = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
const newScope = (dimensions = 3) => new World().createScope('main', { dimensions });
const collidersOf = (scope) => scope.entities.flatMap((entity) => entity.colliders);

function cast(scope, origin, direction) {
  const hit = createHit();
  return scope.world.queries.raycast(null, scope, origin, direction, 1000, hit) ? hit : null;
}

function scatter(object, random) {
  object.position.copy(random.point(3));
  object.quaternion.copy(random.rotation());
  if (random.chance(0.7)) object.scale.fromArray(range(3).map(() => random.between(0.5, 2) * random.pick([1, -1])));
  object.updateMatrix();
  return object;
}

function oddGeometries() {
  const quantised = new THREE.IcosahedronGeometry(0.9);
  const corners = quantised.attributes.position.array;
  const padded = Int16Array.from(
    range((corners.length / 3) * 5),
    (i) => 32767 * (corners[3 * Math.floor(i / 5) + (i % 5) - 1] ?? 0),
  );
  quantised.setAttribute(
    'position',
    new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(padded, 5), 3, 1, true),
  );
  const part = new THREE.SphereGeometry(1, 8, 6);
  part.setDrawRange(30, 90);
  const loosePart = new THREE.BoxGeometry().toNonIndexed();
  loosePart.setDrawRange(6, 18);
  return [new THREE.BoxGeometry(), quantised, part, loosePart];
}

describe('createColliders', () => {
  it.each(seeds(6))("agrees with three.js's own rays on a tree of odd meshes (seed %i)", (seed) => {
    const random = new Random('tree', seed);
    const geometries = oddGeometries();
    const objects = [scatter(new THREE.Group(), random)];
    for (const index of range(12)) {
      const geometry = geometries[index % 4];
      const mesh = index % 3 ? new THREE.Mesh(geometry, twoSided) : new THREE.InstancedMesh(geometry, twoSided, 3);
      if (mesh.isInstancedMesh)
        for (const i of range(3)) mesh.setMatrixAt(i, scatter(new THREE.Group(), random).matrix);
      random.pick(objects.slice(0, 4)).add(scatter(mesh, random));
      objects.push(mesh);
      // Its rays skip what lies outside these, which it makes too small under shear.
      mesh.boundingSphere = geometry.boundingSphere = new THREE.Sphere(undefined, 1000);
    }
    const scope = newScope();
    createColliders(scope, objects[0]);
    let hits = 0;
    for (const _ of range(300)) {
      const origin = new THREE.Vector3().copy(random.point(20));
      const aim = random.pick(objects).getWorldPosition(new THREE.Vector3()).add(random.point(1));
      const direction = aim.sub(origin).normalize();
      const [expected] = new THREE.Raycaster(origin, direction).intersectObject(objects[0]);
      const hit = cast(scope, origin, direction);
      expect(hit?.distance).toEqual(expected && expect.closeTo(expected.distance, 3));
      if (!hit) continue;
      hits++;
      expect(sourceOf(hit.collider).mesh).toBe(expected.object);
      expect(sourceOf(hit.collider).instanceId).toBe(expected.instanceId ?? -1);
    }
    expect(hits).toBeGreaterThan(100);
  });

  it('stores a geometry once, however it is turned, scaled or mirrored, until it changes', () => {
    const random = new Random('shared');
    const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), twoSided, 50);
    for (const i of range(50)) mesh.setMatrixAt(i, scatter(new THREE.Group(), random).matrix);
    mesh.setMatrixAt(7, new THREE.Matrix4().makeScale(0, 0, 0));
    const { colliders } = createColliders(newScope(), mesh);
    expect(colliders).toHaveLength(49);
    expect(colliders.every(({ shape }) => shape === geometryShape(mesh.geometry))).toBe(true);
    mesh.geometry.scale(4, 4, 4);
    expect(Math.max(...geometryShape(mesh.geometry).positions)).toBe(2);
  });

  it('reads the live instances of a batched mesh, each with its own geometry', () => {
    const batch = new THREE.BatchedMesh(4, 100, 100);
    const [small, large] = [1, 4].map((size) => batch.addGeometry(new THREE.BoxGeometry(size, size, size)));
    for (const id of [large, small, large]) batch.addInstance(id);
    batch.setMatrixAt(2, new THREE.Matrix4().makeTranslation(10, 0, 0)).deleteInstance(0);
    const scope = newScope();
    createColliders(scope, batch, { shape: 'hull' });
    expect([0, 10].map((x) => cast(scope, vec(x, 5, 0), vec(0, -1, 0)).distance)).toEqual([4.5, 3]);
  });

  it('takes hidden, flattened and unbound skinned meshes, and leaves out coarse and unwanted ones', () => {
    const named = (name, Kind = THREE.Mesh) => Object.assign(new Kind(new THREE.BoxGeometry()), { name });
    const flat = named('flat');
    flat.scale.y = 0;
    const lod = new THREE.LOD().addLevel(named('coarse'), 9).addLevel(named('fine'), 0);
    const hidden = Object.assign(named('hidden'), { visible: false });
    const tree = new THREE.Group().add(
      hidden,
      flat,
      named('skin', THREE.SkinnedMesh),
      lod,
      named('grass'),
      new THREE.Mesh(),
    );
    const scope = newScope();
    createColliders(scope, tree, { layer: 3, shape: ({ name }) => (name === 'grass' ? null : 'mesh') });
    expect(collidersOf(scope).map(({ entity, layer }) => `${entity.name} ${layer}`)).toEqual([
      'hidden 3',
      'flat 3',
      'skin 3',
      'fine 3',
    ]);
    const zone = createColliders(scope, tree, { isTrigger: true });
    expect(zone.colliders.map(({ isTrigger }) => isTrigger)).toEqual([true, true, true, true, true]);
  });

  it.each([true, false])('takes a skinned mesh as its bones now bend it (bones below the object: %s)', (isBelow) => {
    const geometry = new THREE.BoxGeometry(2, 2, 2);
    const { position } = geometry.attributes;
    const perVertex = (make) => Array.from({ length: position.count }, (_, index) => make(position.getY(index))).flat();
    geometry.setAttribute(
      'skinIndex',
      new THREE.Uint16BufferAttribute(
        perVertex((y) => [+(y > 0), 0, 0, 0]),
        4,
      ),
    );
    geometry.setAttribute(
      'skinWeight',
      new THREE.Float32BufferAttribute(
        perVertex(() => [1, 0, 0, 0]),
        4,
      ),
    );
    const [foot, head, mesh] = [new THREE.Bone(), new THREE.Bone(), new THREE.SkinnedMesh(geometry)];
    mesh.bind(new THREE.Skeleton([foot.add(head), head]));
    const model = new THREE.Group().add(foot, mesh);
    model.position.set(10, 1, 0);
    head.position.y = 3;
    const scope = newScope();
    createColliders(scope, isBelow ? model : mesh);
    expect(cast(scope, vec(10, 9, 0), vec(0, -1, 0)).distance).toBeCloseTo(4);
    expect(cast(scope, vec(10, -9, 0), vec(0, 1, 0)).distance).toBeCloseTo(9);
  });

  it('leaves nothing behind when a mesh is refused', () => {
    const broken = new THREE.BoxGeometry();
    broken.attributes.position.setX(3, NaN);
    const scope = newScope();
    const tree = new THREE.Group().add(new THREE.Mesh(new THREE.BoxGeometry()), new THREE.Mesh(broken));
    expect(() => createColliders(scope, tree)).toThrow(/positions/);
    expect(() => createColliders(scope, { scene: tree })).toThrow(/Object3D/);
    expect(scope.entities).toEqual([]);
  });
});

describe('shapeGeometry', () => {
  const cloud = [1, 0, 0, -1, 0, 1, -1, 0, -1, 0, 2, 0, 0, -1, 0, 0, 0, 0];
  const scale = vec(-1, 2, 0.5);
  it.each([
    { shape: { type: 'sphere', radius: 1.5 } },
    { shape: { type: 'box', halfExtents: vec(1, 2, 3) } },
    { shape: { type: 'capsule', radius: 0.7, halfHeight: 2 } },
    { shape: { type: 'cylinder', radius: 0.7, halfHeight: 2 } },
    { shape: { type: 'hull', positions: cloud }, scale },
    { shape: { type: 'hull', positions: [1.4, 0, 1, -1, 0, 1.7, 0.1, 0, 0, -1, 0, -1, 1, 0, -1] } },
    { shape: { type: 'mesh', positions: cloud, indices: [0, 1, 2] }, scale },
  ])('draws a $shape.type where rays find it', (options) => {
    const random = new Random('geometry');
    const scope = newScope();
    const collider = scope.createEntity(random.pose(3)).addCollider({ ...options, ...random.pose(1) });
    const mesh = new THREE.Mesh(shapeGeometry(collider.shape), twoSided);
    const centre = new THREE.Vector3().setFromMatrixPosition(colliderMatrix(collider, mesh.matrixWorld));
    for (const _ of range(30)) {
      const direction = new THREE.Vector3().copy(random.direction());
      const origin = centre.clone().addScaledVector(direction, -10);
      const [drawn] = new THREE.Raycaster(origin, direction).intersectObject(mesh);
      expect(drawn.distance).toBeCloseTo(cast(scope, origin, direction).distance, 1);
    }
  });

  it.each([
    [{ type: 'circle', radius: 2 }, 4 * Math.PI],
    [{ type: 'rectangle', halfWidth: 1, halfHeight: 3 }, 12],
    [{ type: 'capsule', radius: 1, halfHeight: 2 }, 8 + Math.PI],
    [{ type: 'polygon', points: [vec(0, 0), vec(0, 4), vec(1, 1), vec(4, 0)] }, 4],
    [{ type: 'hull', positions: [0, 0, 0, 1, 1, 1] }, 0],
  ])('covers the area of %j', (shape, area) => {
    const { index, attributes } = shapeGeometry(shape, 2);
    const areas = range(index.count / 3).map((i) =>
      new THREE.Triangle()
        .setFromAttributeAndIndices(attributes.position, ...index.array.slice(3 * i, 3 * i + 3))
        .getArea(),
    );
    expect(Math.abs(areas.reduce((sum, part) => sum + part, 0) - area)).toBeLessThanOrEqual(0.01 * area);
  });
});

it('a character made from a group is sensed by volumes', () => {
  const scope = newScope();
  const zone = scope.createEntity();
  zone.addCollider({ shape: { type: 'sphere', radius: 3 }, isTrigger: true });
  const volume = createTrigger(zone, { kind: 'event' });
  const model = new THREE.Group().add(new THREE.Mesh(new THREE.BoxGeometry()));
  createColliders(scope, model, { body: 'character', shape: 'hull' });
  scope.world.step();
  expect(volume.visitorCount).toBe(1);
});

it('a mesh collides as its morph targets now shape it', () => {
  const geometry = new THREE.BoxGeometry(2, 2, 2);
  geometry.morphAttributes.position = [geometry.clone().scale(1, 1, 5).attributes.position];
  const distances = [0.5, 0].map((influence) => {
    const mesh = new THREE.Mesh(geometry);
    mesh.morphTargetInfluences[0] = influence;
    return cast(createColliders(newScope(), mesh).scope, vec(0, 0, -10), vec(0, 0, 1)).distance;
  });
  expect(distances).toEqual([7, 9]);
});

it('a rigid group whose origin is just under the sill passes a portal by its colliders', () => {
  const street = newScope();
  const hall = street.world.createScope('hall');
  const door = street.world.createPortal({
    near: { scope: street, position: vec(0, 1, 2) },
    halfWidth: 1,
    halfHeight: 1,
  });
  door.createLink({ far: { scope: hall } }).open();
  const group = new THREE.Group().add(new THREE.Mesh(new THREE.BoxGeometry().translate(0, 0.5, 0)));
  const prop = createColliders(street, group.translateY(-0.001), { body: 'rigid' });
  prop.moveTo(vec(0, -0.001, 4));
  expect(prop.scope.id).toBe('hall');
});

it.each(['-1 1 1', '1 -1 1', '1 1 -1', '-1 -1 1'])('copyPose leaves a mesh of scale %s on its collider', (scale) => {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry().translate(2, 3, 4)).rotateY(1);
  mesh.scale.fromArray(scale.split(' ').map(Number));
  const before = mesh.quaternion.clone();
  expect(copyPose(createColliders(newScope(), mesh), mesh).quaternion.angleTo(before)).toBeCloseTo(0, 6);
});

it('a 2D scope, and a mesh in place of its geometry, are refused by name', () => {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry());
  expect(() => createColliders(newScope(2), mesh)).toThrow('scope must be a 3D scope');
  expect(() => geometryShape(mesh)).toThrow('geometry must be a BufferGeometry');
});
