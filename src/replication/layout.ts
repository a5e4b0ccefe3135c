// Portals and links as plain data, for workers and for clients. Call the `restore…` functions inside `scene.mirror`.
import type { Party, World } from '../index.js';
import type { Face } from '../portals/face.js';
import type { AnyLink } from '../portals/link.js';
import type { AnyPortal } from '../portals/portal.js';
import type { AnyScope } from '../scene/scope.js';
import { poseOptions } from './restore.js';
import { type PoseState, writePose } from './state.js';

/** Rotations that differ by less than this have only been normalised again. */
const ROUNDING = 1e-14;

/** `Scope` is the id of a scope on the wire, and the scope itself once it has been looked up. */
export interface FaceState<Scope = string> {
  readonly scope: Scope;
  readonly pose: PoseState;
}

export interface PortalState<Scope = string> {
  readonly id: string;
  readonly near: FaceState<Scope>;
  readonly halfWidth: number;
  readonly halfHeight: number;
}

export interface LinkState<Scope = string> {
  readonly party: Party | null;
  readonly far: FaceState<Scope>;
  readonly isOpen: boolean;
}

function describeFace({ scope, pose }: Face): FaceState {
  return { scope: scope.id, pose: writePose(pose) };
}

/** @internal */
export function describePortal({ id, nearAt, halfWidth, halfHeight }: AnyPortal): PortalState {
  return { id, near: describeFace(nearAt.current), halfWidth, halfHeight };
}

/** @internal */
export function describeLink({ party, farAt, isOpen }: AnyLink): LinkState {
  return { party, far: describeFace(farAt.current), isOpen };
}

function faceOptions({ scope, pose }: FaceState<AnyScope>) {
  return { scope, ...poseOptions(pose, scope.dimensions) };
}

function isAt(face: Face, { scope, pose }: FaceState<AnyScope>): boolean {
  const own = writePose(face.pose);
  // A rotation and its negative are the same turn.
  const sign = Math.sign(own.reduce((sum, value, i) => (i < 3 ? 0 : sum + value * pose[i]), 0));
  const isSame = (value: number, i: number) =>
    i < 3 ? value === pose[i] : Math.abs(sign * value - pose[i]) <= ROUNDING;
  return face.scope === scope && own.every(isSame);
}

/** Makes or moves a portal. */
export function restorePortal(world: World, { id, near, halfWidth, halfHeight }: PortalState<AnyScope>): AnyPortal {
  const portal = world.portal<2 | 3>(id);
  const isSame = portal?.halfWidth === halfWidth && portal.halfHeight === halfHeight;
  if (!isSame || portal.dimensions !== near.scope.dimensions) {
    portal?.destroy();
    return world.createPortal<2 | 3>({ id, near: faceOptions(near), halfWidth, halfHeight });
  }
  if (!isAt(portal.nearAt.current, near)) portal.setNear(faceOptions(near));
  return portal;
}

/** Makes, moves, opens or closes a link. */
export function restoreLink(portal: AnyPortal, { party, far, isOpen }: LinkState<AnyScope>): AnyLink {
  let link = portal.linkFor(party);
  if (link?.party !== party) {
    // A public link and links per party do not mix, so these are on their way out.
    for (const other of party === null ? portal.links : [link]) other?.destroy();
    link = portal.createLink({ party, far: faceOptions(far) });
  } else if (!isAt(link.farAt.current, far)) link.setFar(faceOptions(far));
  link.setOpen(isOpen);
  return link;
}
