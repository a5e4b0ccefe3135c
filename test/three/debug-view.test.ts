import { createCrossings, createHit, World } from 'portalcast';
import { colliderMatrix, DEBUG_COLORS, DebugView, flagNames, recordCast, shapeGeometry } from 'portalcast/three';
import * as THREE from 'three';
import { describe, expect, it } from 'vitest';
import { Churn } from '../support/churn.js';
import { range, turn, vec } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { Stage } from '../support/stage.js';

const meshesIn = (object) => object.getObjectsByProperty('isInstancedMesh', true);
const isLive = (entity) => entity === null || (entity.active && isLive(entity.parent));

/** The ends of a part's lines, and their colours. */
function linesOf(debug, scope, part) {
  debug.update();
  const { position, color } = debug.objectOf(scope).getObjectByName(part).children[0].geometry.attributes;
  const colors = range(color.count).map((i) => `#${new THREE.Color().fromBufferAttribute(color, i).getHexString()}`);
  const { min, max } = new THREE.Box3().setFromBufferAttribute(position);
  return { colors: [...new Set(colors)], box: [...min, ...max].map((value) => Number(value.toFixed(4)) + 0) };
}

function doorway() {
  const world = new World();
  const [street, hall] = ['street', 'hall'].map((id) => world.createScope(id));
  hall.createEntity({ position: vec(9, 0, 0) }).addCollider({ shape: { type: 'sphere', radius: 1 } });
  const door = world.createPortal({ near: { scope: street, position: vec(0, 0, 5) }, halfWidth: 1, halfHeight: 1.5 });
  const link = door.createLink({ party: 'red', far: { scope: hall, rotation: turn(vec(0, 1, 0), Math.PI / 2) } });
  return { world, street, hall, door, link };
}

