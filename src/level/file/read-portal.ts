import * as z from 'zod';
import type { LevelFace, LevelLink } from '../level.js';
import type { Load } from '../load.js';
import { type Place, within } from '../place.js';
import { face2D, face3D, linkSchema, portalSchema } from '../schema/level-schema.js';
import { isRecord, salvage, uncheckedList } from '../schema/validate.js';

// Which form a face takes depends on its scope, so faces are validated apart.
const portalParts = portalSchema.extend({ near: z.unknown().optional(), links: uncheckedList });
const linkParts = linkSchema.extend({ far: z.unknown().optional() });

/** Reads one item of a level file's `portals`. */
export function readPortal(item: unknown, place: Place, flatScopes: ReadonlySet<unknown>, load: Load): void {
  const errorsBefore = load.report.errors.length;
  const readFace = (value: unknown, at: Place): LevelFace | undefined => {
    const schema = isRecord(value) && flatScopes.has(value.scope) ? face2D : face3D;
    const face = salvage<Omit<LevelFace, 'place'>>(schema, value, at, load.report);
    return face && { ...face, place: at };
  };
  const readLink = (value: unknown, index: number): LevelLink | [] => {
    const at = within(place, 'links', index);
    const link = salvage(linkParts, value, at, load.report);
    const far = link && readFace(link.far, within(at, 'far'));
    return link && far ? { party: link.party, far, open: link.open ?? false, place: at } : [];
  };

  const portal = salvage(portalParts, item, place, load.report);
  if (!isRecord(item)) return;
  const id = typeof item.id === 'string' ? item.id : place.path;
  const near = readFace(item.near, within(place, 'near'));
  const links = Array.isArray(item.links) ? item.links.flatMap(readLink) : [];
  if (load.report.errors.length > errorsBefore) load.incomplete.portals.add(id);
  // A portal without a width has failed the load already, but its faces may still name missing scopes.
  if (near)
    load.portals.push({ id, near, halfWidth: portal?.halfWidth ?? 0, halfHeight: portal?.halfHeight, links, place });
}
