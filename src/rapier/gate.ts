// What a face is to the bodies near it: a barrier where it is closed to them, and a doorway where it is open. Each has
// Rapier colliders that only those bodies touch.
import type { ColliderDesc } from '@dimforge/rapier3d-compat';
import { Form } from '../geometry/form.js';
import type { Bounds } from '../math/bounds.js';
import { Pose } from '../math/pose.js';
import type { Face } from '../portals/face.js';
import { createHits } from '../queries/hit.js';
import type { AnyCollider, Collider } from '../scene/collider.js';
import type { Scope } from '../scene/scope.js';
import { Carver, senseOf } from './carving.js';
import type { Part, Stage } from './stage.js';

/** Half the thickness (metres) of the slab behind a closed face. */
const HALF_SLAB = 0.1;

const form = new Form();
const offset = new Pose();
const placed = new Pose();
const relative = new Pose();
let hits = createHits(16);

export abstract class Gate {
  /** How many bodies are at it, and for how many steps there have been none. */
  users = 0;
  idle = 0;

  constructor(
    protected readonly stage: Stage,
    readonly face: Face,
    /** The face that it leads to, or `null` if it is closed. */
    readonly twin: Face | null,
    /** For a closed face: an open one in front, whose opening is cut out of it. */
    readonly opening: Face | null = null,
  ) {}

  /** Gets ready for a step in which it has users. */
  prepare(): void {}

  abstract dispose(): void;

  /** Makes parts of pieces that were cut in the frame of a face. */
  protected addPieces(pieces: (ColliderDesc | null)[], { pose }: Face, source: Collider | null): Part[] {
    return pieces.flatMap((piece) => {
      if (piece === null) return [];
      Object.assign(offset.position, piece.translation);
      return this.stage.addPart(piece, placed.compose(pose, offset), source, this);
    });
  }
}

export class Barrier extends Gate {
  private readonly parts: Part[];

  constructor(stage: Stage, face: Face, opening: Face | null) {
    super(stage, face, null, opening);
    const { rapier } = stage.setup;
    offset.position.clear().z = senseOf(face) * HALF_SLAB;
    placed.compose(face.pose, offset);
    if (opening === null) {
      this.parts = [stage.addPart(rapier.ColliderDesc.cuboid(face.half.x, face.half.y, HALF_SLAB), placed, null, this)];
      return;
    }
    face.outline(form).size.z = HALF_SLAB;
    // A box is cut right through, whatever the depth.
    const carver = new Carver(rapier, opening, 0, stage.world.gravity);
    this.parts = this.addPieces(carver.pierce(form, relative.relative(opening.pose, placed)), opening, null);
  }

  dispose(): void {
    for (const part of this.parts) this.stage.removePart(part);
  }
}

/** The pieces that were cut from a collider, and how it was then. */
interface StandIn {
  readonly shape: unknown;
  readonly pose: Pose;
  readonly parts: Part[];
}

export class Doorway extends Gate {
  /** How far from the rectangle its users can reach. */
  depth = 2;
  /** The colliders of this scope that the opening passes through. Its users touch their pieces instead. */
  readonly pierced = new Map<AnyCollider, StandIn>();
  private readonly borrowed = new Map<AnyCollider, StandIn>();
  private carver: Carver | null = null;
  private sceneryVersion = -1;

  override prepare(): void {
    const { stage, face, depth } = this;
    if (this.carver?.depth !== depth) {
      this.dispose();
      this.carver = new Carver(stage.setup.rapier, face, depth, stage.world.gravity);
    } else if (this.sceneryVersion === stage.scenery.version) return;
    this.renew(this.pierced, face, this.carver.tunnel, this.carver);
    this.renew(this.borrowed, this.twin as Face, this.carver.beyond, this.carver);
    this.sceneryVersion = stage.scenery.version;
  }

  dispose(): void {
    for (const standIns of [this.pierced, this.borrowed]) {
      for (const collider of standIns.keys()) this.drop(standIns, collider);
    }
  }

  /** Keeps a stand-in for each piece of scenery in a region at one of the two faces. */
  private renew(standIns: Map<AnyCollider, StandIn>, face: Face, region: Bounds, carver: Carver): void {
    const count = this.findScenery(face, region);
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const { collider } = hits[i];
      if (collider === null) continue;
      kept++;
      relative.relative(face.pose, collider.getWorldPose(placed));
      const old = standIns.get(collider);
      if (old?.shape === collider.shape && old.pose.equals(relative)) continue;
      this.drop(standIns, collider);
      standIns.set(collider, this.cut(collider, new Pose().copy(relative), carver, standIns === this.borrowed));
    }
    if (standIns.size === kept) return;
    const found = new Set<AnyCollider | null>(hits.slice(0, count).map((hit) => hit.collider));
    for (const collider of standIns.keys()) if (!found.has(collider)) this.drop(standIns, collider);
  }

  private findScenery({ scope, pose }: Face, region: Bounds): number {
    offset.position.copy(region.center);
    const { position, rotation } = placed.compose(pose, offset);
    const { query } = this.stage.scenery;
    for (; ; hits = createHits(2 * hits.length)) {
      const count = scope.world.queries.overlapBox(null, scope as Scope, position, region.half, rotation, hits, query);
      if (count < hits.length) return count;
    }
  }

  private cut(collider: Collider, pose: Pose, carver: Carver, isBorrowed: boolean): StandIn {
    collider.readForm(form);
    const pieces = isBorrowed ? carver.borrow(form, pose) : carver.pierce(form, pose);
    return { shape: collider.shape, pose, parts: this.addPieces(pieces, this.face, collider) };
  }

  private drop(standIns: Map<AnyCollider, StandIn>, collider: AnyCollider): void {
    for (const part of standIns.get(collider)?.parts ?? []) this.stage.removePart(part);
    standIns.delete(collider);
  }
}
