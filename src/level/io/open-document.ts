import type { Budget } from '../limits.js';
import type { Place } from '../place.js';
import { isRecord } from '../schema/validate.js';
import type { Location } from './location.js';
import { parseJson, refuseForeign } from './parse-json.js';
import type { LoadedFile } from './read-bytes.js';
import { isGlb, splitGlb } from './split-glb.js';

/** A level file or a glTF file, parsed but not yet validated. */
export interface OpenDocument {
  format: 'level' | 'gltf';
  location: Location;
  place: Place;
  text: string;
  json: Record<string, unknown>;
  /** The binary chunk of a .glb file. */
  binary?: Uint8Array;
}

/** Tells the format by the content, so a file's extension never matters. */
export function openDocument({ bytes, location, place }: LoadedFile, budget: Budget): OpenDocument {
  const chunks = isGlb(bytes) ? splitGlb(bytes, place) : undefined;
  const { text, json } = parseJson(chunks?.json ?? bytes, place, budget);
  if (!isRecord(json)) refuseForeign(place, 'It holds a JSON list.');
  const format = chunks || ('asset' in json && !('scopes' in json)) ? 'gltf' : 'level';
  return { format, location, place, text, json, binary: chunks?.binary };
}
