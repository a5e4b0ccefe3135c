// A comment after a call of console.log is what that call prints. `// prints: …` after any other line is what a handler
// prints because of it.
import ts from 'typescript';

const MARK = '\u001e';

/** Makes each console.log tell the line that it ends on, and gathers what the comments promise. */
export function traceOutput(code: string) {
  const file = ts.createSourceFile('page.ts', code, ts.ScriptTarget.Latest, true);
  const calls = [];
  const visit = (node) => {
    if (ts.isCallExpression(node) && node.expression.getText() === 'console.log') calls.push(node);
    ts.forEachChild(node, visit);
  };
  visit(file);

  const promised = new Map<number, string>();
  let traced = code;
  for (const { end, arguments: args } of calls.reverse()) {
    const line = file.getLineAndCharacterOfPosition(end).line + 1;
    const comment = /^.*? \/\/ (.*)/.exec(code.slice(end));
    if (comment) promised.set(line, comment[1]);
    traced = `${traced.slice(0, args.pos)}'${MARK}${line}', ${traced.slice(args.pos)}`;
  }
  const fromHandlers = code.split('\n').flatMap((text, at) => {
    const comment = /\/\/ prints: (.*)/.exec(text);
    return comment ? [{ line: at + 1, text: comment[1] }] : [];
  });

  /** Where the output of the traced program differs from the comments. */
  function compare(output: string): string[] {
    const printed = output
      .split(MARK)
      .slice(1)
      .map((record) => record.trim().split(/\s+/))
      .map(([line, ...words]) => ({ line: Number(line), text: words.join(' ') }));
    const problems = [...promised].flatMap(([line, text]) => {
      const actual = printed.flatMap((it) => (it.line === line ? it.text : [])).join('; ') || 'nothing';
      return actual === text ? [] : `line ${line} prints ${actual}, not ${text}`;
    });
    let rest = printed.filter(({ line }) => !promised.has(line));
    for (const { line, text } of fromHandlers) {
      const at = rest.findIndex((it) => it.text === text);
      if (at < 0) problems.push(`line ${line} does not print ${text}`);
      rest = rest.slice(at + 1);
    }
    return problems;
  }
  return { traced, compare };
}
