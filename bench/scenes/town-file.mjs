// Writes a level to load: a row of lots, each with ground of its own and crates that all share one mesh.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { BoxGeometry } from 'three';
import { meshOf } from './mesh.mjs';
import { Random, turnAboutY } from './random.mjs';
import { terrainMesh } from './terrain.mjs';

const LOT_WIDTH = 32;
const LOTS_PER_ROW = 10;
const CRATES_PER_LOT = 20;

async function writeTown(path, lots) {
  const random = new Random('town');
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const addMesh = ({ positions, indices }) => {
    const primitive = document.createPrimitive().setAttribute('POSITION', accessor('VEC3', positions));
    return document.createMesh().addPrimitive(primitive.setIndices(accessor('SCALAR', indices)));
  };

  const crate = addMesh(meshOf(new BoxGeometry()));
  for (let lot = 0; lot < lots; lot++) {
    const ground = document
      .createNode(`lot ${lot}`)
      .setMesh(addMesh(terrainMesh(2 * LOT_WIDTH ** 2, `lot ${lot}`)))
      .setTranslation([(lot % LOTS_PER_ROW) * LOT_WIDTH, 0, Math.floor(lot / LOTS_PER_ROW) * LOT_WIDTH]);
    scene.addChild(ground);
    for (let index = 0; index < CRATES_PER_LOT; index++) {
      const place = [random.around(LOT_WIDTH / 2), random.between(1, 4), random.around(LOT_WIDTH / 2)];
      const turn = Object.values(turnAboutY(random.angle()));
      ground.addChild(
        document.createNode(`crate ${lot}.${index}`).setMesh(crate).setTranslation(place).setRotation(turn),
      );
    }
  }
  await new NodeIO().write(path, document);
}

/** @returns the path of a town that lasts as long as this process */
export async function temporaryTown(lots) {
  const folder = mkdtempSync(join(tmpdir(), 'portalcast-town-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  const path = join(folder, 'town.glb');
  await writeTown(path, lots);
  return path;
}
