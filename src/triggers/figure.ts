// Tests a visitor's collider against a sensor. One of the two must act as the probe, which has to be convex.

import { castSolid } from '../geometry/cast-solid.js';
import { Contact } from '../geometry/contact.js';
import { Form } from '../geometry/form.js';
import type { Mesh } from '../geometry/mesh.js';
import { measureDepth, measurePolygonDepth } from '../geometry/nearest/depth.js';
import { Gap } from '../geometry/nearest/gap.js';
import { measureGap } from '../geometry/nearest/measure-gap.js';
import type { Outline } from '../geometry/outline.js';
import { overlapSolid } from '../geometry/overlap-solid.js';
import { Probe, ProbeKind } from '../geometry/probe.js';
import { Kind } from '../geometry/shapes.js';
import { boundsOf, SolidRef } from '../geometry/solid.js';
import { Target } from '../geometry/target.js';
import { SKIN } from '../geometry/tolerances.js';
import { Bounds } from '../math/bounds.js';
import type { Dimensions } from '../math/input.js';
import { Pose } from '../math/pose.js';
import { ownLayout, scratch } from '../math/scratch.js';
import { ORIGIN, Vec3 } from '../math/vec3.js';
import type { AnyCollider } from '../scene/collider.js';

const probe = new Probe();
const probes = [probe];
const convex = scratch(new Target());
const local = new Probe();
const target = scratch(new Target());
const gap = new Gap();
const solid = scratch(new SolidRef());
const otherForm = scratch(new Form());
const otherPose = new Pose();
const contact = new Contact();
const core = new Bounds();
const end = new Vec3();
const measured = ownLayout({ reach: NaN, depth: NaN });

/** A polygon whose points all coincide has no walls. Queries never find it, and its bounds need not hold that point. */
const isEmpty = ({ kind, model }: Form | SolidRef): boolean =>
  kind === Kind.Mesh && (model as Mesh).corners.length === 0;

function becomeProbe(form: Form, { position, rotation }: Pose): void {
  const { kind } = form;
  probe.center.copy(position);
  probe.orient(rotation);
  probe.radius = form.radius;
  probe.half.copy(form.size);
  probe.kind = kind === Kind.Sphere ? ProbeKind.Sphere : kind === Kind.Capsule ? ProbeKind.Capsule : ProbeKind.Box;
  if (kind <= Kind.Box) return;
  const { center, half } = form.coreBounds(core);
  probe.kind = ProbeKind.Convex;
  probe.half.x = Math.abs(center.x) + half.x;
  probe.half.y = Math.abs(center.y) + half.y;
  probe.half.z = Math.abs(center.z) + half.z;
  probe.convex = convex;
  solid.setForm(form);
  convex.load(solid);
}

function becomeEdge({ points }: Outline, index: number, { position, rotation }: Pose): void {
  const { center, axisY } = probe;
  center.rotated(points[index], rotation).sum(center, position);
  end.rotated(points[(index + 1) % points.length], rotation).sum(end, position);
  const { x, y } = axisY.difference(end, center);
  probe.kind = ProbeKind.Capsule;
  probe.radius = 0;
  probe.half.clear().y = Math.sqrt(x * x + y * y) / 2;
  center.x += x / 2;
  center.y += y / 2;
  axisY.normalize();
}

/** A collider at a pose, standing or about to travel by `stride`. */
export class Figure {
  readonly form = new Form();
  readonly pose = new Pose();
  readonly stride = new Vec3();
  /** The box around it, over all of its stride if it travels. */
  readonly bounds = new Bounds();
  /** After a `meets` that travelled: the share of the stride gone by the first touch. */
  share = NaN;
  /** After `boundClearance`: how far it is from the sensor at least, or minus how far it can surely move and still touch it. */
  clearance = NaN;
  private travels = false;

  release(): void {
    this.form.release();
  }

  /** Becomes a collider, standing where it is. */
  become(collider: AnyCollider): void {
    collider.readForm(this.form);
    collider.getWorldPose(this.pose);
    this.stand();
  }

  /** Call after setting `form` and `pose`. */
  stand(): void {
    this.travels = false;
    boundsOf(this.bounds, this.form, this.pose);
  }

  /** Call after setting those and `stride`. */
  travel(): void {
    this.stand();
    const { center, half } = this.bounds;
    const { x, y, z } = this.stride;
    this.travels = x !== 0 || y !== 0 || z !== 0;
    center.x += x / 2;
    center.y += y / 2;
    center.z += z / 2;
    half.x += Math.abs(x) / 2;
    half.y += Math.abs(y) / 2;
    half.z += Math.abs(z) / 2;
  }

  /** Travels a stretch. Call after setting `form`. */
  follow({ start, stride }: { start: Pose; stride: Vec3 }): void {
    this.pose.copy(start);
    this.stride.copy(stride);
    this.travel();
  }

  meets(sensor: SolidRef): boolean {
    const { form, pose } = this;
    this.share = 0;
    if (this.travels && this.staysClearOf(sensor)) return false;
    if (form.kind !== Kind.Mesh) {
      becomeProbe(form, pose);
      return this.test(sensor, 1);
    }
    sensor.getForm(otherForm);
    sensor.getPose(otherPose);
    if (otherForm.kind !== Kind.Mesh) becomeProbe(otherForm, otherPose);
    solid.setForm(form);
    solid.setPose(pose);
    return otherForm.kind === Kind.Mesh ? this.meetsPolygon(sensor) : this.test(solid, -1);
  }

