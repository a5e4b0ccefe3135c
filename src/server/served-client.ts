import type { IncomingMessage } from 'node:http';
import type { Dimensions, Entity, Party, Scope } from '../index.js';
import { invalid, requireInteger, requireObject, requireString } from '../math/input.js';
import { packGameMessage } from '../replication/protocol.js';
import type { Transport } from '../replication/transport.js';
import { type AnyEntity, requireEntity } from '../scene/entity.js';
import { readParty } from '../scene/party.js';
import { requireScope } from '../scene/require-scope.js';
import type { Scene } from '../scene/scene.js';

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
}

export function readRole(admission: Admission, scene: Scene): Role {
  const { party, entity, scope } = requireObject(admission, 'admission');
  const own = party === undefined ? party : readParty(party, 'party');
  if (typeof entity === 'number')
    return { party: own, target: requireInteger(entity, 1, Number.MAX_SAFE_INTEGER, 'entity') };
  if (entity !== undefined) return { party: own, target: requireEntity(entity, scene, 'entity').id };
  if (scope === undefined) throw invalid('admission', 'given an entity or a scope', admission);
  return { party: own, target: typeof scope === 'string' ? scope : requireScope(scope, scene, 'scope').id };
}

/** What the game can have done to a client, wherever that is connected. */
export type Order =
  | { readonly kind: 'send'; readonly message: Uint8Array }
  | { readonly kind: 'drop'; readonly reason: string }
  | { readonly kind: 'assign'; readonly role: Role }
  /** Its entity is of another party than it is. */
  | { readonly kind: 'party'; readonly party: Party | null; readonly entity: number }
  /** Its entity has been destroyed, so its news is to go straight to the worker that last owned that. */
  | { readonly kind: 'forward'; readonly address: number; readonly entity: number };

/** One connection of a client, as the game sees it. On a cluster, it may be connected to another worker. */
export class ServedClient<D extends Dimensions = 3> {
  /** Its party. */
  party: Party | null = null;
  /**
   * Its entity. In `'message'` only a spectator has none, and in `'leave'` also a client whose entity another still has.
   * Elsewhere, it may be on another worker.
   */
  entity: Entity<D> | null = null;

  /** @internal */
  constructor(
    /** Unique among the connections of all workers. */
    readonly id: string,
    private readonly scene: Scene,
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
    const role = readRole(admission, this.scene);
    this.obey({ kind: 'assign', role }, typeof admission.entity === 'object' ? admission.entity : undefined);
  }
}
