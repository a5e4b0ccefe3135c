import { visit } from 'jsonc-parser';
import { type Place, within } from '../place.js';
import { quote } from '../printable.js';
import type { Report } from '../report.js';

/** `JSON.parse` keeps the last of two equal keys, which would lose part of a hand-written level in silence. */
export function reportRepeatedKeys(text: string, file: Place, report: Report): void {
  const openObjects: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void openObjects.push(new Set()),
    onObjectEnd: () => void openObjects.pop(),
    onObjectProperty(key, _offset, _length, line, column, path) {
      const keys = openObjects[openObjects.length - 1];
      if (keys.has(key)) {
        const place = { ...within(file, ...path(), key), line: line + 1, column: column + 1 };
        report.error({ code: 'duplicate', place, message: `The key ${quote(key)} comes twice.`, fix: 'Keep one.' });
      }
      keys.add(key);
    },
  });
}
