import { readFile, stat } from '#files';
import { messageOf } from '../../math/thrown.js';
import { LevelError, refuse } from '../findings.js';
import type { Load } from '../load.js';
import type { Place } from '../place.js';
import { quote } from '../printable.js';
import { isOnDisk, type Location, nameOf } from './location.js';

/** A file's content, and where it came from. */
export interface LoadedFile {
  location: Location;
  place: Place;
  bytes: Uint8Array;
}

const DISK_ERRORS: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EACCES: 'permission is denied',
};

/** Reads a file within the load's byte limit. */
export async function readBytes(location: Location, load: Load): Promise<LoadedFile> {
  const place = { file: nameOf(location), path: '' };
  if (load.options.readFile) return takeBytes(await load.options.readFile(String(location)), location, load);
  if (!isOnDisk(location)) return download(new URL(location), place, load);

  const status = await stat(location);
  // A device or a pipe has no size to check, and may never end.
  if (!status.isFile()) throw new Error(status.isDirectory() ? 'it is a folder' : 'it is not a regular file');
  load.budget.check('bytes', status.size, place);
  load.options.onProgress?.({ stage: 'reading', file: place.file, done: 0, total: status.size });
  return takeBytes(await readFile(location), location, load);
}

/** Counts bytes that are already in memory as a file of the level. */
export function takeBytes(bytes: Uint8Array, location: Location, load: Load): LoadedFile {
  const place = { file: nameOf(location), path: '' };
  load.budget.spend('bytes', bytes.length, place);
  return { location, place, bytes };
}

/** Runs a read, and turns its failure into an error at the place that asked for the file named `reference`. */
export async function readOrRefuse<T>(read: () => Promise<T>, place: Place, reference?: string): Promise<T> {
  try {
    return await read();
  } catch (thrown) {
    if (thrown instanceof LevelError) throw thrown;
    const cause = DISK_ERRORS[(thrown as { code?: string } | null)?.code ?? ''] ?? messageOf(thrown);
    if (reference === undefined) refuse('unreadable-file', place, `Cannot read it: ${cause}.`, 'Check the path.');
    const fix = 'Give its path from the folder of this file.';
    refuse('unreadable-file', place, `Cannot read ${quote(reference)}: ${cause}.`, fix);
  }
}

async function download(url: URL, place: Place, load: Load): Promise<LoadedFile> {
  const cancel = new AbortController();
  try {
    const response = await fetch(url, { signal: cancel.signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const total = Number(response.headers.get('content-length')) || undefined;
    load.budget.check('bytes', total ?? 0, place);
    let done = 0;
    // The header may be absent, or give the size before unpacking, so count what really comes.
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        done += chunk.length;
        load.budget.check('bytes', done, place);
        load.options.onProgress?.({ stage: 'reading', file: place.file, done, total });
        output.enqueue(chunk);
      },
    });
    const body = await new Response(response.body?.pipeThrough(meter)).arrayBuffer().catch((thrown: unknown) => {
      // Browsers replace a stream's error with one of their own.
      load.budget.check('bytes', done, place);
      throw thrown;
    });
    // After a redirect, the file's neighbours are at its new address.
    return takeBytes(new Uint8Array(body), response.redirected ? new URL(response.url) : url, load);
  } finally {
    cancel.abort();
  }
}
