// What is left of one of the game's values without the parts that cannot go to another process.
import { copyValue, LEFT_OUT } from './copy-value.js';
import { isLive, packValue } from './encoding.js';

function canTravel(leaf: unknown): boolean {
  try {
    packValue(leaf, () => 'it');
    return true;
  } catch {
    return false;
  }
}

/** A copy that can be packed. */
export function salvage(value: unknown): unknown {
  return copyValue(value, (leaf) => (canTravel(leaf) ? leaf : LEFT_OUT), isLive);
}
