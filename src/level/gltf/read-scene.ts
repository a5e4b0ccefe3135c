import { vec3 } from 'gl-matrix';
import type { LevelEntity, LevelScope } from '../level.js';
import { isBody } from '../list-entities.js';
import type { Load } from '../load.js';
import { isRecord } from '../schema/validate.js';
import { axisOf, compose, IDENTITY, relativeTo, type Transform, toLevelPose } from '../transform.js';
import { targetKey, targetsOf } from '../trigger-references.js';
import type { GltfFile } from './gltf-file.js';
import { marksCollider, shapesOfNode } from './node-shapes.js';
import { listSceneNodes, type SceneNode } from './node-tree.js';
import { openInstances } from './read-instances.js';
import { stretchShape } from './stretch-shape.js';

/** A node that has become an entity. */
interface PlacedNode {
  node: SceneNode;
  entity: LevelEntity;
  scope: LevelScope;
  /** The node above it in the same scope. */
  parent?: PlacedNode;
  /** Whether bodies below it must stay its children, as it or a node above may be moved or switched. */
  keepsBodies: boolean;
  /** The descendants that it lists as the parts of a compound trigger. */
  triggerParts?: Set<number>;
}

/** Adds a glTF file's scene to a scope: an entity for each node, with the colliders, portals and rooms that it marks. */
export function readScene(file: GltfFile, fileScope: LevelScope, load: Load): void {
  // Nodes outside the scene count too, since each scope with this source goes through them.
  load.budget.spend('entities', file.root.nodes.length, file.place);
  const nodes = listSceneNodes(file, load.report);
  const fileMarksColliders = nodes.some(marksCollider);
  for (const { properties } of nodes) load.layers.reserve(properties.layer, properties.trigger);
  const targeted = listTargets(nodes, fileScope.id);
  const placedNodes = new Map<SceneNode | undefined, PlacedNode>();

  nodes.forEach((node, done) => {
    load.options.onProgress?.({ stage: 'decoding', file: file.place.file, done, total: nodes.length });
    const placed = addEntity(node, placedNodes.get(node.parent), fileScope, load);
    placed.keepsBodies ||= targeted.has(targetKey(placed.scope.id, node.gltf.name));
    placedNodes.set(node, placed);
    addPortalFaces(placed, load);
    load.report.attempt(() => addColliders(placed, file, fileMarksColliders, load));
  });
}

/** The keys of what the nodes' triggers act on. Parents must come first. */
function listTargets(nodes: readonly SceneNode[], fileScope: string): Set<string> {
  const scopes = new Map<SceneNode | undefined, string>();
  const keys = new Set<string>();
  for (const node of nodes) {
    const { trigger, scope: own = scopes.get(node.parent) ?? fileScope } = node.properties;
    scopes.set(node, own);
    for (const { scope, name } of trigger ? targetsOf(trigger, own) : []) keys.add(targetKey(scope, name));
  }
  return keys;
}

function addEntity(node: SceneNode, above: PlacedNode | undefined, fileScope: LevelScope, load: Load): PlacedNode {
  const { gltf, properties, place } = node;
  const { scope: scopeId, template, trigger, tag, party, active } = properties;
  const startsScope = scopeId !== undefined && scopeId !== (above?.scope ?? fileScope).id;
  const scope = startsScope ? load.addScope(scopeId, place, { template }) : (above?.scope ?? fileScope);
  const parent = startsScope ? undefined : above;
  const isRoot = parent === undefined || (movesFreely(node) && !parent.keepsBodies);
  if (template && scopeId === undefined) {
    const message = 'The custom property "template" has no effect without "scope".';
    load.report.warn({ code: 'unknown-key', place, message, fix: 'Move it to the object that has "scope".' });
  }
  const entity: LevelEntity = {
    name: gltf.name,
    ...toLevelPose(isRoot ? node.world : node.local),
    body: bodyOf(node),
    tag,
    // A body's shapes are child nodes in glTF, and its layer is meant for them.
    // CAD tools write layers of their own, so an unknown one is only a warning.
    layer: load.layers.resolve(properties.layer, place, 'warn') ?? parent?.entity.layer,
    party: party ?? (isRoot ? partyOf(parent) : undefined),
    active,
    data: isRecord(gltf.extras) ? gltf.extras : undefined,
    trigger: trigger && load.layers.resolveTrigger(trigger, place),
    colliders: [],
    children: [],
    place,
  };
  if (gltf.extensions?.OMI_physics_body?.motion?.type === 'kinematic') entity.kinematic = true;
  (isRoot ? scope.entities : parent.entity.children).push(entity);
  const parts = gltf.extensions?.OMI_physics_body?.trigger?.nodes;
  const keepsBodies = isBody(entity.body) || active === false || parent?.keepsBodies === true;
  return { node, entity, scope, parent, keepsBodies, triggerParts: parts && new Set(parts) };
}

