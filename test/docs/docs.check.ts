// Every snippet and link in the docs is checked. CONTRIBUTING.md tells how to write them.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { createWorld, loadLevel } from 'portalcast/level';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { ROOT } from '../support/build.js';
import { findProgram } from '../support/programs.js';
import { traceOutput } from './output.js';
import { joinSnippets, readPage } from './page.js';
import { Project } from './project.js';

const CODE = ['ts', 'js'];
/** Any other label is refused, so that a misspelt one exempts nothing. */
const LANGUAGES = [...CODE, 'json', 'sh', 'console', 'text'];

const fenced = (label, code) => `\`\`\`${label}\n${code}\n\`\`\`\n`;
/** Pages with one mistake each, and what must be said of it. */
const WRONG = [
  ['type', fenced('ts', "import { World } from 'portalcast';\nnew World().scope('a').id;"), /line 3: .*undefined/],
  ['type-in-js', fenced('js', 'export const twice = (x) => 2 * x;'), /line 2: .*any/],
  ['throw', fenced('ts', "import { World } from 'portalcast';\nnew World({ tickRate: -1 });"), /RangeError/],
  ['output', fenced('ts', 'console.log(1); // 1\nconsole.log(\n  2,\n); // 1'), /line 5 prints 2, not 1/],
  ['silence', fenced('ts', 'export const never = () => console.log(1); // 1'), /prints nothing/],
  ['handler', fenced('ts', 'const say = () => console.log(1);\nsay(); // prints: 2'), /does not print 2/],
  ['level', fenced('json', '{ "version": 1, "scopes": [{ "di": "a" }] }'), /Unknown key "di"/],
  ['label', fenced('typescript', ''), /is labelled "typescript"/],
  ['link', '[a](nowhere.md)', /nowhere.md leads nowhere/],
  ['anchor', '[a](world.md#nowhere)', /#nowhere leads nowhere/],
] as const;

const project = new Project();

function prepare(path: string, text = readFileSync(join(ROOT, path), 'utf8')) {
  const page = readPage(text);
  const programOf = (inBrowser: boolean) => {
    const snippets = page.snippets.filter((it) => CODE.includes(it.language) && (it.mark === 'browser') === inBrowser);
    if (snippets.length === 0) return undefined;
    const name = `${path.replaceAll('/', '-')}${inBrowser ? '.browser' : ''}`;
    const extension = snippets.every(({ language }) => language === 'js') ? 'js' : 'ts';
    const code = joinSnippets(snippets);
    return { name, code, file: project.write(`${name}.${extension}`, code) };
  };
  return { ...page, path, node: programOf(false), browser: programOf(true) };
}

const pages = ['.', 'docs', 'examples']
  .flatMap((folder) => readdirSync(join(ROOT, folder)).map((name) => (folder === '.' ? name : `${folder}/${name}`)))
  .filter((path) => extname(path) === '.md')
  .map((path) => prepare(path));
const wrongPages = WRONG.map(([name, text, complaint]) => ({ name, complaint, page: prepare(`docs/${name}`, text) }));
const wrongInBrowser = prepare('docs/browser', fenced('ts browser', 'console.log(typeof document); // undefined'));

let typeErrorsOf: (path: string) => string[];
beforeAll(async () => {
  await project.setUp();
  for (const { language, mark, code } of pages.flatMap(({ snippets }) => snippets)) {
    if (language === 'json' && mark) project.write(mark, code);
  }
  const all = [...pages, ...wrongPages.map(({ page }) => page), wrongInBrowser];
  typeErrorsOf = project.compile(all.flatMap(({ node, browser }) => [node?.file ?? [], browser?.file ?? []].flat()));
});
afterAll(() => project.remove());

async function checkProgram({ name, code, file }, run): Promise<string[]> {
  const { traced, compare } = traceOutput(code);
  return [...typeErrorsOf(file), ...(await run(name, traced).then(compare, (error) => [error.message]))];
}

async function checkJson({ code, line }): Promise<string[]> {
  try {
    if (!('version' in JSON.parse(code))) return [];
    const level = await loadLevel(new TextEncoder().encode(code), { name: join(project.folder, 'snippet.json') });
    createWorld(level);
    return level.warnings.map(({ message }) => `line ${line}: ${message}`);
  } catch (error) {
    return [`line ${line}: ${error.message}`];
  }
}

function leadsSomewhere(link: string, page): boolean {
  if (URL.canParse(link)) return true;
  const [path, anchor] = decodeURI(link).split('#');
  if (path === '') return page.anchors.includes(anchor);
  const target = join(ROOT, dirname(page.path), path);
  return existsSync(target) && (!anchor || readPage(readFileSync(target, 'utf8')).anchors.includes(anchor));
}

async function problemsOf(page): Promise<string[]> {
  const { snippets, links, node } = page;
  return [
    ...links.filter((link) => !leadsSomewhere(link, page)).map((link) => `${link} leads nowhere`),
    ...snippets
      .filter(({ language }) => !LANGUAGES.includes(language))
      .map(({ language, line }) => `line ${line} is labelled "${language}", not one of ${LANGUAGES.join(', ')}`),
    ...(await Promise.all(snippets.filter(({ language }) => language === 'json').map(checkJson))).flat(),
    ...(node ? await checkProgram(node, (name, code) => project.runInNode(name, code)) : []),
  ];
}

it.concurrent.each(pages)('$path', async (page) => {
  expect(await problemsOf(page)).toEqual([]);
});

it.concurrent.each(wrongPages)('a page with a wrong $name fails', async ({ page, complaint }) => {
  expect((await problemsOf(page)).join('\n')).toMatch(complaint);
});

describe.skipIf(!findProgram('chromium'))('in a browser', () => {
  const browser = useBrowser();
  const problemsIn = (page) => checkProgram(page.browser, (name, code) => project.runInBrowser(name, code, browser));

  it.each(pages.filter((page) => page.browser))('$path', async (page) => {
    expect(await problemsIn(page)).toEqual([]);
  });

  it('a page with a wrong output fails', async () => {
    expect(await problemsIn(wrongInBrowser)).toEqual(['line 2 prints object, not undefined']);
  });
});
