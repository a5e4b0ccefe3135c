// Random contents for a stage, and random changes to them.
import { add, combineTurns, ORIGIN, pose, range } from './math.js';
import { anyTarget } from './shapes.js';
import { isWithin } from './stage.js';

const LAYERS = [0, 1, 7, 31];

/** Random values for the options that choose what a query may hit. */
export function randomOptions(random) {
  const options = {};
  if (random.chance(0.2)) options.layers = ~(1 << random.pick(LAYERS));
  if (random.chance(0.3)) options.triggers = true;
  if (random.chance(0.2)) options.startedInside = 'ignore';
  if (random.chance(0.2)) options.filter = (collider) => collider.data % 3 > 0;
  return options;
}

export class Churn {
  #collidersMade = 0;

  /** Roots are spread over the cube that reaches `reach` from `origin` in each of the `scopes`. */
  constructor(stage, random, { scopes, reach, origin = ORIGIN, makeTarget = anyTarget }) {
    Object.assign(this, { stage, random, scopes, reach, origin, makeTarget });
  }

  poseUnder(parent) {
    const { position, rotation } = this.random.pose(parent ? 2 : this.reach);
    return pose(parent ? position : add(this.origin, position), rotation);
  }

  /** A collider's `data` is its serial number. */
  addCollider(node) {
    const { random } = this;
    const options = { ...this.makeTarget(random), layer: random.pick(LAYERS), data: this.#collidersMade++ };
    const isTrigger = options.shape.type !== 'mesh' && random.chance(0.1);
    this.stage.addCollider(node, { ...options, isTrigger, ...(random.chance(0.5) ? random.pose(1) : {}) });
  }

  spawn(parent = null) {
    const { random } = this;
    const scope = parent?.entity.scope ?? random.pick(this.scopes);
    const node = this.stage.spawn(scope, this.poseUnder(parent), parent);
    for (const _ of range(random.pick([0, 1, 1, 1, 2]))) this.addCollider(node);
    return node;
  }

  /** A hierarchy of `size` entities, root first. */
  spawnRig(size) {
    const rig = [this.spawn()];
    while (rig.length < size) rig.push(this.spawn(this.random.pick(rig)));
    return rig;
  }

  /** Moves and turns a node a little. */
  nudge(node, stride = 1) {
    const { random } = this;
    const { position, rotation } = node.pose;
    const twist = random.twist();
    return this.stage.move(node, pose(add(position, random.point(stride)), combineTurns(twist, rotation)));
  }

  teleport(node) {
    const { random } = this;
    if (node.parent) this.stage.teleport(node, this.poseUnder(node.parent));
    else this.stage.teleport(node, this.poseUnder(null), random.pick(this.scopes));
  }

  reparent(node, candidates = this.stage.nodes) {
    const parent = this.random.pick(candidates);
    const isAllowed = parent.entity.scope === node.entity.scope && !isWithin(parent, node);
    if (isAllowed || node.parent) this.stage.setParent(node, isAllowed ? parent : null);
  }

  /** Switches, removes or alters one of a node's colliders, or gives it another. */
  changeCollider(node) {
    const { random, stage } = this;
    const part = random.pick(node.parts);
    if (!part) return this.addCollider(node);
    // A scale stays with its collider, and a trigger cannot be a mesh, so those keep their shapes.
    const maySwap = !part.scale && !part.isTrigger;
    random.pick([
      () => stage.change(part, 'enabled', !part.enabled),
      () => stage.change(part, 'layer', random.pick(LAYERS)),
      () => maySwap && stage.change(part, 'shape', this.makeTarget(random).shape),
      () => stage.removeCollider(node, part),
      () => this.addCollider(node),
    ])();
  }

  /** Makes one change of any kind, to one of the given nodes. */
  changeAny(nodes = this.stage.nodes) {
    const { random, stage } = this;
    const node = random.pick(nodes);
    if (!node || node.entity.destroyed) return this.spawn();
    random.pick([
      () => this.spawn(),
      () => this.spawn(node),
      () => stage.destroy(node),
      () => this.nudge(node),
      () => this.nudge(node, 4),
      () => this.teleport(node),
      () => this.reparent(node),
      () => stage.setActive(node, !node.active || random.chance(0.5)),
      () => this.changeCollider(node),
      () => this.changeCollider(node),
    ])();
  }
}
