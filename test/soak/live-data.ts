import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeHeapSnapshot } from 'node:v8';

/** V8's compiled code and its records about that. They grow for millions of operations, as rare paths get hot. */
const ENGINE_TYPES = ['code', 'hidden', 'object shape'];

/** The bytes of all the objects, arrays, strings and buffers that are still reachable. */
export function liveDataBytes() {
  const folder = mkdtempSync(join(tmpdir(), 'portalcast-heap-'));
  const { snapshot, nodes } = JSON.parse(readFileSync(writeHeapSnapshot(join(folder, 'heap.json')), 'utf8'));
  rmSync(folder, { recursive: true });
  const { node_fields: fields, node_types: types } = snapshot.meta;
  const [type, size] = ['type', 'self_size'].map((name) => fields.indexOf(name));
  let bytes = 0;
  for (let at = 0; at < nodes.length; at += fields.length)
    if (!ENGINE_TYPES.includes(types[type][nodes[at + type]])) bytes += nodes[at + size];
  return bytes;
}
