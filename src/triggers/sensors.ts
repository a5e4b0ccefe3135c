import { Form, type Model } from '../geometry/form.js';
import { Kind } from '../geometry/shapes.js';
import { boundsOf, Solid, SolidRef } from '../geometry/solid.js';
import { Bounds } from '../math/bounds.js';
import { enlarged, List } from '../math/list.js';
import { Pose } from '../math/pose.js';
import { ownLayout, scratch } from '../math/scratch.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyScope } from '../scene/scope.js';
import { Tree } from '../spatial/tree.js';
import { Seek, Walk } from '../spatial/walk.js';
import { Journey } from './journey.js';
import type { Zone } from './zone.js';

/** A sensor that moves gets a leaf with this share of its size to spare, and a new one once that is down to the next. */
const ROOM = 0.8;
const LEAST_ROOM = 0.1;
/** A leaf that a dash has left more than this many times too large is made anew. */
const LOOSEST_LEAF = 8;

/** The layout of a sensor's row, which starts with the 12 numbers of a `Solid`. */
export const enum Row {
  /** 1 if it has moved, and so may be anywhere in its leaf. */
  Roams = 12,
  /** The box of its leaf: its centre, then its half sizes. */
  X,
  Y,
  Z,
  HalfX,
  HalfY,
  HalfZ,
  Size,
}

const form = scratch(new Form());
const pose = new Pose();
const walk = new Walk();
const swept = new Bounds();
const leafBox = new Bounds();
const journey = new Journey();
/** Of the sensor at hand: the radius about its entity's origin that holds it, and how far it is from its leaf's sides. */
const measured = ownLayout({ reach: NaN, room: NaN });

/** One trigger collider of one volume. Where it stands is in its row of `home`. */
export class Sensor {
  home: Sensors | null = null;
  leaf = 0;
  model: Model | null = null;
  roams = false;
  /** Whether its leaf has been hung since the last step, so that leeways take no account of it. */
  isNew = false;

  constructor(
    readonly zone: Zone,
    public collider: AnyCollider,
  ) {}

  /** It holds until the next solid of that scope's sensors is asked for. */
  get solid(): SolidRef {
    return (this.home as Sensors).solidAt(this.leaf);
  }

  /** Catches up with its collider, which is in the scope of `home`, and narrows its zone's leeway to its leaf. */
  place(home: Sensors): void {
    const { collider, zone } = this;
    boundsOf(swept, collider.readForm(form), collider.getWorldPose(pose));
    // Its leaf holds where it began the step too, so that the trails of colliders find it all along its way.
    if (journey.measure(collider.entity).isUnbroken) {
      leafBox.copy(swept).center.difference(swept.center, journey.chord);
      swept.include(leafBox);
    }
    if (this.home !== home || !this.roams || !this.fitsLeaf(home)) this.hangIn(home);
    const { solid } = this;
    solid.setForm(form);
    solid.setPose(pose);
    this.model = form.model;
    form.measureReach(measured, collider.offset.position);
    zone.reach = Math.max(zone.reach, measured.reach);
    zone.leeway = Math.min(zone.leeway, measured.room);
  }

  pose(): void {
    this.solid.setPose(this.collider.getWorldPose(pose));
  }

  private fitsLeaf(home: Sensors): boolean {
    const { center, half } = home.getLeafBox(leafBox, this.leaf);
    const { x, y, z } = swept.half;
    const size = Math.max(x, y, z);
    measured.room = Math.min(
      half.x - x - Math.abs(center.x - swept.center.x),
      half.y - y - Math.abs(center.y - swept.center.y),
      half.z - z - Math.abs(center.z - swept.center.z),
    );
    return measured.room >= LEAST_ROOM * size && Math.max(half.x, half.y, half.z) <= LOOSEST_LEAF * size;
  }

  private hangIn(home: Sensors): void {
    this.roams ||= this.home !== null || journey.length > 0;
    if (this.home !== home) this.home?.remove(this);
    const { half } = swept;
    const room = ROOM * Math.max(half.x, half.y, half.z);
    // Room that one more such move would use up is no help.
    measured.room = this.roams && journey.length < room ? room : 0;
    half.x += measured.room;
    half.y += measured.room;
    half.z += measured.room;
    home.hang(this, swept);
    this.isNew = true;
  }
}

/** The sensors of one scope. A visitor rules most of them out by their rows, and never reads their objects. */
export class Sensors {
  /** No leeway in the scope is longer. */
  longestLeeway = NaN;
  rows: Float64Array = new Float64Array(0);
  private readonly tree = new Tree();
  private readonly byLeaf: (Sensor | null)[] = [];
  private readonly freeLeaves = new List<number>();
  private readonly solid = new SolidRef();

  constructor() {
    this.longestLeeway = 0;
  }

  /** Gives a sensor a leaf, or moves the one that it has. */
  hang(sensor: Sensor, bounds: Bounds): void {
    const leaf = sensor.home === this ? sensor.leaf : (this.freeLeaves.take() ?? this.byLeaf.length);
    const at = leaf * Row.Size;
    if (at >= this.rows.length) this.solid.data = this.rows = enlarged(this.rows, at + Row.Size);
    this.rows[at + Row.Roams] = +sensor.roams;
    bounds.store(this.rows, at + Row.X);
    sensor.home = this;
    sensor.leaf = leaf;
    this.byLeaf[leaf] = sensor;
    if (this.has(leaf)) this.tree.move(leaf, bounds);
    else this.tree.add(leaf, bounds);
  }

  remove(sensor: Sensor): void {
    sensor.home = sensor.model = this.solid.model = null;
    this.byLeaf[sensor.leaf] = null;
    this.freeLeaves.push(sensor.leaf);
    this.tree.remove(sensor.leaf);
  }

  has(leaf: number): boolean {
    return this.tree.has(leaf);
  }

  roams(leaf: number): boolean {
    return this.rows[leaf * Row.Size + Row.Roams] === 1;
  }

  at(leaf: number): Sensor {
    return this.byLeaf[leaf] as Sensor;
  }

  solidAt(leaf: number): SolidRef {
    const { solid } = this;
    solid.at = leaf * Row.Size;
    solid.kind = this.rows[solid.at + Solid.Kind] | 0;
    solid.model = solid.kind >= Kind.Hull ? this.at(leaf).model : null;
    return solid;
  }

  getLeafBox(out: Bounds, leaf: number): Bounds {
    return out.load(this.rows, leaf * Row.Size + Row.X);
  }

  /** Starts a walk whose `next` gives the leaves that touch a box. */
  near({ center, half }: Bounds): Walk {
    this.tree.commit();
    walk.center.copy(center);
    walk.half.copy(half);
    walk.start(this.tree.nodes, Seek.Touching);
    return walk;
  }
}

export function sensorsOf(scope: AnyScope): Sensors {
  scope.sensors ??= new Sensors();
  return scope.sensors;
}
