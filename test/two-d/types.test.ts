import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, it } from 'vitest';

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

it('the types keep 2D and 3D values apart', () => {
  const fixture = beside('mixed-dimensions.ts');
  const program = ts.createProgram([fixture], {
    strict: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    paths: { portalcast: [beside('../../src/index.ts')] },
  });
  const source = program.getSourceFile(fixture);
  const errors = program.getSemanticDiagnostics(source).map(({ start, messageText }) => {
    return `line ${source.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
  });
  expect(errors).toEqual([]);
});
