// Finds the entity or scope that a client is to look from.
import type { Party } from '../index.js';
import type { Host, Tracker } from '../replication/host.js';
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';
import { LoneTracker } from './lone-host.js';
import type { Role } from './served-client.js';
import type { Standpoint } from './stream.js';

/** A role, once its entity or scope has been found. */
export interface Post extends Standpoint {
  readonly tracker: Tracker | null;
  /** Whether its party is its entity's, for want of one of its own. */
  readonly followsParty: boolean;
  /** The entity itself, if that is at hand. */
  readonly given: AnyEntity | null;
}

function spectatorPost(party: Party | null | undefined, scope: AnyScope): Post {
  return { party: party ?? null, entity: null, place: { scope }, tracker: null, followsParty: false, given: null };
}

function playerPost(party: Party | null | undefined, tracker: Tracker, given: AnyEntity | null): Post {
  return {
    party: party === undefined ? tracker.party : party,
    followsParty: party === undefined,
    entity: tracker.id,
    place: tracker,
    tracker,
    given: tracker instanceof LoneTracker ? tracker.entity : given,
  };
}

/** The post of the client with that id, unless it takes word from another process. */
export function postAtHand(
  host: Host,
  client: string,
  { party, target, scopeKey }: Role,
  given: AnyEntity | null,
): Post | undefined {
  if (typeof target === 'string') {
    const scope = host.findScope(target, scopeKey);
    return scope && spectatorPost(party, scope);
  }
  const tracker = host.trackHere(given ?? target, client);
  return tracker && playerPost(party, tracker, given);
}

export async function seekPost(
  host: Host,
  client: string,
  { party, target, scopeKey }: Role,
  given: AnyEntity | null,
): Promise<Post> {
  if (typeof target === 'string') {
    const scope = await host.seekScope(target, scopeKey);
    if (scope === undefined) throw new RangeError(`scope "${target}" of a client does not exist`);
    return spectatorPost(party, scope);
  }
  const tracker = await host.seek(target, client);
  if (tracker === undefined) throw new RangeError(`entity #${target} of a client does not exist`);
  return playerPost(party, tracker, given);
}
