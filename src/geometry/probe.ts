import type { Quat } from '../math/quat.js';
import { UNIT_X, UNIT_Y, UNIT_Z, Vec3 } from '../math/vec3.js';
import { Solid, type SolidRef } from './solid.js';
import type { Target } from './target.js';
import { GRAZE, PARALLEL } from './tolerances.js';

export const enum ProbeKind {
  /** A ray, or a sphere with no radius. */
  Point,
  Sphere,
  Capsule,
  Box,
  /** Any other convex shape, given by `convex`. Only colliders that visit trigger volumes are these. */
  Convex,
}

/** The shape that a query looks with: a box of sizes `half`, some of them 0, rounded by `radius`. */
export class Probe {
  kind = ProbeKind.Point;
  readonly center = new Vec3();
  /** Unit length for a cast, zero for an overlap. */
  readonly direction = new Vec3();
  /** A capsule lies along `axisY` and uses no other. */
  readonly axisX = new Vec3().copy(UNIT_X);
  readonly axisY = new Vec3().copy(UNIT_Y);
  readonly axisZ = new Vec3().copy(UNIT_Z);
  readonly half = new Vec3();
  radius = NaN;
  convex: Target | null = null;

  /** How far along the cast it is when its centre is at `center`. */
  travelled = NaN;
  /** The stretch of the cast in which contacts count. */
  start = NaN;
  limit = NaN;
  /** How far along to look for whether a touch goes on to dig in or merely slides past. */
  horizon = NaN;

  orient(rotation: Quat): void {
    const { x, y, z, w } = rotation;
    const { axisX, axisY, axisZ } = this;
    axisX.x = 1 - 2 * (y * y + z * z);
    axisX.y = 2 * (x * y + z * w);
    axisX.z = 2 * (x * z - y * w);
    axisY.x = 2 * (x * y - z * w);
    axisY.y = 1 - 2 * (x * x + z * z);
    axisY.z = 2 * (y * z + x * w);
    axisZ.cross(axisX, axisY);
  }

  /** Takes another probe's shape and direction, turned. */
  copyTurned(probe: Probe, turn: Quat): void {
    this.kind = probe.kind;
    this.radius = probe.radius;
    this.horizon = probe.horizon;
    this.half.copy(probe.half);
    this.direction.rotated(probe.direction, turn);
    if (probe.kind < ProbeKind.Capsule) return;
    this.axisX.rotated(probe.axisX, turn);
    this.axisY.rotated(probe.axisY, turn);
    this.axisZ.rotated(probe.axisZ, turn);
  }

  /** Writes half the size of the axis-aligned box around it. */
  measure(extent: Vec3): void {
    const { axisX, axisY, axisZ, radius } = this;
    if (this.kind < ProbeKind.Capsule) {
      extent.x = extent.y = extent.z = radius;
      return;
    }
    const { x, y, z } = this.half;
    extent.x = radius + Math.abs(axisX.x) * x + Math.abs(axisY.x) * y + Math.abs(axisZ.x) * z;
    extent.y = radius + Math.abs(axisX.y) * x + Math.abs(axisY.y) * y + Math.abs(axisZ.y) * z;
    extent.z = radius + Math.abs(axisX.z) * x + Math.abs(axisY.z) * y + Math.abs(axisZ.z) * z;
  }

  /** Writes how far it reaches from its centre along each of three unit axes. */
  measureAlong(extent: Vec3, right: Vec3, up: Vec3, forward: Vec3): void {
    const { axisX: a, axisY: b, axisZ: c, half, radius } = this;
    extent.x = extent.y = extent.z = radius;
    for (let i = 0; i < 3 && this.kind >= ProbeKind.Capsule; i++) {
      const { x, y, z } = i === 0 ? right : i === 1 ? up : forward;
      const reach =
        radius +
        Math.abs(a.x * x + a.y * y + a.z * z) * half.x +
        Math.abs(b.x * x + b.y * y + b.z * z) * half.y +
        Math.abs(c.x * x + c.y * y + c.z * z) * half.z;
      if (i === 0) extent.x = reach;
      else if (i === 1) extent.y = reach;
      else extent.z = reach;
    }
  }

