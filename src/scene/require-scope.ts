import { invalid } from '../math/checks.js';
import type { Scene } from './scene.js';
import type { AnyScope } from './scope.js';

/** Checks that an argument is a live scope of this world. */
export function requireScope(scope: AnyScope, scene: Scene, name: string): AnyScope {
  if (scope?.roots === undefined) throw invalid(name, 'a Scope', scope);
  if (scope.scene !== scene) throw new RangeError(`${name} "${scope.id}" belongs to another world`);
  if (scope.destroyed) throw new RangeError(`${name} "${scope.id}" has been destroyed`);
  return scope;
}
