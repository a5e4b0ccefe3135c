import type { Files } from '../cluster/bus/bus.js';
import { nameOf, pack, tokenOf, unpack } from './names.js';
import { join, split } from './parts.js';
import type { Stream } from './stream.js';

/** Small enough that a lease's renewal never waits long behind one. */
const CHUNK_BYTES = 256 * 1024;

/** Files in a KV bucket, as chunks under `folder.name.index`. The first byte of each says whether it is the last. */
export function natsFiles(bucket: Stream): Files {
  const pathOf = (folder: string, name: string, chunk: number | '*'): string =>
    `${tokenOf(folder)}.${tokenOf(name)}.${chunk}`;

  async function nameAt(path: string): Promise<string | null> {
    const token = path.split('.')[1];
    const name = nameOf(token);
    if (name !== null) return name;
    const chunk = await bucket.latest(path);
    return chunk && unpack(token, chunk.data).name;
  }

  return {
    async save(folder, name, value) {
      const chunks = split(value, Math.min(CHUNK_BYTES, bucket.connection.maxBytes >> 1));
      for (const [index, chunk] of chunks.entries()) {
        const isLast = Uint8Array.of(Number(index === chunks.length - 1));
        await bucket.put(pathOf(folder, name, index), pack(name, join([isLast, chunk])));
      }
    },
    async load(folder, name) {
      const chunks: Uint8Array[] = [];
      for (;;) {
        const chunk = await bucket.latest(pathOf(folder, name, chunks.length));
        if (!chunk) return null;
        const { value } = unpack(tokenOf(name), chunk.data);
        chunks.push(value.subarray(1));
        if (value[0]) return join(chunks);
      }
    },
    async list(folder) {
      const paths = await bucket.paths(`${tokenOf(folder)}.*.*`);
      const onePerFile = new Map(paths.map((path) => [path.split('.')[1], path]));
      const names = await Promise.all([...onePerFile.values()].map(nameAt));
      return names.filter((name) => name !== null);
    },
    remove: (folder, name) => bucket.purge(pathOf(folder, name, '*')),
  };
}
