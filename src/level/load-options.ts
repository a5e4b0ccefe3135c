import type { Finding } from './findings.js';
import type { Limits } from './limits.js';

/** How far a load or a build has come. */
export interface Progress {
  /** `'reading'` counts one file's bytes, `'decoding'` its glTF nodes, and `'building'` the level's entities. */
  stage: 'reading' | 'decoding' | 'building';
  file: string;
  done: number;
  /** Absent when a server does not tell the size. */
  total?: number;
}

/** Options of `loadLevel`. */
export interface LoadOptions {
  /** The path or URL that bytes stand for. Errors name it, and the files it refers to are looked for beside it. */
  name?: string;
  /** Supplies every file in place of the disk or the network, as for an archive or files dropped on a page. */
  readFile?: (path: string) => Uint8Array | Promise<Uint8Array>;
  /** Makes a Draco decoder module. It is called only for a file that needs one. Node has its own; browsers need this. */
  draco?: () => Promise<object>;
  /** Replaces some of `DEFAULT_LIMITS`. */
  limits?: Partial<Limits>;
  /** Gets each of the level's warnings. By default they go to `console.warn`. */
  onWarning?: (warning: Finding) => void;
  /** Told how far the load has come. */
  onProgress?: (progress: Progress) => void;
}
