import { visit } from 'jsonc-parser';
import { joinPath } from '../place.js';

/** Finds where the things with these paths start in a JSON text. `paths` must hold the paths around each one too. */
export function findLines(text: string, paths: ReadonlySet<string>): Map<string, { line: number; column: number }> {
  const starts = new Map<string, { line: number; column: number }>();
  const note = (keys: PropertyKey[], line: number, column: number): boolean => {
    const path = joinPath('', keys);
    if (paths.has(path) && !starts.has(path)) starts.set(path, { line: line + 1, column: column + 1 });
    // False makes the parser pass over an object or array in silence.
    return path === '' || paths.has(path);
  };
  visit(text, {
    onObjectProperty: (key, _offset, _length, line, column, path) => note([...path(), key], line, column),
    onLiteralValue: (_value, _offset, _length, line, column, path) => note(path(), line, column),
    onObjectBegin: (_offset, _length, line, column, path) => note(path(), line, column),
    onArrayBegin: (_offset, _length, line, column, path) => note(path(), line, column),
    // The silence ends only if there is a handler for the end of what was passed over.
    onObjectEnd() {},
    onArrayEnd() {},
  });
  return starts;
}
