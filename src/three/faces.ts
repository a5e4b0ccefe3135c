import { Matrix4 } from 'three';
import type { Dimensions, FacePose, Link, Party, Portal, Scope } from '../index.js';
import { poseMatrix } from './poses.js';

type AnyScope = Scope<Dimensions>;

/** Takes a face's axes to those in which +z is the way in. A 2D face spans its y and is entered along its x. */
const FROM_2D = new Matrix4().set(0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1);
const ABOUT_TURN = new Matrix4().makeScale(-1, 1, -1);

/** Where a face is, with +z as the way in. */
function frameOf({ scope, position, rotation }: FacePose<Dimensions>, isFar: boolean): Matrix4 {
  const frame = poseMatrix(new Matrix4(), position, rotation);
  if (scope.dimensions === 2) frame.multiply(FROM_2D);
  return isFar ? frame.multiply(ABOUT_TURN) : frame;
}

/** Where a face leads: a scope, and the frame in it that continues the face's own. */
export interface Exit {
  readonly scope: AnyScope;
  readonly frame: Matrix4;
}

/** One side of a portal, as drawing needs it. */
export class FaceFrame {
  /** From the face's axes, in which +z is the way in, to its scope's. */
  readonly frame: Matrix4;
  readonly inverse: Matrix4;
  /** The other faces that are in the very same place. */
  readonly rivals: FaceFrame[] = [];
  private exit: (Exit & { link: Link<Dimensions>; revision: number }) | null = null;

  /** A far face has a `link`. */
  constructor(
    readonly portal: Portal<Dimensions>,
    private readonly link: Link<Dimensions> | null,
  ) {
    this.frame = frameOf(link?.far ?? portal.near, link !== null);
    this.inverse = this.frame.clone().invert();
  }

  /** Where it leads a party, or `null` if it is closed to it. */
  exitFor(party: Party | null): Exit | null {
    const link = this.linkFor(party);
    if (!link?.isOpen) return null;
    if (this.exit?.link !== link || this.exit.revision !== this.exit.scope.revision) {
      const twin = this.link === null ? link.far : this.portal.near;
      this.exit = { link, scope: twin.scope, revision: twin.scope.revision, frame: frameOf(twin, this.link !== null) };
    }
    return this.exit;
  }

  /** Of the faces in one place, a party meets its own link's, else an open one, else a public one. */
  meetingFor(party: Party | null): FaceFrame {
    let best: FaceFrame = this;
    for (let i = 0; i < this.rivals.length; i++) {
      if (this.rivals[i].claim(party) > best.claim(party)) best = this.rivals[i];
    }
    return best;
  }

  private claim(party: Party | null): number {
    const link = this.linkFor(party);
    if (link === null) return 0;
    return (link.party === null ? 1 : link.party === party ? 4 : 0) + (link.isOpen ? 2 : 0);
  }

  private linkFor(party: Party | null): Link<Dimensions> | null {
    return this.link ?? this.portal.linkFor(party);
  }
}

const known = new WeakMap<AnyScope, { revision: number; faces: FaceFrame[] }>();

/** The faces in a scope, one for each place. The list is made anew only after the scope has changed. */
export function facesIn(scope: AnyScope): readonly FaceFrame[] {
  const listed = known.get(scope);
  if (listed?.revision === scope.revision) return listed.faces;
  const byPlace = new Map<string, FaceFrame>();
  const add = (face: FaceFrame) => {
    const place = [...face.frame.elements, face.portal.halfWidth, face.portal.halfHeight];
    const key = place.map((value) => Math.round(value * 1e6)).join();
    if (byPlace.has(key)) byPlace.get(key)?.rivals.push(face);
    else byPlace.set(key, face);
  };
  for (const portal of scope.world.portals) {
    if (portal.near.scope === scope) add(new FaceFrame(portal, null));
    for (const link of portal.links) if (link.far.scope === scope) add(new FaceFrame(portal, link));
  }
  const faces = [...byPlace.values()];
  known.set(scope, { revision: scope.revision, faces });
  return faces;
}
