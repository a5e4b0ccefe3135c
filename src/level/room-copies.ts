import type { Party, World } from '../index.js';
import type { LevelLink, LevelPortal, LevelScope } from './level.js';

const COPY_MARK = '@';

/** The id of a party's copy of a scope template, or of a portal that stands in one: `vault@red`. */
export function copyId(templateId: string, party: Party): string {
  // The parties 1 and '1' differ, and must not share a room.
  const isAmbiguous = typeof party === 'string' && (party.startsWith('"') || String(Number(party)) === party);
  return `${templateId}${COPY_MARK}${isAmbiguous ? JSON.stringify(party) : party}`;
}

/** The ids that `id` could be a copy of. A party's name may hold the mark too. */
export function possibleOriginals(id: string): string[] {
  const originals: string[] = [];
  for (let at = id.indexOf(COPY_MARK); at >= 0; at = id.indexOf(COPY_MARK, at + 1)) originals.push(id.slice(0, at));
  return originals;
}

/**
 * Destroys a party's copy of a scope template, with all that is in it and the links into it. The party gets a fresh
 * copy when it next opens a portal there. Returns whether there was a copy.
 */
export function destroyCopy(world: World, templateId: string, party: Party): boolean {
  const copy = world.scope(copyId(templateId, party));
  copy?.destroy();
  return copy !== undefined;
}

/** Whether a link stands for one link a party, each to that party's copy of `farScope`. */
export function makesCopies(portal: LevelPortal, link: LevelLink, farScope: LevelScope | undefined): boolean {
  return farScope?.template === true && link.far.scope !== portal.near.scope;
}
