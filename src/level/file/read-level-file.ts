import type * as z from 'zod';
import { refuse } from '../findings.js';
import { GltfFile } from '../gltf/gltf-file.js';
import { readScene } from '../gltf/read-scene.js';
import { resolvePath } from '../io/location.js';
import { type OpenDocument, openDocument } from '../io/open-document.js';
import { refuseForeign } from '../io/parse-json.js';
import { readOrRefuse } from '../io/read-bytes.js';
import { readReference } from '../io/read-reference.js';
import type { LevelScope } from '../level.js';
import type { Load } from '../load.js';
import { type Place, within } from '../place.js';
import { quote } from '../printable.js';
import { LEVEL_VERSION, levelSchema, scope2D, scope3D, visitorSchema } from '../schema/level-schema.js';
import { isRecord, salvage, uncheckedList } from '../schema/validate.js';
import { nearestName } from '../suggest.js';
import { countEntities } from './count-entities.js';
import { readEntities } from './read-entities.js';
import { readPortal } from './read-portal.js';
import { reportRepeatedKeys } from './report-repeated-keys.js';

// Each part is validated alone, so that one mistake hides no others and limits apply before the work is done.
const levelParts = levelSchema
  .extend({ visitors: uncheckedList, scopes: uncheckedList, portals: uncheckedList })
  .partial({ version: true });
const flatScopeParts = scope2D.extend({ entities: uncheckedList });
const scopeParts = scope3D.extend({ entities: uncheckedList });
type ScopeParts = z.infer<typeof scopeParts | typeof flatScopeParts>;

/** Adds a level file, and the glTF files that it refers to, to a load. */
export async function readLevelFile(document: OpenDocument, load: Load): Promise<void> {
  const { json, place } = document;
  checkHeader(document, load);
  const { layers = {}, visitors = [], scopes = [], portals = [] } = salvage(levelParts, json, place, load.report) ?? {};
  load.layers.declare(layers);
  for (const [index, item] of scopes.entries()) countEntities(item, within(place, 'scopes', index), load.budget);

  visitors.forEach((item, index) => {
    const at = within(place, 'visitors', index);
    const visitor = salvage(visitorSchema, item, at, load.report);
    if (visitor) load.visitors.push({ tag: visitor.tag, layer: load.layers.resolve(visitor.layer, at) });
  });

  const readSource = sourceReader(document, load);
  for (const [index, item] of scopes.entries()) {
    const at = within(place, 'scopes', index);
    const schema = isRecord(item) && item.dimensions === 2 ? flatScopeParts : scopeParts;
    const errorsBefore = load.report.errors.length;
    const parts = salvage<ScopeParts>(schema, item, at, load.report);
    if (!parts) continue;
    const scope = load.addScope(parts.id, at, { dimensions: parts.dimensions, template: parts.template });
    if (load.report.errors.length > errorsBefore) load.incomplete.scopes.add(scope.id);
    if ('source' in parts && parts.source) await readSource(parts.source, scope);
    scope.entities = scope.entities.concat(readEntities(parts.entities ?? [], within(at, 'entities'), scope, load));
  }

  const flatScopes = new Set(load.scopes.filter((scope) => scope.dimensions === 2).map((scope) => scope.id));
  for (const [index, item] of portals.entries()) readPortal(item, within(place, 'portals', index), flatScopes, load);
  reportRepeatedKeys(document.text, place, load.report);
}

function checkHeader({ json, place }: OpenDocument, load: Load): void {
  if (json.version !== LEVEL_VERSION && nearestName('scopes', Object.keys(json), 1) === undefined) {
    if (typeof json.version !== 'number') refuseForeign(place, 'It has neither "scopes" nor "asset".');
  }
  const fix = `This release reads version ${LEVEL_VERSION}, written as a number without quotes.`;
  if (json.version === undefined) {
    load.report.error({ code: 'unknown-version', place: within(place, 'version'), message: 'This is missing.', fix });
  } else if (json.version !== LEVEL_VERSION) {
    // Another version's keys would all look like mistakes, so say only this.
    const version = typeof json.version === 'object' ? 'that is not a number' : JSON.stringify(json.version);
    refuse('unknown-version', within(place, 'version'), `Unknown level version ${version}.`, fix);
  }
  if (json.scopes === undefined || (Array.isArray(json.scopes) && json.scopes.length === 0)) {
    const message = 'The level has no scope.';
    load.report.error({ code: 'missing-scope', place: within(place, 'scopes'), message, fix: 'List at least one.' });
  }
}

/** Makes a function that fills a scope from a glTF file. Scopes with the same source share its meshes. */
function sourceReader(level: OpenDocument, load: Load): (source: string, scope: LevelScope) => Promise<void> {
  const opened = new Map<string, GltfFile>();
  const open = async (source: string, place: Place) => {
    const location = resolvePath(source, level.location);
    let gltf = opened.get(String(location));
    if (!gltf) {
      const document = openDocument(await readReference(location, level.location, load), load.budget);
      if (document.format !== 'gltf') {
        refuse('damaged-file', place, `${quote(source)} is not a glTF file.`, 'Name a .glb or .gltf file.');
      }
      gltf = await GltfFile.open(document, load);
      opened.set(String(location), gltf);
    }
    return gltf;
  };
  return async (source, scope) => {
    const place = within(scope.place, 'source');
    try {
      readScene(await readOrRefuse(() => open(source, place), place, source), scope, load);
    } catch (thrown) {
      load.report.absorb(thrown);
      load.incomplete.scopes.add(scope.id);
    }
  };
}
