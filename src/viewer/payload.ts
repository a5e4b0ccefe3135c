import type { Finding, Level } from '../level/index.js';

/** What the page is sent. */
export interface Payload {
  /** It builds without fail, and its templates are ordinary scopes. */
  readonly level: Level;
  /** The ids of the scopes that were templates. */
  readonly templates: readonly string[];
  readonly findings: readonly Finding[];
}

export const PAYLOAD_PATH = '/level.msgpack';

/** This keeps typed arrays, and sends a shape that many colliders share once. */
export const ENCODING = { structuredClone: true };

/** A viewer shows volumes but does not run them, and does not know the game's own kinds. */
export const WITHOUT_TRIGGERS = { triggerFilter: () => false };
