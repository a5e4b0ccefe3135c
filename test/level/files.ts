// The contents of level files and glTF files, for tests to load or to break.

export const at = (x = 0, y = 0, z = 0) => ({ x, y, z });
export const box = (x = 1, y = x, z = x) => ({ type: 'box', halfExtents: { x, y, z } });
export const solid = (name, position, shape = box(), rest = {}) => ({
  name,
  position,
  colliders: [{ shape }],
  ...rest,
});
export const zone = (name, trigger, rest = {}) => ({
  name,
  trigger,
  colliders: [{ shape: box(), isTrigger: true }],
  ...rest,
});
export const levelOf = (entities, rest = {}) => ({ version: 1, scopes: [{ id: 'main', entities }], ...rest });

/** A 2 by 2 portal at z = 5 in `near`. */
export const doorway = (id, near, links) => ({
  id,
  near: { scope: near, position: at(0, 0, 5) },
  halfWidth: 1,
  halfHeight: 1,
  links,
});

export function toBytes(content) {
  if (content instanceof Uint8Array) return content;
  return new TextEncoder().encode(typeof content === 'string' ? content : JSON.stringify(content, null, 2));
}

/** A cube from −1 to 1. */
export const CUBE = {
  positions: [-1, 1].flatMap((x) => [-1, 1].flatMap((y) => [x, y, -1, x, y, 1])),
  indices: [
    [0, 1, 3, 2],
    [4, 6, 7, 5],
    [0, 4, 5, 1],
    [2, 3, 7, 6],
    [0, 2, 6, 4],
    [1, 5, 7, 3],
  ].flatMap(([a, b, c, d]) => [a, b, c, a, c, d]),
};

const COMPONENT_TYPES = { Int16Array: 5122, Uint16Array: 5123, Uint32Array: 5125, Float32Array: 5126 };

/** Writes glTF by hand, so that tests can also break it. Mesh 0 is `CUBE`. */
export class Gltf {
  json = { asset: { version: '2.0' }, bufferViews: [], accessors: [], meshes: [] };
  binary = Buffer.alloc(0);

  constructor(nodes = [{ mesh: 0 }], rest = {}) {
    const children = new Set(nodes.flatMap((node) => node.children ?? []));
    Object.assign(
      this.json,
      { nodes, scenes: [{ nodes: [...nodes.keys()].filter((node) => !children.has(node)) }] },
      rest,
    );
    this.mesh(this.primitive(CUBE));
  }

  view(array, rest = {}) {
    const view = { buffer: 0, byteOffset: this.binary.length, byteLength: array.byteLength, ...rest };
    this.binary = Buffer.concat([this.binary, padded(Buffer.from(array.buffer), 0)]);
    return this.json.bufferViews.push(view) - 1;
  }

  accessor(array, width, rest = {}) {
    const type = width === 1 ? 'SCALAR' : `VEC${width}`;
    const componentType = COMPONENT_TYPES[array.constructor.name];
    const accessor = { bufferView: this.view(array), componentType, type, count: array.length / width, ...rest };
    return this.json.accessors.push(accessor) - 1;
  }

  primitive({ positions, indices = undefined, mode = undefined }) {
    const POSITION = this.accessor(new Float32Array(positions), 3);
    return { attributes: { POSITION }, indices: indices && this.accessor(new Uint16Array(indices), 1), mode };
  }

  mesh(...primitives) {
    this.json.meshes.push({ primitives });
    return this;
  }

  /** As a .gltf, with its buffer inside it or at `uri`. */
  text(uri = `data:application/octet-stream;base64,${this.binary.toString('base64')}`) {
    return { ...this.json, buffers: [{ uri, byteLength: this.binary.length }] };
  }

  glb() {
    return packGlb({ ...this.json, buffers: [{ byteLength: this.binary.length }] }, this.binary);
  }
}

export function packGlb(json, binary) {
  const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
  const chunk = (type, bytes) => Buffer.concat([words(bytes.length), Buffer.from(type), bytes]);
  const body = Buffer.concat([
    chunk('JSON', padded(Buffer.from(JSON.stringify(json)), ' ')),
    chunk('BIN\0', padded(binary, 0)),
  ]);
  return Buffer.concat([Buffer.from('glTF'), words(2, 12 + body.length), body]);
}

const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);

export const glb = (nodes = undefined, rest = {}) => new Gltf(nodes, rest).glb();
