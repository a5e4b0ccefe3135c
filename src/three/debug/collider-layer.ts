import { Group, Matrix4 } from 'three';
import type { Collider, Dimensions, Entity, Scope, Shape, Shape2D } from '../../index.js';
import { offsetMatrix, poseMatrix } from '../poses.js';
import { Batch, type Copy } from './batch.js';
import type { Look, Looks } from './looks.js';
import { type Piece, piecesOf } from './pieces.js';

type AnyEntity = Entity<Dimensions>;

/** A collider as it is drawn. */
interface Drawn {
  readonly collider: Collider<Dimensions>;
  readonly entity: AnyEntity;
  readonly shape: Shape | Shape2D;
  readonly look: Look;
  readonly copies: readonly Copy[];
  /** The revision of the scope in which it was last found. */
  foundIn: number;
}

const pose = new Matrix4();
const matrix = new Matrix4();

const settle = (batch: Batch) => batch.settle();
const settleAll = (batches: Map<Piece, Batch>) => batches.forEach(settle);

/** Draws the colliders of one scope. It lists them only after the scope has changed, and places only what has moved. */
export class ColliderLayer {
  readonly solids = new Group();
  readonly volumes = new Group();
  private readonly byCollider = new Map<Collider<Dimensions>, Drawn>();
  private readonly batches = new Map<Look, Map<Piece, Batch>>();
  private drawn: Drawn[] = [];
  private revision = -1;
  private tick = 0;

  constructor(
    private readonly scope: Scope<Dimensions>,
    private readonly looks: Looks,
    private readonly filter: (collider: Collider<Dimensions>) => boolean,
  ) {}

  update(): void {
    if (this.revision !== this.scope.revision) this.list();
    const { drawn, tick } = this;
    for (let i = 0; i < drawn.length; i++) {
      let mover: AnyEntity | null = drawn[i].entity;
      while (mover !== null && mover.lastMoved < tick) mover = mover.parent;
      if (mover !== null) this.place(drawn[i]);
    }
    this.batches.forEach(settleAll);
    this.tick = this.scope.world.tick;
  }

  dispose(): void {
    for (const batches of this.batches.values()) for (const batch of batches.values()) batch.dispose();
  }

  private list(): void {
    const before = this.drawn;
    this.revision = this.scope.revision;
    this.drawn = [];
    for (const entity of this.scope.entities) {
      let isActive = true;
      let isOnBody = false;
      for (let above: AnyEntity | null = entity; above !== null; above = above.parent) {
        isActive &&= above.active;
        isOnBody ||= above.body !== 'none';
      }
      if (!isActive) continue;
      for (const collider of entity.colliders) {
        if (!collider.enabled || !this.filter(collider)) continue;
        const look = this.looks[collider.isTrigger ? 'volume' : isOnBody ? 'body' : 'scenery'];
        // Most colliders keep their place in the list, which spares looking them up.
        const same = before[this.drawn.length];
        const known = same?.collider === collider ? same : this.byCollider.get(collider);
        const drawn = known?.shape === collider.shape && known.look === look ? known : this.add(collider, look);
        drawn.foundIn = this.revision;
        this.drawn.push(drawn);
      }
    }
    for (const drawn of before) if (drawn.foundIn !== this.revision) this.remove(drawn);
  }

  private add(collider: Collider<Dimensions>, look: Look): Drawn {
    const { shape, entity, isTrigger } = collider;
    const batches = this.batches.get(look) ?? new Map<Piece, Batch>();
    this.batches.set(look, batches);
    offsetMatrix(matrix, collider);
    const copies = piecesOf(shape, this.scope.dimensions).map(([piece, local]) => {
      const batch = batches.get(piece) ?? new Batch(piece, look, isTrigger ? this.volumes : this.solids);
      batches.set(piece, batch);
      return batch.add(local.premultiply(matrix));
    });
    const drawn = { collider, entity, shape, look, copies, foundIn: this.revision };
    this.byCollider.set(collider, drawn);
    this.place(drawn);
    return drawn;
  }

  private remove(drawn: Drawn): void {
    if (this.byCollider.get(drawn.collider) === drawn) this.byCollider.delete(drawn.collider);
    for (const copy of drawn.copies) {
      const { batch } = copy;
      batch.remove(copy);
      if (!batch.isEmpty) continue;
      batch.dispose();
      this.batches.get(batch.look)?.delete(batch.piece);
    }
  }

  private place({ entity, copies }: Drawn): void {
    poseMatrix(pose, entity.worldPosition, entity.worldRotation);
    for (let i = 0; i < copies.length; i++)
      copies[i].batch.place(copies[i], matrix.multiplyMatrices(pose, copies[i].local));
  }
}
