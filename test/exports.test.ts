import { readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import ts from 'typescript';
import { expect, it } from 'vitest';

const root = new URL('../', import.meta.url);
const read = (path) => readFileSync(new URL(path, root), 'utf8');
const parse = (path, text) => ts.createSourceFile(path, text, ts.ScriptTarget.Latest).statements;
const hasExport = (node) => ts.getModifiers(node)?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword);

function exportsOf(path, text) {
  return parse(path, text).flatMap((node) => {
    if (ts.isExportDeclaration(node)) return node.exportClause?.elements?.map(({ name }) => name.text) ?? [];
    if (!ts.canHaveModifiers(node) || !hasExport(node)) return [];
    const named = ts.isVariableStatement(node) ? node.declarationList.declarations : [node];
    return named.flatMap(({ name }) => name.elements?.map((each) => each.name.text) ?? name.text);
  });
}

/** Each as `file: name`, with `*` for a whole module. */
function importsOf(path, text) {
  const fileOf = (specifier) => posix.join(posix.dirname(path), specifier).replace(/\.js$/, '.ts');
  const named = parse(path, text).flatMap((node) => {
    if (!node.moduleSpecifier) return [];
    const { elements } = node.importClause?.namedBindings ?? node.exportClause ?? {};
    const names = elements?.map(({ propertyName, name }) => (propertyName ?? name).text) ?? ['*'];
    return names.map((name) => `${fileOf(node.moduleSpecifier.text)}: ${name}`);
  });
  const lazy = [...text.matchAll(/import\('(\.[^']+)'\)/g)].map(([, specifier]) => `${fileOf(specifier)}: *`);
  return [...named, ...lazy];
}

function unusedExports(files, isChecked) {
  const used = new Set(Object.entries(files).flatMap(([path, text]) => importsOf(path, text)));
  return Object.entries(files)
    .filter(([path]) => isChecked(path) && !used.has(`${path}: *`))
    .flatMap(([path, text]) => exportsOf(path, text).map((name) => `${path}: ${name}`))
    .filter((entry) => !used.has(entry));
}

it('every export of the source is public or imported', () => {
  const paths = ['src', 'playground'].flatMap((folder) =>
    readdirSync(new URL(folder, root), { recursive: true })
      .map((path) => `${folder}/${path.replaceAll(sep, '/')}`)
      .filter((path) => path.endsWith('.ts')),
  );
  const { exports, imports } = JSON.parse(read('package.json'));
  const doors = JSON.stringify([exports, imports]);
  const isPrivate = (path) => !doors.includes(path.replace(/^src(.*)\.ts$/, '"./dist$1.js"'));
  expect(unusedExports(Object.fromEntries(paths.map((path) => [path, read(path)])), isPrivate)).toEqual([]);
});

it('the check finds values and types that nothing imports', () => {
  const files = {
    'a.ts': 'export const used = 1, idle = 2; export interface Idle {} export function renamed() {}',
    'in/b.ts': "import { used } from '../a.js'; export { renamed as other } from '../a.js'; import('../c.js');",
    'c.ts': 'export class Lazy {}',
  };
  expect(unusedExports(files, () => true)).toEqual(['a.ts: idle', 'a.ts: Idle', 'in/b.ts: other']);
});
