// A world together with a plain record of all that was done to it, from which the oracle works out where each
// collider is, now or part of the way through a step.
import { target } from './judge.js';
import {
  combineTurns,
  copy,
  distance,
  lerp,
  NO_TURN,
  negate,
  ORIGIN,
  pose,
  poseThrough,
  poseToInner,
  poseToOuter,
  reverseTurn,
  rotationIn,
  slerp,
  toInner,
  turn,
  Z,
} from './math.js';

const worldPoseOf = (node) => (node.parent ? poseToOuter(worldPoseOf(node.parent), node.pose) : node.pose);
export const isWithin = (node, ancestor) => node !== null && (node === ancestor || isWithin(node.parent, ancestor));
const isActive = (node) => node === null || (node.active && isActive(node.parent));

export const poseIn = (scope, { position, rotation }) => pose(position, rotationIn(scope, rotation));

/** Turns a 2D face, which is entered along its x, into a 3D one that stands across the plane. */
const UPRIGHT = { x: 0.5, y: 0.5, z: 0.5, w: 0.5 };

export function faceFrame({ scope, position, rotation }) {
  return {
    scope,
    position: copy(position),
    rotation: scope.dimensions === 2 ? combineTurns(turn(Z, rotation), UPRIGHT) : rotation,
  };
}

/** The turn that the portals passed so far in this step have applied to a node. */
const turnSoFar = ({ legs }) => legs.at(-1)?.turn ?? NO_TURN;

export class Stage {
  nodes = [];

  /** Targets are given relative to `origin`, which keeps the oracle's precision far from the world's. */
  constructor(world, origin = ORIGIN) {
    this.world = world;
    this.frame = pose(negate(origin));
  }

  spawn(scope, local, parent = null, options = {}) {
    const entity = scope.createEntity({ ...poseIn(scope, local), parent: parent?.entity, ...options });
    const node = { entity, scope, pose: local, parent, active: true, parts: [], legs: [], jumped: false };
    this.nodes.push(node);
    return node;
  }

  addCollider(node, options) {
    const offset = pose(options.position, options.rotation);
    const collider = node.entity.addCollider({ ...options, ...poseIn(node.scope, offset) });
    const { shape, scale, layer, isTrigger } = options;
    node.parts.push({ ...offset, shape, scale, layer, isTrigger, enabled: true, collider });
  }

  /** Sets a collider's `enabled`, `layer` or `shape`. */
  change(part, field, value) {
    if (field === 'shape') part.collider.setShape(value);
    else part.collider[field] = value;
    part[field] = value;
  }

  removeCollider(node, part) {
    part.collider.destroy();
    node.parts = node.parts.filter((each) => each !== part);
  }

  /** The record follows a body through one link between two scopes, if its colliders are centred on its origin. */
  move(node, local) {
    const link = node.entity.moveTo(local.position, rotationIn(node.scope, local.rotation));
    const leg = { scope: node.scope, from: node.pose.position, to: local.position, turn: turnSoFar(node) };
    node.jumped ||= !isActive(node);
    node.legs.push(leg);
    node.pose = local;
    if (!link) return null;
    const faces = [link.portal.near, link.far].map(faceFrame);
    const [entry, exit] = faces[0].scope === node.scope ? faces : faces.reverse();
    const [before, after] = [leg.from, leg.to].map((point) => toInner(entry, point).z);
    leg.to = lerp(leg.from, leg.to, before / (before - after));
    const emerged = poseThrough(entry, exit, pose(leg.to, leg.turn));
    node.pose = poseThrough(entry, exit, local);
    node.scope = exit.scope;
    node.legs.push({ scope: exit.scope, from: emerged.position, to: node.pose.position, turn: emerged.rotation });
    return link;
  }

  teleport(node, local, scope) {
    node.entity.teleport(local.position, rotationIn(node.scope, local.rotation), scope);
    Object.assign(node, { pose: local, scope: scope ?? node.scope, jumped: true });
  }

  setActive(node, active) {
    node.entity.active = active;
    node.active = active;
  }

  setParent(node, parent) {
    node.entity.setParent(parent?.entity ?? null);
    if (parent === node.parent) return;
    const outer = worldPoseOf(node);
    const local = parent ? poseToInner(worldPoseOf(parent), outer) : outer;
    Object.assign(node, { parent, pose: local, scope: node.entity.scope, jumped: true });
  }

  destroy(node) {
    node.entity.destroy();
    this.nodes = this.nodes.filter((each) => !isWithin(each, node));
  }

  /** Copies the record as it is now. `targets(scope, fraction)` looks at it that far into the step that follows. */
  snapshot() {
    const states = new Map(
      this.nodes.map((node) => [node, { ...node, parts: node.parts.map((part) => ({ ...part })) }]),
    );
    return { states, targets: (scope, fraction = 0) => targetsOf(states, scope, fraction, this.frame) };
  }

  /** The colliders that are in a scope now. */
  targets(scope) {
    return targetsOf(new Map(this.nodes.map((node) => [node, node])), scope, 0, this.frame);
  }

  /** Steps the world, and returns a snapshot of the new tick. */
  step() {
    for (const [node, state] of this.latest?.states ?? []) {
      if (!node.jumped && node.legs.length > 0) state.journey = { legs: node.legs, end: node.pose };
    }
    this.world.step();
    for (const node of this.nodes) Object.assign(node, { legs: [], jumped: false });
    this.latest = this.snapshot();
    return this.latest;
  }
}

/** A node's local pose and scope, `fraction` of the way along the length of its path. */
function blend(state, fraction) {
  if (!state.journey || fraction === 0) return state;
  const { legs, end } = state.journey;
  const endBeforePortals = combineTurns(reverseTurn(turnSoFar(state.journey)), end.rotation);
  const rotation = slerp(state.pose.rotation, endBeforePortals, fraction);
  let left = fraction * legs.reduce((sum, { from, to }) => sum + distance(from, to), 0);
  for (const { scope, from, to, turn } of legs) {
    const span = distance(from, to);
    if (left <= span) return { scope, pose: pose(lerp(from, to, left / (span || 1)), combineTurns(turn, rotation)) };
    left -= span;
  }
}

function targetsOf(states, scope, fraction, frame) {
  const placements = new Map();
  const placementOf = (node) => {
    if (!placements.has(node)) {
      const state = states.get(node);
      const own = blend(state, fraction);
      const above = state.parent ? placementOf(state.parent) : { scope: own.scope, frame, active: true };
      placements.set(node, {
        scope: above.scope,
        frame: poseToOuter(above.frame, own.pose),
        active: above.active && state.active,
      });
    }
    return placements.get(node);
  };
  return [...states].flatMap(([node, { parts }]) => {
    const placement = placementOf(node);
    if (!placement.active || placement.scope !== scope) return [];
    return parts
      .filter((part) => part.enabled)
      .map((part) => target(part.collider, part, poseToOuter(placement.frame, part)));
  });
}
