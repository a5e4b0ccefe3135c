// Makes an entity's meshes from its colliders and its `replicated`.
import type { Collider, Entity } from 'portalcast';
import { colliderMatrix, copyPose, shapeGeometry } from 'portalcast/three';
import {
  BoxGeometry,
  BufferAttribute,
  type BufferGeometry,
  CapsuleGeometry,
  Group,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Object3D,
  PlaneGeometry,
  SphereGeometry,
  TorusGeometry,
} from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { Look, Team } from '../../common/messages.js';
import { CRATE_SIZE } from '../../common/rules.js';
import { halo, matte, neon, TEAM_COLORS } from './paints.js';
import { drawn, signboard } from './textures.js';

/** How many metres one repeat of a texture covers. */
const TEXTURE_SIZE = 4;
/** These paints stretch once over a shape. */
const STRETCHED = ['crate', 'beam'];

const bullseye = drawn(4, 256, (pen) => {
  for (let band = 0; band < 9; band++)
    Object.assign(pen, { fillStyle: band % 2 ? '#fff3e0' : '#ff4a2e' }).fillRect(0, (band * 256) / 9, 4, 29);
});

function solid(geometry: BufferGeometry, material: Material, x = 0, y = 0, z = 0): Mesh {
  const mesh = new Mesh(geometry, material);
  mesh.position.set(x, y, z);
  mesh.castShadow = mesh.receiveShadow = !(material instanceof MeshBasicMaterial);
  return mesh;
}

/** Projects a texture on each triangle along the axis nearest its normal, so that it has one scale everywhere. */
function projectTexture(geometry: BufferGeometry): BufferGeometry {
  const { position, normal } = geometry.attributes;
  const uv = new BufferAttribute(new Float32Array(2 * position.count), 2);
  for (let i = 0; i < position.count; i++) {
    const [x, y, z] = [0, 1, 2].map((axis) => Math.abs(normal.getComponent(i - (i % 3), axis)));
    const [across, along] = y > x && y > z ? [0, 2] : [x > z ? 2 : 0, 1];
    uv.setXY(i, position.getComponent(i, across) / TEXTURE_SIZE, position.getComponent(i, along) / TEXTURE_SIZE);
  }
  return geometry.setAttribute('uv', uv);
}

function colliderMesh(entity: Entity, paint: string, material: Material): Mesh {
  const pose = copyPose(entity, new Object3D());
  pose.updateMatrix();
  const toEntity = pose.matrix.invert();
  const geometryOf = (collider: Collider) => {
    const geometry = shapeGeometry(collider.shape).applyMatrix4(colliderMatrix(collider).premultiply(toEntity));
    if (STRETCHED.includes(paint)) return geometry;
    return projectTexture(geometry.index ? geometry.toNonIndexed() : geometry);
  };
  const geometry = mergeGeometries(entity.colliders.map(geometryOf));
  // A beam is the side of its cylinder, without the caps.
  if (paint === 'beam') geometry.setDrawRange(0, (geometry.index?.count ?? 0) / 2);
  return solid(geometry, material);
}

export const crateModel = (material: Material) => solid(new BoxGeometry(CRATE_SIZE, CRATE_SIZE, CRATE_SIZE), material);

export function blasterModel(team: Team): Group {
  const block = (width: number, height: number, length: number) =>
    new RoundedBoxGeometry(width, height, length, 2, 0.01);
  const [shell, steel] = [matte('#fff6ea'), matte('#4f4b66')];
  return new Group().add(
    solid(block(0.085, 0.075, 0.3), shell),
    solid(block(0.06, 0.06, 0.4), steel, 0, -0.035, -0.07),
    solid(block(0.095, 0.085, 0.07), matte(TEAM_COLORS[team]), 0, 0, -0.08),
    solid(block(0.02, 0.04, 0.03), steel, 0, 0.045, 0.1),
    solid(block(0.05, 0.2, 0.075).rotateX(-0.3), steel, 0, -0.13, 0.11),
    solid(new BoxGeometry(0.09, 0.012, 0.13), neon('#5ee6ff'), 0, 0, 0.05),
    solid(new BoxGeometry(0.068, 0.068, 0.014), neon('#5ee6ff'), 0, -0.035, -0.24),
  );
}

function playerModel(team: Team, crate: Material): Object3D[] {
  const blaster = blasterModel(team);
  blaster.position.set(0.42, 1.1, -0.3);
  blaster.scale.setScalar(1.6);
  return [
    solid(new CapsuleGeometry(0.38, 0.45, 8, 24), matte(TEAM_COLORS[team]), 0, 0.68, 0),
    solid(new TorusGeometry(0.37, 0.045).rotateX(Math.PI / 2), matte('#fff6ea'), 0, 0.62, 0),
    solid(new SphereGeometry(0.28), matte('#fff6ea'), 0, 1.52, 0),
    solid(new SphereGeometry(0.23).scale(1, 0.62, 0.8), matte('#1b1938'), 0, 1.54, -0.12),
    ...[-0.08, 0.08].map((x) => solid(new SphereGeometry(0.035), neon('#5ee6ff'), x, 1.55, -0.28)),
    blaster,
    Object.assign(crateModel(crate).translateY(0.9).translateZ(-0.8), { name: 'carried' }),
  ];
}

function partsOf(entity: Entity, paints: Record<string, Material>): Object3D[] {
  const { paint, sign, caption = '', width = 1, ring } = entity.replicated as Look;
  if (entity.tag === 'Player') return playerModel(entity.party as Team, paints.crate);
  if (sign) {
    // A scope's models are made again each time that it comes back into view, but its signs are painted once.
    paints[sign + caption] ??= new MeshBasicMaterial({ map: signboard(sign, caption) });
    const board = solid(new BoxGeometry(width, width / 4, 0.02), paints.slate, 0, 0, -0.02);
    return [board, solid(new PlaneGeometry(width, width / 4), paints[sign + caption])];
  }
  if (ring) return [solid(new TorusGeometry(ring, ring / 45, 8, 96), paints[ring > 3 ? 'magenta' : 'cyan'])];
  if (paint !== 'target') return paint ? [colliderMesh(entity, paint, paints[paint])] : [];
  const material = new MeshLambertMaterial({ map: bullseye, emissiveMap: bullseye, emissive: '#b0a098' });
  return [solid(shapeGeometry(entity.colliders[0].shape).rotateZ(Math.PI / 2), material), halo('#ff7a3c', 2.8)];
}

export const createModel = (entity: Entity, paints: Record<string, Material>) =>
  new Group().add(...partsOf(entity, paints));

/** Takes an object out of its scene, and frees its geometry. */
export function discard(object: Object3D): void {
  object.removeFromParent().traverse((part) => part instanceof Mesh && part.geometry.dispose());
}
