// A solid is a shape at a pose, stored as a run of doubles so that testing it touches as little memory as possible.
import type { Bounds } from '../math/bounds.js';
import type { Pose } from '../math/pose.js';
import type { Form, Model } from './form.js';
import { Kind } from './shapes.js';

/** The layout of a solid. Its owner may keep numbers of its own after `Length`. */
export const enum Solid {
  Kind,
  X,
  Y,
  Z,
  TurnX,
  TurnY,
  TurnZ,
  TurnW,
  SizeX,
  SizeY,
  SizeZ,
  Radius,
  Length,
}

/** Points at one solid. */
export class SolidRef {
  data: Float64Array = new Float64Array(Solid.Length);
  at = 0;
  kind = Kind.Sphere;
  model: Model | null = null;

  release(): void {
    this.model = null;
  }

  setForm({ kind, size, radius, model }: Form): void {
    const { data, at } = this;
    data[at + Solid.Kind] = kind;
    data[at + Solid.SizeX] = size.x;
    data[at + Solid.SizeY] = size.y;
    data[at + Solid.SizeZ] = size.z;
    data[at + Solid.Radius] = radius;
    this.kind = kind;
    this.model = model;
  }

  getForm(form: Form): Form {
    const { data, at } = this;
    form.kind = this.kind;
    form.size.x = data[at + Solid.SizeX];
    form.size.y = data[at + Solid.SizeY];
    form.size.z = data[at + Solid.SizeZ];
    form.radius = data[at + Solid.Radius];
    form.model = this.model;
    return form;
  }

  setPose(pose: Pose): void {
    pose.store(this.data, this.at + Solid.X);
  }

  getPose(pose: Pose): Pose {
    return pose.load(this.data, this.at + Solid.X);
  }
}

/** The box around a form placed at a pose. */
export function boundsOf(out: Bounds, form: Form, pose: Pose): Bounds {
  const { half } = out.around(form.coreBounds(out), pose);
  half.x += form.radius;
  half.y += form.radius;
  half.z += form.radius;
  return out;
}