describe('the debug view', () => {
  it.each(seeds(4))('draws just the colliders that exist, where they are, as a world churns (seed %i)', (seed) => {
    const random = new Random('debug', seed);
    const world = new World();
    const scopes = ['a', 'b'].map((id) => world.createScope(id));
    const makeTarget = () => ({ shape: { type: 'box', halfExtents: vec(random.between(0.1, 2), 1, 0.5) } });
    const churn = new Churn(new Stage(world), random, { scopes, reach: 9, makeTarget });
    for (const _ of range(8)) churn.spawnRig(4);
    const debug = new DebugView();
    const sorted = (matrices) => matrices.sort((a, b) => a[12] - b[12] || a[0] - b[0]);
    for (const _ of range(150)) {
      for (const _ of range(random.below(4))) random.chance(0.3) ? world.step() : churn.changeAny();
      debug.update();
      for (const scope of scopes) {
        const expected = scope.entities
          .flatMap((entity) => (isLive(entity) ? entity.colliders.filter(({ enabled }) => enabled) : []))
          .map((collider) => colliderMatrix(collider).scale(collider.shape.halfExtents).elements.map(Math.fround));
        const drawn = meshesIn(debug.objectOf(scope)).flatMap(({ count, instanceMatrix }) =>
          range(count).map((i) => [...instanceMatrix.array.subarray(16 * i, 16 * i + 16)]),
        );
        expect(drawn).toHaveLength(expected.length);
        const wanted = sorted(expected).flat();
        expect(
          sorted(drawn)
            .flat()
            .filter((value, i) => Math.abs(value - wanted[i]) > 1e-4),
        ).toEqual([]);
      }
    }
  });

  it.each([
    [3, { type: 'capsule', radius: 0.5, halfHeight: 2 }],
    [3, { type: 'cylinder', radius: 0.5, halfHeight: 2 }],
    [3, { type: 'sphere', radius: 2 }],
    [2, { type: 'capsule', radius: 0.5, halfHeight: 2 }],
    [2, { type: 'circle', radius: 2 }],
    [2, { type: 'rectangle', halfWidth: 2, halfHeight: 3 }],
    [2, { type: 'polygon', points: [vec(0, 0), vec(0, 4), vec(1, 1), vec(3, 0)] }],
  ])('fills the bounds of a %iD %j', (dimensions, shape) => {
    const scope = new World().createScope('main', { dimensions });
    const rotation = dimensions === 2 ? Math.PI / 2 : turn(vec(0, 0, 1), Math.PI / 2);
    const collider = scope.createEntity({ position: vec(1, 2, 0) }).addCollider({ shape, rotation });
    const drawn = meshesIn(new DebugView().objectOf(scope)).reduce(
      (box, mesh) => box.expandByObject(mesh),
      new THREE.Box3(),
    );
    const { attributes } = shapeGeometry(shape, dimensions).applyMatrix4(colliderMatrix(collider));
    const expected = new THREE.Box3().setFromBufferAttribute(attributes.position);
    expect(drawn.min.distanceTo(expected.min) + drawn.max.distanceTo(expected.max)).toBeLessThan(1e-5);
  });

  it('draws 50,000 colliders in a few batches, and uploads only the one that moved', () => {
    const scope = new World().createScope('main');
    const entities = range(50_000).map((i) => scope.createEntity({ position: vec(i, 0, 0) }));
    for (const entity of entities) entity.addCollider({ shape: { type: 'sphere', radius: 1 / entity.id } });
    const debug = new DebugView();
    const meshes = meshesIn(debug.objectOf(scope));
    expect(meshes.map(({ count }) => count)).toEqual([50_000]);
    meshes[0].instanceMatrix.clearUpdateRanges();
    entities[7].moveTo(vec(0, 1, 0));
    debug.update();
    expect(meshes[0].instanceMatrix.updateRanges).toEqual([{ start: 7 * 16, count: 16 }]);
  });

  it("follows a face's state for its party, its place and its band", () => {
    const { street, hall, door, link } = doorway();
    const debug = new DebugView();
    const scene = new THREE.Scene().add(debug.objectOf(street), debug.objectOf(hall));
    link.open();
    expect(linesOf(debug, street, 'faces').colors).toEqual([DEBUG_COLORS.closedFace]);
    debug.party = 'red';
    expect(linesOf(debug, street, 'faces').colors).toEqual([DEBUG_COLORS.openFace]);
    expect(linesOf(debug, hall, 'bands').box).toEqual([-2, -3.5, -3, 2, 3.5, 3]);
    door.setNear({ scope: street, position: vec(10, 0, 0) });
    expect(linesOf(debug, street, 'bands').box).toEqual([7, -3.5, -2, 13, 3.5, 2]);
    hall.destroy();
    expect(linesOf(debug, street, 'faces').colors).toEqual([DEBUG_COLORS.closedFace]);
    expect(scene.children).toHaveLength(1);
  });

  it('draws the band of a 2D face in the plane', () => {
    const yard = new World().createScope('yard', { dimensions: 2 });
    yard.world.createPortal({ near: { scope: yard, position: { x: 100, y: 0 } }, halfWidth: 20 });
    const debug = new DebugView({ bandDepth: 8 });
    expect(linesOf(debug, yard, 'bands').box).toEqual([92, -28, 0, 108, 28, 0]);
  });

  it('draws each leg of a cast in its own scope, in the colours of its flags', () => {
    const { world, street, hall, link } = doorway();
    const debug = new DebugView({ maxCasts: 1 });
    const shoot = (scope, origin, direction, options) => {
      const [hit, crossings] = [createHit(), createCrossings(1)];
      const found = world.queries.raycast({ party: 'red' }, scope, origin, direction, 30, hit, options, crossings);
      const record = recordCast({ scope, origin, direction, maxDistance: 30, found, hit, crossings });
      debug.addCast(record);
      return [record.legs.map((leg) => leg.scope), flagNames(record.flags)];
    };
    expect(shoot(street, vec(0, 0, 0), vec(0, 0, 2))).toEqual([['street'], ['Aperture']]);
    expect(linesOf(debug, street, 'casts').colors).toEqual([DEBUG_COLORS.cast, DEBUG_COLORS.Aperture]);
    link.open();
    world.step();
    expect(shoot(street, vec(0, 0, 0), vec(0, 0, 2), { tick: 0 })).toEqual([
      ['street', 'hall'],
      ['ThroughPortal', 'Rewound'],
    ]);
    expect(linesOf(debug, street, 'casts')).toEqual({ colors: [DEBUG_COLORS.cast], box: [0, 0, 0, 0, 0, 5] });
    expect(linesOf(debug, hall, 'casts')).toEqual({ colors: [DEBUG_COLORS.Rewound], box: [0, 0, 0, 8, 0, 0] });
    expect(shoot(hall, vec(4, 0, 0), vec(-1, 0, 0))).toEqual([['hall', 'street'], []]);
    expect(linesOf(debug, street, 'casts').box).toEqual([0, 0, -21, 0, 0, 5]);
  });
});
