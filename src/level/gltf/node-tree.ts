import { refuse, refuseDamaged } from '../findings.js';
import { checkDepth, MAX_ENTITY_DEPTH } from '../limits.js';
import { type Place, within } from '../place.js';
import type { Report } from '../report.js';
import { childTransform, compose, IDENTITY, type Pose, type Transform } from '../transform.js';
import { type CustomProperties, readCustomProperties } from './custom-properties.js';
import type { GltfFile } from './gltf-file.js';
import { type GltfNode, nodeSchema, sceneSchema } from './gltf-schemas.js';
import { hintOfName, type SuffixHint } from './name-suffix.js';
import { reportExtensions } from './report-extensions.js';

/** Where a node stands. */
interface Placing {
  /** In the space of its parent's entity. */
  local: Transform;
  world: Pose;
}

/** A node of the scene, with all that its author said about it. */
export interface SceneNode extends Placing {
  index: number;
  gltf: GltfNode;
  place: Place;
  parent?: SceneNode;
  hint: SuffixHint;
  properties: CustomProperties;
  /** Places any node of the file. A skin's joints may be among those that are left out. */
  locate(index: number): Placing;
}

const NO_PARENT = -1;
const TREE_FIX = 'Nodes must form a tree: export the file again.';

/** Lists the nodes of the file's default scene, each before its children. */
export function listSceneNodes(file: GltfFile, report: Report): SceneNode[] {
  const nodes = file.root.nodes.map((_, index) => {
    const place = within(file.place, 'nodes', index);
    const gltf = report.attempt(() => file.item('nodes', index, nodeSchema, place)[0]) ?? {};
    return { gltf, place: { ...place, node: gltf.name } };
  });
  const parents = findParents(nodes);

  const placings: Placing[] = [];
  const locate = (index: number, depth = 1): Placing => {
    if (placings[index]) return placings[index];
    checkDepth(depth, MAX_ENTITY_DEPTH, 'node', nodes[index].place);
    const parent = parents[index] === NO_PARENT ? undefined : locate(parents[index], depth + 1);
    const local = childTransform((parent?.local ?? IDENTITY).stretch, nodes[index].gltf);
    placings[index] = { local, world: parent ? compose(parent.world, local) : local };
    return placings[index];
  };

  const listed: SceneNode[] = [];
  const visit = (index: number, depth: number, parent?: SceneNode) => {
    const { gltf, place } = nodes[index];
    const hint = hintOfName(gltf.name);
    if (hint.skip) return;
    checkDepth(depth, MAX_ENTITY_DEPTH, 'node', place);
    reportExtensions(Object.keys(gltf.extensions ?? {}), file.root.extensionsRequired, file.place, report);
    const properties = readCustomProperties(gltf, place, report);
    const { local, world } = locate(index);
    const node = { index, gltf, place, parent, hint, properties, local, world, locate };
    listed.push(node);
    for (const child of gltf.children ?? []) visit(child, depth + 1, node);
  };
  for (const root of findRoots(file, parents)) visit(root, 1);
  return listed;
}

/** Refuses anything but a forest. A shared child would let a small file unfold into a huge one. */
function findParents(nodes: { gltf: GltfNode; place: Place }[]): Int32Array {
  const parents = new Int32Array(nodes.length).fill(NO_PARENT);
  nodes.forEach(({ gltf, place }, index) => {
    for (const child of gltf.children ?? []) {
      if (!(child in nodes)) refuseDamaged(place, `It refers to nodes[${child}], which does not exist.`);
      if (parents[child] !== NO_PARENT) {
        const message = `It is a child of both nodes[${parents[child]}] and nodes[${index}], so it is shared or in a cycle.`;
        refuse('node-cycle', nodes[child].place, message, TREE_FIX);
      }
      parents[child] = index;
    }
  });

  // Each climb marks the nodes that it passes and stops at a marked one, so every node is passed once.
  const climbedBy = new Int32Array(nodes.length).fill(NO_PARENT);
  for (let start = 0; start < nodes.length; start++) {
    let node = start;
    for (; node !== NO_PARENT && climbedBy[node] === NO_PARENT; node = parents[node]) climbedBy[node] = start;
    if (node !== NO_PARENT && climbedBy[node] === start) {
      refuse('node-cycle', nodes[node].place, 'It is its own ancestor: the nodes form a cycle.', TREE_FIX);
    }
  }
  return parents;
}

function findRoots(file: GltfFile, parents: Int32Array): Iterable<number> {
  if (file.root.scenes.length === 0) return [...parents.keys()].filter((index) => parents[index] === NO_PARENT);
  const [scene, place] = file.item('scenes', file.root.scene, sceneSchema, within(file.place, 'scene'));
  for (const root of scene.nodes) {
    if (parents[root] !== NO_PARENT) refuseDamaged(place, `It lists nodes[${root}], which is missing or has a parent.`);
  }
  return new Set(scene.nodes);
}
