// A level may come from a stranger, and whatever it reads can end up in vertices or in an error message.
import type { Load } from '../load.js';
import { isOnDisk, type Location } from './location.js';
import { type LoadedFile, readBytes } from './read-bytes.js';

/** The extensions that the glTF specification gives its files and their buffers. */
const MODEL_FILE = /\.(glb|gltf|bin|glbin|glbuf)$/i;

/** Reads a file that the file at `base` refers to, unless that would reach what is no part of a level. */
export async function readReference(location: Location, base: Location, load: Load): Promise<LoadedFile> {
  const objection = load.options.readFile ? null : objectionTo(location, base, load);
  if (objection !== null) throw new Error(objection);
  return readBytes(location, load);
}

function objectionTo(location: Location, base: Location, load: Load): string | null {
  if (isOnDisk(location)) {
    if (load.isNameless) return 'bytes have no folder until the option "name" gives them one';
    return MODEL_FILE.test(String(location)) ? null : 'only .glb, .gltf, .bin, .glbin and .glbuf files are read';
  }
  // A browser has its own rules for other sites, but nothing keeps Node out of its private network.
  const isGuarded = globalThis.location !== undefined;
  return isGuarded || new URL(location).origin === new URL(base).origin ? null : 'it is on another server';
}