/** Only a root falls or passes portals, while Blender and Godot let a body do so from within any group. */
function movesFreely(node: SceneNode): boolean {
  return isBody(bodyOf(node)) && node.gltf.extensions?.OMI_physics_body?.motion?.type !== 'kinematic';
}

const partyOf = (placed: PlacedNode | undefined): LevelEntity['party'] =>
  placed && (placed.entity.party ?? partyOf(placed.parent));

function bodyOf({ gltf, properties, hint }: SceneNode): LevelEntity['body'] {
  const motion = gltf.extensions?.OMI_physics_body?.motion;
  if (properties.body || !motion) return properties.body ?? hint.body;
  if (motion.type === 'static') return undefined;
  return motion.type === 'character' ? 'character' : 'rigid';
}

function addPortalFaces({ node, scope }: PlacedNode, load: Load): void {
  const { place, properties, local } = node;
  const { portal, portalExit, party, open = false } = properties;
  if (portal === undefined && portalExit === undefined) return;
  const face = { scope: scope.id, ...toLevelPose(node.world), place };
  if (portalExit !== undefined) load.exits.push({ portal: portalExit, link: { party, far: face, open, place } });
  if (portal === undefined) return;

  const [halfWidth, halfHeight] = [0, 1].map((axis) => vec3.length(axisOf(local.stretch, axis)));
  load.portals.push({ id: portal, near: face, halfWidth, halfHeight, links: [], place });
  if (halfWidth * halfHeight === 0) {
    const message = "A portal takes its size from an empty's scale, but this node has a scale of 0.";
    load.report.error({
      code: 'invalid-value',
      place,
      message,
      fix: 'Put "portal" on an empty of the opening\'s size.',
    });
  }
}

function addColliders(placed: PlacedNode, file: GltfFile, fileMarksColliders: boolean, load: Load): void {
  const { gltf, local, place, world } = placed.node;
  const shapes = shapesOfNode(placed.node, file, fileMarksColliders, load.report);
  if (fileMarksColliders && gltf.mesh !== undefined && shapes.length === 0) placed.scope.visualMeshes++;

  for (const { shape, isTrigger, followsMesh, isSkinned } of shapes) {
    const owner = (isTrigger ? compoundTriggerOf(placed) : characterOf(placed)) ?? placed;
    const offset = owner === placed ? undefined : relativeTo(owner.node.world, world);
    const layer = placed.entity.layer === owner.entity.layer ? undefined : placed.entity.layer;
    const instancing = followsMesh && gltf.extensions?.EXT_mesh_gpu_instancing;
    const addCopy = (copy: Transform) => {
      // A scale of zero is how exporters hide things.
      if ([...copy.stretch].every((part) => part === 0)) return;
      const pose = offset || instancing ? toLevelPose(offset ? compose(offset, copy) : copy) : undefined;
      owner.entity.colliders.push({
        ...stretchShape(shape, copy.stretch, load.budget, place),
        ...pose,
        layer,
        isTrigger,
      });
    };
    if (instancing) {
      const readCopies = openInstances(file, instancing.attributes, local.stretch, place);
      load.postponed.push(() => readCopies().forEach(addCopy));
    } else {
      load.budget.spend('colliders', 1, place);
      addCopy(isSkinned ? IDENTITY : { ...IDENTITY, stretch: local.stretch });
    }
  }
}

/** A volume is the trigger colliders of one entity, so the parts of a compound trigger move up to its node. */
function compoundTriggerOf({ node, parent }: PlacedNode): PlacedNode | undefined {
  if (node.properties.trigger) return undefined;
  let grouping = true;
  for (let above = parent; above; above = above.parent) {
    if (above.triggerParts?.has(node.index)) return above;
    const physics = above.node.gltf.extensions?.OMI_physics_body;
    // A trigger with neither a shape nor a list takes all below it, down to the next body or trigger.
    if (grouping && physics?.trigger && !above.triggerParts && (physics.trigger.shape ?? -1) < 0) return above;
    if (physics?.trigger || physics?.motion) grouping = false;
  }
  return undefined;
}

/** Volumes sense a character by its own colliders, so the shapes of an OMI body that is one move up to it. */
function characterOf(placed: PlacedNode): PlacedNode | undefined {
  if (!placed.node.gltf.extensions?.OMI_physics_body) return undefined;
  let body: PlacedNode | undefined = placed;
  while (body && !body.node.gltf.extensions?.OMI_physics_body?.motion) body = body.parent;
  return body?.entity.body === 'character' ? body : undefined;
}
