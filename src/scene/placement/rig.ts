// A rig is a few colliders that move together, such as a player's hitboxes, held as one leaf of the moving tree.
// Moving one of them only marks the rig, and their poses in the scope are worked out when a query gets that far.
import type { Form } from '../../geometry/form.js';
import { boundsOf } from '../../geometry/solid.js';
import { Bounds } from '../../math/bounds.js';
import { List } from '../../math/list.js';
import { Pose } from '../../math/pose.js';
import { Vec3 } from '../../math/vec3.js';
import type { AnyCollider } from '../collider.js';
import type { AnyEntity } from '../entity.js';
import type { ScopeIndex } from './scope-index.js';

const box = new Bounds();
const before = new Pose();

export class Part {
  record = 0;
  /** The radius about its entity's origin that holds it. */
  reach = NaN;

  constructor(
    public collider: AnyCollider | null = null,
    public entity: AnyEntity | null = null,
  ) {}
}

export class Rig {
  /** It exists from this time and until just before the next. */
  from = NaN;
  to = NaN;
  count = 0;
  readonly parts: Part[] = [];
  /** The top entity, or `null` while the rig waits to be reused. */
  anchor: AnyEntity | null = null;
  index: ScopeIndex | null = null;
  /** The entities that point at it. */
  readonly members = new List<AnyEntity>();
  /** Its place among those in use. */
  place = 0;
  movedAt = 0;
  /** Whether its leaf may need to grow, and whether `local` is out of date. */
  dirty = false;
  reshaped = false;
  /** The radius about the anchor that holds it all. */
  reach = NaN;
  /** Where its leaf was put in the tree. */
  readonly insertedAt = new Vec3();

  /** Boxes in the anchor's frame: around everything, and around the anchor's own colliders. */
  private readonly local = new Bounds();
  private readonly own = new Bounds();
  private hasOwn = false;

  constructor(readonly leaf: number) {}

  add(collider: AnyCollider, form: Form, record: number): Part {
    if (this.count === 0) this.hasOwn = false;
    if (this.count === this.parts.length) this.parts.push(new Part());
    const part = this.parts[this.count++];
    part.collider = collider;
    part.entity = collider.entity;
    part.record = record;
    form.measureReach(part, collider.offset.position);
    this.reshaped = true;
    if (collider.entity === this.anchor) {
      boundsOf(box, form, collider.offset);
      if (this.hasOwn) this.own.include(box);
      else this.own.copy(box);
      this.hasOwn = true;
    }
    return part;
  }

  clear(): void {
    for (let i = 0; i < this.count; i++) this.parts[i].collider = this.parts[i].entity = null;
    this.count = 0;
    this.anchor = null;
    this.to = -Infinity;
  }

  /** Parts below the anchor count as balls, so that their rotations do not matter. */
  private measureLocal(anchor: AnyEntity, pathTick: number): void {
    const { local } = this;
    const { center, half } = local.copy(this.own);
    // With no colliders of its own, the anchor's box starts inside out.
    const none = this.hasOwn ? 0 : 1 / 0;
    let minX = center.x - half.x + none;
    let minY = center.y - half.y + none;
    let minZ = center.z - half.z + none;
    let maxX = center.x + half.x - none;
    let maxY = center.y + half.y - none;
    let maxZ = center.z + half.z - none;
    for (let i = 0; i < this.count; i++) {
      let radius = this.parts[i].reach;
      for (let entity = this.parts[i].entity as AnyEntity; entity !== anchor; entity = entity.above as AnyEntity) {
        const { x, y, z } = entity.pose.position;
        if (entity.movedAt === pathTick) radius += entity.travel;
        if (entity.above !== anchor) {
          radius += Math.sqrt(x * x + y * y + z * z);
          continue;
        }
        minX = Math.min(minX, x - radius);
        minY = Math.min(minY, y - radius);
        minZ = Math.min(minZ, z - radius);
        maxX = Math.max(maxX, x + radius);
        maxY = Math.max(maxY, y + radius);
        maxZ = Math.max(maxZ, z + radius);
      }
    }
    center.x = (minX + maxX) / 2;
    center.y = (minY + maxY) / 2;
    center.z = (minZ + maxZ) / 2;
    half.x = (maxX - minX) / 2;
    half.y = (maxY - minY) / 2;
    half.z = (maxZ - minZ) / 2;
    this.reach = Math.sqrt(Math.max(-minX, maxX) ** 2 + Math.max(-minY, maxY) ** 2 + Math.max(-minZ, maxZ) ** 2);
    this.reshaped = false;
  }

  /** Writes a box that holds it now, and wherever it has been in this step if the past can see that. */
  measure(out: Bounds): Bounds {
    const anchor = this.anchor as AnyEntity;
    const { clock, log } = anchor.scene;
    const pathTick = this.from <= clock.tick ? clock.tick : -1;
    if (this.reshaped) this.measureLocal(anchor, pathTick);
    const { center, half } = out.around(this.local, anchor.worldPose);

    let stray = 0;
    let lever = this.reach;
    for (let entity: AnyEntity | null = anchor; entity !== null; entity = entity.above) {
      const { position, rotation } = entity.pose;
      if (entity.movedAt === pathTick) {
        const { position: from, rotation: q } = log.poseAt(entity, clock.stepStart, before);
        const { travel } = entity;
        const cosine = q.x * rotation.x + q.y * rotation.y + q.z * rotation.z + q.w * rotation.w;
        stray += 2 * lever * Math.sqrt(Math.max(0, 1 - cosine * cosine));
        lever += travel;
        if (entity !== anchor || entity.above !== null) stray += travel;
        else {
          // A root's box is drawn out to where it started. A path of known length stays within an ellipse about that line.
          const backX = (from.x - position.x) / 2;
          const backY = (from.y - position.y) / 2;
          const backZ = (from.z - position.z) / 2;
          center.x += backX;
          center.y += backY;
          center.z += backZ;
          half.x += Math.abs(backX);
          half.y += Math.abs(backY);
          half.z += Math.abs(backZ);
          stray += Math.sqrt(Math.max(0, (travel * travel) / 4 - backX * backX - backY * backY - backZ * backZ));
        }
      }
      lever += Math.sqrt(position.x * position.x + position.y * position.y + position.z * position.z);
    }
    half.x += stray;
    half.y += stray;
    half.z += stray;
    return out;
  }
}
