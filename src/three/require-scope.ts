import { Scope } from '../index.js';
import { invalid } from '../math/checks.js';

/** A destroyed scope passes, since a frame may still be drawn of it. */
export function requireScope(scope: unknown): void {
  if (!(scope instanceof Scope)) throw invalid('scope', 'a Scope', scope);
}
