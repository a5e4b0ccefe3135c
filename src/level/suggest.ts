import { distance } from 'fastest-levenshtein';
import { quote } from './printable.js';

const LONGEST_LIST = 20;

/** The known name that `name` is most likely a misspelling of, within `maxEdits` changes and ignoring case. */
export function nearestName(
  name: string,
  known: Iterable<string>,
  maxEdits = Math.max(2, Math.floor(name.length / 3)),
): string | undefined {
  const wanted = name.toLowerCase();
  let nearest: string | undefined;
  let fewestEdits = Math.min(maxEdits + 1, name.length);
  for (const candidate of known) {
    if (Math.abs(candidate.length - name.length) >= fewestEdits) continue;
    const edits = distance(wanted, candidate.toLowerCase());
    if (edits < fewestEdits) {
      fewestEdits = edits;
      nearest = candidate;
    }
  }
  return nearest;
}

/** The fix for an unknown name: the nearest known one, or else `advice` with the choices if they are few. */
export function suggest(name: string, known: Iterable<string>, advice: string): string {
  const choices = [...known];
  const nearest = nearestName(name, choices);
  if (nearest !== undefined) return `Did you mean ${quote(nearest)}?`;
  if (choices.length === 0 || choices.length > LONGEST_LIST) return `${advice}.`;
  return `${advice}, or use one of ${choices.map(quote).join(', ')}.`;
}
