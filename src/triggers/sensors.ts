import { Form } from '../geometry/form.js';
import { boundsOf, SolidRef } from '../geometry/solid.js';
import { Bounds } from '../math/bounds.js';
import { List } from '../math/list.js';
import { Pose } from '../math/pose.js';
import { scratch } from '../math/scratch.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyScope } from '../scene/scope.js';
import { Leaf } from '../spatial/nodes.js';
import { Tree } from '../spatial/tree.js';
import { Walk } from '../spatial/walk.js';
import { Journey } from './journey.js';
import type { Presence } from './presence.js';
import type { Zone } from './zone.js';

/** A sensor that moves gets a leaf this many times its size, so that most moves leave the tree alone. */
const MOVING_LEAF = 1.5;
/** A leaf that a dash has left more than this many times too large is made anew. */
const LOOSEST_LEAF = 8;

const form = scratch(new Form());
const pose = new Pose();
const walk = new Walk();
const swept = new Bounds();
const journey = new Journey();

function fitsSnugly(leaf: Bounds, box: Bounds): boolean {
  const { x, y, z } = box.half;
  return leaf.contains(box) && Math.max(leaf.half.x, leaf.half.y, leaf.half.z) <= LOOSEST_LEAF * Math.max(x, y, z);
}

/** One trigger collider of one volume, where it stands. */
export class Sensor {
  readonly solid = new SolidRef();
  readonly bounds = new Bounds();
  home: Sensors | null = null;
  leaf = 0;
  /** The box of its leaf, once it has moved. */
  leafBounds: Bounds | null = null;

  constructor(
    readonly zone: Zone,
    public collider: AnyCollider,
  ) {}

  /** Catches up with its collider, which is in the scope of `home`. */
  place(home: Sensors): void {
    const { collider, solid, bounds } = this;
    const at = collider.getWorldPose(pose);
    solid.setForm(collider.readForm(form));
    solid.setPose(at);
    boundsOf(bounds, form, at);
    // Its leaf holds where it began the step too, so that the trails of colliders find it all along its way.
    swept.copy(bounds);
    if (journey.measure(collider.entity).isUnbroken) swept.center.difference(swept.center, journey.chord);
    journey.carrier = null;
    swept.include(bounds);
    if (this.home === home && this.leafBounds !== null && fitsSnugly(this.leafBounds, swept)) return;
    if (this.home !== null || journey.length > 0) this.leafBounds ??= new Bounds();
    this.home?.remove(this);
    if (this.leafBounds !== null) {
      const { half } = this.leafBounds.copy(swept);
      const margin = (MOVING_LEAF - 1) * Math.max(half.x, half.y, half.z);
      half.x += margin;
      half.y += margin;
      half.z += margin;
    }
    home.add(this, this.leafBounds ?? bounds);
  }
}

/** The sensors of one scope. */
export class Sensors {
  /** Changes whenever a leaf does. */
  version = 0;
  private readonly tree = new Tree();
  private readonly byLeaf: (Sensor | null)[] = [];
  private readonly freeLeaves = new List<number>();

  add(sensor: Sensor, bounds: Bounds): void {
    sensor.home = this;
    sensor.leaf = this.freeLeaves.length > 0 ? this.freeLeaves.pop() : this.byLeaf.length;
    this.byLeaf[sensor.leaf] = sensor;
    this.tree.add(sensor.leaf, bounds);
    this.version = (this.version + 1) & 0x3fffffff;
  }

  remove(sensor: Sensor): void {
    sensor.home = null;
    this.byLeaf[sensor.leaf] = null;
    this.freeLeaves.push(sensor.leaf);
    this.tree.remove(sensor.leaf);
    this.version = (this.version + 1) & 0x3fffffff;
  }

  /** At least the sensors that touch a box around a visitor. The list is kept for its next moves. */
  near(presence: Presence, box: Bounds): List<Sensor> {
    const { near, region, reach } = presence;
    if (presence.nearIn === this && presence.nearVersion === this.version && region.contains(box)) return near;
    const { half } = region.copy(box);
    half.x += reach;
    half.y += reach;
    half.z += reach;
    presence.nearIn = this;
    presence.nearVersion = this.version;
    near.clear();
    this.tree.commit();
    walk.center.copy(region.center);
    walk.half.copy(half);
    walk.start(this.tree.nodes);
    for (let leaf = walk.nextTouching(); leaf !== Leaf.None; leaf = walk.nextTouching())
      near.push(this.byLeaf[leaf] as Sensor);
    return near;
  }
}

export function sensorsOf(scope: AnyScope): Sensors {
  scope.sensors ??= new Sensors();
  return scope.sensors;
}
