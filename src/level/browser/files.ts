// Stands in for Node's `fs/promises` where there is no disk.
import type * as Files from 'node:fs/promises';

function noFileSystem(): never {
  throw new Error('there is no file system here, so a level needs a full URL or the readFile option');
}

export const readFile: typeof Files.readFile = noFileSystem;
export const stat: typeof Files.stat = noFileSystem;
