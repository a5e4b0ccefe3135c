import { readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';

/** Lowest first. Parts on one line are peers, and may not import each other. */
const LAYERS = [
  ['math'],
  ['spatial'],
  ['geometry'],
  ['history'],
  ['scene'],
  ['portals'],
  ['queries'],
  ['triggers', 'character'],
  ['world'],
  ['index'],
  ['level'],
  ['replication'],
  ['server', 'client'],
  ['cluster'],
  ['nats', 'three', 'rapier'],
  ['viewer'],
  ['cli'],
];

/** The folders of level/, lowest first. */
const LEVEL_FOLDERS = ['schema', 'io', 'gltf', 'file', 'check'];

const levelHeightOf = (path) => LEVEL_FOLDERS.findIndex((folder) => path.startsWith(`level/${folder}/`));
const partOf = (path) => path.split('/')[0].replace(/\.[jt]s$/, '');
const heightOf = (path) => LAYERS.findIndex((parts) => parts.includes(partOf(path)));

function importsOf(path, text) {
  const typeOnlyEnds = ts
    .createSourceFile(path, text, ts.ScriptTarget.Latest)
    .statements.filter((statement) => statement.isTypeOnly || statement.importClause?.isTypeOnly)
    .map((statement) => statement.moduleSpecifier?.end);
  return ts.preProcessFile(text).importedFiles.map(({ fileName, end }) => ({
    specifier: fileName,
    // The reported range is as long as the name, but starts at the opening quote.
    isTypeOnly: typeOnlyEnds.includes(end + 2),
  }));
}

/** The imports of a source file that break the layering. `path` is relative to src/. */
function wrongImports(path, text) {
  const isWrong = ({ specifier, isTypeOnly }) => {
    if (!specifier.startsWith('.')) return heightOf(path) <= heightOf('index.ts');
    const imported = posix.join(posix.dirname(path), specifier);
    if (isTypeOnly) return false;
    if (partOf(imported) === partOf(path))
      return levelHeightOf(path) >= 0 && levelHeightOf(imported) > levelHeightOf(path);
    return heightOf(imported) < 0 || heightOf(imported) >= heightOf(path);
  };
  return importsOf(path, text)
    .filter(isWrong)
    .map(({ specifier }) => `${path} imports ${specifier}`);
}

describe('the source', () => {
  const root = new URL('../src/', import.meta.url);
  const paths = readdirSync(root, { recursive: true })
    .map((path) => path.replaceAll(sep, '/'))
    .filter((path) => path.endsWith('.ts'));

  it('has every file in a known layer', () => {
    expect(paths).toContain('index.ts');
    expect(paths.filter((path) => heightOf(path) < 0)).toEqual([]);
  });

  it('imports only downward, and nothing from outside into the core', () => {
    expect(paths.flatMap((path) => wrongImports(path, readFileSync(new URL(path, root), 'utf8')))).toEqual([]);
  });
});

describe('the import check', () => {
  it.each([
    ['math/a.ts', "import { b } from '../scene/b.js';"],
    ['math/a.ts', "export * from '../scene/b.js';"],
    ['math/a.ts', "await import('../scene/b.js');"],
    ['triggers/a.ts', "import { b } from '../character/b.js';"],
    ['level/io/a.ts', "import { b } from '../gltf/b.js';"],
    ['world.ts', "import './index.js';"],
    ['index.ts', "import { b } from 'node:fs';"],
    ['scene/a.ts', "import type { B } from 'zod';"],
  ])('refuses in %s: %s', (path, text) => {
    expect(wrongImports(path, text)).toHaveLength(1);
  });

  it.each([
    ['scene/a.ts', "import { b } from '../math/b.js';"],
    ['scene/a.ts', "import { b } from './deeper/b.js';"],
    ['math/a.ts', "import type { B } from '../world.js';"],
    ['math/a.ts', "export type { B } from '../world.js';"],
    ['level/a.ts', "import { b } from 'node:fs';"],
  ])('allows in %s: %s', (path, text) => {
    expect(wrongImports(path, text)).toEqual([]);
  });
});
