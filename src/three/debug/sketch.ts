import {
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  Group,
  LineBasicMaterial,
  LineSegments,
  Points,
  PointsMaterial,
  Vector3,
} from 'three';
import type { Vector } from '../../index.js';
import { recentre } from './recentre.js';

const STYLE = { vertexColors: true, transparent: true, depthWrite: false, toneMapped: false, fog: false };
const DOT_PIXELS = 8;

/** Coloured vertices that are gathered, and then handed to an object. */
class Marks {
  private points: Vector3[] = [];
  private colors: number[] = [];

  constructor(
    readonly object: LineSegments<BufferGeometry, LineBasicMaterial> | Points<BufferGeometry, PointsMaterial>,
  ) {
    object.renderOrder = 1;
    object.visible = false;
  }

  add(point: Vector, color: string): void {
    this.points.push(new Vector3().copy(point));
    this.colors.push(...new Color(color));
  }

  finish(): void {
    const origin = this.object.position.setScalar(0);
    recentre(origin, this.points);
    const positions = this.points.flatMap((point) => point.sub(origin).toArray());
    this.object.geometry.dispose();
    this.object.geometry = new BufferGeometry()
      .setAttribute('position', new Float32BufferAttribute(positions, 3))
      .setAttribute('color', new Float32BufferAttribute(this.colors, 3));
    this.object.visible = positions.length > 0;
    this.points = [];
    this.colors = [];
  }
}

/** Lines and dots that are drawn anew whenever they change. */
export class Sketch extends Group {
  private readonly lines: Marks;
  private readonly dots: Marks;

  constructor(opacity = 1) {
    super();
    this.lines = new Marks(new LineSegments(new BufferGeometry(), new LineBasicMaterial({ ...STYLE, opacity })));
    // A dot on a surface would be half hidden by it.
    const dot = new PointsMaterial({ ...STYLE, size: DOT_PIXELS, sizeAttenuation: false, depthTest: false });
    this.dots = new Marks(new Points(new BufferGeometry(), dot));
    this.add(this.lines.object, this.dots.object);
  }

  line(color: string, ...points: Vector[]): void {
    for (let i = 1; i < points.length; i++) {
      this.lines.add(points[i - 1], color);
      this.lines.add(points[i], color);
    }
  }

  dot(color: string, point: Vector): void {
    this.dots.add(point, color);
  }

  /** Shows what was drawn since the last call, and nothing else. */
  finish(): void {
    this.lines.finish();
    this.dots.finish();
  }

  release(): void {
    for (const { object } of [this.lines, this.dots]) {
      object.geometry.dispose();
      object.material.dispose();
    }
  }
}
