import type { AnyEntity } from '../scene/entity.js';

/** A root and its descendants, parents first. */
export function subtreeOf(root: AnyEntity): AnyEntity[] {
  const all = [root];
  for (const entity of all) for (const child of entity.children) all.push(child);
  return all;
}
