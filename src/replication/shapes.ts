// Small shapes travel inside their colliders. Hulls, meshes and polygons go by a key made from their content, so that
// each is sent and built once, and not at all to a process that has it from the level.
import type { Shape, Shape2D } from '../index.js';
import { Hash } from './hash.js';

export type AnyShape = Shape | Shape2D;
/** A small shape, or the key of a large one. */
export type ShapeRef = AnyShape | number;
export type ShapeTable = Map<number, AnyShape>;

const refs = new WeakMap<AnyShape, ShapeRef>();

const asFloats = (values: ArrayLike<number>) =>
  values instanceof Float32Array || values instanceof Float64Array ? values : Float64Array.from(values);

/** A shape with only its own fields, since the game's object may carry anything. */
export function bareShape(shape: AnyShape): AnyShape {
  switch (shape.type) {
    case 'sphere':
    case 'circle':
      return { type: shape.type, radius: shape.radius };
    case 'capsule':
    case 'cylinder':
      return { type: shape.type, radius: shape.radius, halfHeight: shape.halfHeight };
    case 'rectangle':
      return { type: shape.type, halfWidth: shape.halfWidth, halfHeight: shape.halfHeight };
    case 'box': {
      const { x, y, z } = shape.halfExtents;
      return { type: shape.type, halfExtents: { x, y, z } };
    }
    case 'polygon':
      return { type: shape.type, points: shape.points.map(({ x, y }) => ({ x, y })) };
    case 'hull':
      return { type: shape.type, positions: asFloats(shape.positions) };
    case 'mesh':
      return { type: shape.type, positions: asFloats(shape.positions), indices: Uint32Array.from(shape.indices) };
  }
}

function makeRef(shape: AnyShape): ShapeRef {
  const hash = new Hash().text(shape.type);
  if ('positions' in shape) hash.words(asFloats(shape.positions));
  else if ('points' in shape) hash.words(Float64Array.from(shape.points.flatMap(({ x, y }) => [x, y])));
  else return shape;
  return ('indices' in shape ? hash.words(shape.indices as Uint32Array) : hash).finish();
}

export function refOf(shape: AnyShape): ShapeRef {
  let ref = refs.get(shape);
  if (ref === undefined) {
    ref = makeRef(bareShape(shape));
    refs.set(shape, ref);
  }
  return ref;
}

export function isSameShape(shape: AnyShape, ref: ShapeRef): boolean {
  const own = refOf(shape);
  return typeof own === 'number' ? own === ref : JSON.stringify(own) === JSON.stringify(ref);
}

/** The large shapes that a process knows: its level's for good, and others for as long as a collider has them. */
export class ShapeStore {
  private readonly fromLevel: ShapeTable = new Map();
  private readonly received = new Map<number, WeakRef<AnyShape>>();
  private readonly janitor = new FinalizationRegistry<number>((key) => {
    if (this.find(key) === undefined) this.received.delete(key);
  });

  addFromLevel(shape: AnyShape): void {
    if (!('positions' in shape || 'points' in shape)) return;
    this.fromLevel.set(refOf(shape) as number, shape);
  }

  isFromLevel(key: number): boolean {
    return this.fromLevel.has(key);
  }

  /** Sums up the level's shapes. Processes that differ in it cannot leave those out. */
  get fingerprint(): number {
    return new Hash().words(Float64Array.from(this.fromLevel.keys()).sort()).finish();
  }

  find(key: number): AnyShape | undefined {
    return this.fromLevel.get(key) ?? this.received.get(key)?.deref();
  }

  /** The shape that a collider refers to, given those that came in the same message. */
  resolve(ref: ShapeRef, sent: ShapeTable): AnyShape {
    if (typeof ref !== 'number') return ref;
    const known = this.find(ref);
    if (known !== undefined) return known;
    const shape = sent.get(ref);
    if (shape === undefined) throw new RangeError(`shape ${ref} was never sent`);
    refs.set(shape, ref);
    this.received.set(ref, new WeakRef(shape));
    this.janitor.register(shape, ref);
    return shape;
  }
}