  /** Sets `clearance` where it stands, unless it is a mesh, or a polygon and the sensor is not. Returns whether it did. */
  private measureClearance(sensor: SolidRef, dimensions: Dimensions): boolean {
    const { kind, radius } = this.form;
    if (kind === Kind.Mesh && sensor.kind !== Kind.Mesh) return false;
    target.load(sensor);
    becomeProbe(this.form, this.pose);
    probe.travelled = probe.start = 0;
    probe.direction.copy(this.stride);
    local.enterFrame(probe, sensor);
    if (target.kind === Kind.Mesh) {
      // Against a polygon it goes by the circles about its origin that it holds and that hold it. A polygon may hold none.
      measurePolygonDepth(measured, local.center, (sensor.model as Mesh).outline as Outline);
      const outer = radius + Math.sqrt(probe.half.x ** 2 + probe.half.y ** 2);
      const sureDepth = measured.depth + (kind === Kind.Mesh ? -outer : radius);
      this.clearance = sureDepth > 0 ? -sureDepth : Math.max(0, -measured.depth - outer);
      return true;
    }
    measureGap(gap, local, target);
    const { x, y, z } = gap.span;
    this.clearance = Math.sqrt(x * x + y * y + z * z) - local.radius - target.radius;
    if (kind === Kind.Hull || this.clearance > SKIN) return true;
    // It also stays in a sensor for as long as its centre does.
    measureDepth(measured, local.center, target, dimensions);
    if (measured.depth > 0) this.clearance -= measured.depth;
    return true;
  }

  /**
   * The same, but it also tries what that leaves open: a mesh, or flat-sided shapes that cut each other. Its point nearest
   * the sensor's origin is then mostly well inside the sensor, or beyond its reach.
   */
  boundClearance(sensor: SolidRef, dimensions: Dimensions): boolean {
    if (isEmpty(this.form) || isEmpty(sensor)) return false;
    if (this.measureClearance(sensor, dimensions) && Math.abs(this.clearance) > SKIN) return true;
    const { form, pose } = witness;
    sensor.getForm(otherForm).measureReach(measured, ORIGIN);
    solid.setForm(this.form);
    solid.setPose(this.pose);
    form.radius = 2 * measured.reach;
    becomeProbe(form, sensor.getPose(pose));
    this.clearance = measured.reach;
    if (!witness.test(solid, 1)) return true;
    form.radius = 0;
    pose.position.copy(contact.point);
    witness.measureClearance(sensor, dimensions);
    this.clearance = witness.clearance < 0 ? witness.clearance : Math.max(0, contact.distance - measured.reach);
    return this.clearance !== 0;
  }

  /** Two polygons meet if an edge of the simpler one meets the other, or if it holds the other's first edge. */
  private meetsPolygon(sensor: SolidRef): boolean {
    if (isEmpty(this.form) || isEmpty(sensor)) return false;
    const own = (this.form.model as Mesh).outline as Outline;
    const other = (otherForm.model as Mesh).outline as Outline;
    const edges = Math.min(own.points.length, other.points.length);
    const isSimpler = edges === own.points.length;
    let earliest = 1 / 0;
    for (let i = 0; i <= edges && earliest > 0; i++) {
      const isOwn = i < edges ? isSimpler : !isSimpler;
      becomeEdge(isOwn ? own : other, i % edges, isOwn ? this.pose : otherPose);
      if (isOwn ? this.test(sensor, 1) : this.test(solid, -1)) earliest = Math.min(earliest, this.share);
    }
    this.share = earliest;
    return earliest < 1 / 0;
  }

  /** Whether its stride ends short of the plane across its gap to a sensor, as nearly all that come close do. */
  private staysClearOf(sensor: SolidRef): boolean {
    if (sensor.kind === Kind.Mesh || !this.measureClearance(sensor, 3)) return false;
    const { x, y, z } = gap.span;
    const { direction } = local;
    const gain = (x * direction.x + y * direction.y + z * direction.z) / Math.sqrt(x * x + y * y + z * z);
    return this.clearance + Math.min(0, gain) > SKIN;
  }

  /** With a `sense` of -1 the probe is the sensor, which travels the other way. */
  private test(against: SolidRef, sense: 1 | -1): boolean {
    const { x, y, z } = this.stride;
    const { direction } = probe;
    probe.travelled = probe.start = 0;
    if (!this.travels) {
      direction.clear();
      return overlapSolid(probes, 1, against, contact);
    }
    const length = Math.sqrt(x * x + y * y + z * z);
    direction.x = (x * sense) / length;
    direction.y = (y * sense) / length;
    direction.z = (z * sense) / length;
    probe.limit = probe.horizon = length;
    if (probe.kind === ProbeKind.Sphere && probe.radius === 0) probe.kind = ProbeKind.Point;
    if (!castSolid(probe, against, null, contact)) return false;
    this.share = contact.distance / length;
    return true;
  }
}

/** A ball that looks for a figure's nearest point, and then that point. */
const witness = new Figure();
