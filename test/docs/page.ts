import Slugger from 'github-slugger';
import MarkdownIt from 'markdown-it';

/** What a Markdown page holds: its fenced snippets, the places that it links to and the anchors of its headings. */
export function readPage(text: string) {
  const tokens = new MarkdownIt({ html: true }).parse(text, {});
  const snippets = tokens
    .filter(({ type }) => type === 'fence' || type === 'code_block')
    .map(({ info, content, map }) => {
      const [language, mark] = info.trim().split(/\s+/);
      return { language, mark, code: content, line: map[0] + 2 };
    });
  const links = tokens
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []);

  const slugger = new Slugger();
  const anchors = tokens
    .filter((_, at) => tokens[at - 1]?.type === 'heading_open')
    .map(({ children }) => slugger.slug(children.map(({ content }) => content).join('')));
  return { snippets, links, anchors };
}

/** Snippets as one program, each on the lines that it has in its page, so that errors point there. */
export function joinSnippets(snippets): string {
  const lines = [];
  for (const { code, line } of snippets) {
    while (lines.length < line - 1) lines.push('');
    lines.push(...code.trimEnd().split('\n'));
  }
  return `${lines.join('\n')}\nexport {};\n`;
}