  /** Writes the way from its centre to the middle of the part that lies farthest along a unit direction. */
  reachToward(out: Vec3, direction: Vec3): Vec3 {
    const { half, radius } = this;
    const { x, y, z } = this.toOwnAxes(out, direction);
    out.x = Math.abs(x) > PARALLEL ? Math.sign(x) * half.x : 0;
    out.y = Math.abs(y) > PARALLEL ? Math.sign(y) * half.y : 0;
    out.z = Math.abs(z) > PARALLEL ? Math.sign(z) * half.z : 0;
    this.fromOwnAxes(out, out);
    out.x += direction.x * radius;
    out.y += direction.y * radius;
    out.z += direction.z * radius;
    return out;
  }

  /** Becomes `probe` at the start of its stretch, seen from a solid's own frame, with distances counted from there. */
  enterFrame(probe: Probe, { data, at }: SolidRef): void {
    const x = data[at + Solid.TurnX];
    const y = data[at + Solid.TurnY];
    const z = data[at + Solid.TurnZ];
    const w = data[at + Solid.TurnW];
    // The solid's axes. Every query passes through here, so the products are written out to stay in registers.
    const xx = 1 - 2 * (y * y + z * z);
    const xy = 2 * (x * y + z * w);
    const xz = 2 * (x * z - y * w);
    const yx = 2 * (x * y - z * w);
    const yy = 1 - 2 * (x * x + z * z);
    const yz = 2 * (y * z + x * w);
    const zx = 2 * (x * z + y * w);
    const zy = 2 * (y * z - x * w);
    const zz = 1 - 2 * (x * x + y * y);

    const { start, kind } = probe;
    const { x: dx, y: dy, z: dz } = probe.direction;
    const ahead = start - probe.travelled;
    const px = probe.center.x - data[at + Solid.X] + dx * ahead;
    const py = probe.center.y - data[at + Solid.Y] + dy * ahead;
    const pz = probe.center.z - data[at + Solid.Z] + dz * ahead;
    const { center, direction } = this;
    center.x = xx * px + xy * py + xz * pz;
    center.y = yx * px + yy * py + yz * pz;
    center.z = zx * px + zy * py + zz * pz;
    direction.x = xx * dx + xy * dy + xz * dz;
    direction.y = yx * dx + yy * dy + yz * dz;
    direction.z = zx * dx + zy * dy + zz * dz;
    this.kind = kind;
    this.radius = probe.radius;
    // Rounding must not hide a contact that ties with the one which set the limit.
    this.limit = probe.limit - start + GRAZE;
    this.horizon = probe.horizon - start;
    this.half.copy(probe.half);
    if (kind < ProbeKind.Capsule) return;

    const { axisX, axisY } = this;
    const { x: ux, y: uy, z: uz } = probe.axisY;
    axisY.x = xx * ux + xy * uy + xz * uz;
    axisY.y = yx * ux + yy * uy + yz * uz;
    axisY.z = zx * ux + zy * uy + zz * uz;
    if (kind === ProbeKind.Capsule) return;

    const { x: rx, y: ry, z: rz } = probe.axisX;
    axisX.x = xx * rx + xy * ry + xz * rz;
    axisX.y = yx * rx + yy * ry + yz * rz;
    axisX.z = zx * rx + zy * ry + zz * rz;
    this.axisZ.cross(axisX, axisY);
    this.convex = probe.convex;
  }

  /** Writes a direction in this probe's own axes. */
  toOwnAxes(out: Vec3, direction: Vec3): Vec3 {
    return out.alongAxes(direction, this.axisX, this.axisY, this.axisZ);
  }

  fromOwnAxes(out: Vec3, { x, y, z }: Vec3): Vec3 {
    const { axisX, axisY, axisZ } = this;
    out.x = axisX.x * x + axisY.x * y + axisZ.x * z;
    out.y = axisX.y * x + axisY.y * y + axisZ.y * z;
    out.z = axisX.z * x + axisY.z * y + axisZ.z * z;
    return out;
  }
}
