import type { IncomingMessage } from 'node:http';
import type { Dimensions, Entity, Party, Scope } from '../index.js';
import { invalid, requireInteger, requireObject, requireString } from '../math/checks.js';
import type { Host } from '../replication/host.js';
import { packGameMessage } from '../replication/protocol.js';
import type { Transport } from '../replication/transport.js';
import { type AnyEntity, requireEntity } from '../scene/entity.js';
import { readParty } from '../scene/party.js';
import { requireScope } from '../scene/require-scope.js';

/** Someone who asks to be let in. */
export interface Applicant {
  /** Any JSON value, straight from the client. */
  readonly credentials: unknown;
  /** The request that opened its WebSocket, if it came through `listen`. Another site's has no cookies. */
  readonly request: IncomingMessage | undefined;
  /** What it came over. */
  readonly transport: Transport;
}

/** Who a client is. It needs an `entity` or a `scope`. */
export interface Admission {
  /** Whose links it sees through. By default that of `entity`. */
  readonly party?: Party | null;
  /** The entity that it follows from scope to scope, or the id of one that may be on another worker. */
  readonly entity?: Entity<Dimensions> | number;
  /** For a spectator: the scope that it looks from, or its id. */
  readonly scope?: Scope<Dimensions> | string;
}

/** An admission that has been checked, and can travel. */
export interface Role {
  /** `undefined` for that of its entity. */
  readonly party: Party | null | undefined;
  /** An entity's id, or a scope's. */
  readonly target: number | string;
  /** That scope's key, if it is known here. Where the client is connected, its id may still be an older one's. */
  readonly scopeKey?: string;
}

export function readRole(admission: Admission, host: Host): Role {
  const { scene } = host.world;
  const { party, entity, scope } = requireObject(admission, 'admission');
  const own = party === undefined ? party : readParty(party, 'party');
  if (typeof entity === 'number')
    return { party: own, target: requireInteger(entity, 1, Number.MAX_SAFE_INTEGER, 'entity') };
  if (entity !== undefined) return { party: own, target: requireEntity(entity, scene, 'entity').id };
  if (scope === undefined) throw invalid('admission', 'given an entity or a scope', admission);
  const target = typeof scope === 'string' ? scope : requireScope(scope, scene, 'scope').id;
  const known = host.findScope(target, undefined);
  return { party: own, target, scopeKey: known && host.keyOf(known) };
}

/** What the game can have done to a client, wherever that is connected. */
export type Order =
  | { readonly kind: 'send'; readonly message: Uint8Array }
  | { readonly kind: 'drop'; readonly reason: string; readonly mayRetry?: boolean }
  | { readonly kind: 'assign'; readonly role: Role }
  /** Its entity is of another party than it is. */
  | { readonly kind: 'party'; readonly party: Party | null; readonly entity: number }
  /** Its entity has been destroyed, so for a while its news is to go straight to the last owner. `null` ends that. */
  | { readonly kind: 'forward'; readonly address: number | null; readonly entity: number };

/** One connection of a client, as the game sees it. On a cluster, it may be connected to another worker. */
export class ServedClient<D extends Dimensions = 3> {
  /** Its party. */
  party: Party | null = null;
  /**
   * Its entity. In `'message'` it has none only as a spectator, or if no worker knows of that entity any more.
   * In `'leave'` it also has none if another client has that entity. Elsewhere, it may be on another worker.
   */
  entity: Entity<D> | null = null;

  /** @internal */
  constructor(
    /** Unique among the connections of all workers. */
    readonly id: string,
    private readonly host: Host,
    private readonly obey: (order: Order, entity?: AnyEntity) => void,
  ) {}

  /** Sends it a JSON value or a `Uint8Array`. Once it has left, this does nothing. */
  send(message: unknown): void {
    this.obey({ kind: 'send', message: packGameMessage(message) });
  }

  /** Disconnects it and tells it why. It does not come back by itself. */
  drop(reason = 'dropped by the server'): void {
    this.obey({ kind: 'drop', reason: requireString(reason, 'reason') });
  }

  /** Gives it another entity, scope or party, as after a respawn. It takes what `admit` returns. */
  assign(admission: Admission): void {
    const role = readRole(admission, this.host);
    this.obey({ kind: 'assign', role }, typeof admission.entity === 'object' ? admission.entity : undefined);
  }
}
