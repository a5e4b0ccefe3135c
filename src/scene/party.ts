import { invalid } from '../math/checks.js';

/** Names a team or a player, and so picks which of a portal's links is used. */
export type Party = string | number;

/** Checks a party. Leaving it out means none. */
export function readParty(party: Party | null | undefined, name: string): Party | null {
  if (party === undefined || party === null) return null;
  if (typeof party === 'string' || Number.isFinite(party)) return party;
  throw invalid(name, 'a string or a number', party);
}
