/** Characters that a terminal would obey instead of showing: controls, line breaks and text-direction marks. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Makes one line of text safe for a terminal. The escapes are JSON's, so a line of JSON stays valid. */
export function printable(line: string): string {
  return line.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

const LONGEST_QUOTE = 120;

/** Quotes a name from a file for use in a message. */
export function quote(name: string | number): string {
  if (typeof name === 'number') return `${name}`;
  return `"${name.length > LONGEST_QUOTE ? `${name.slice(0, LONGEST_QUOTE)}…` : name}"`;
}

/** A count with its noun, such as "1 scope" or "2,020 triangles". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? singular : plural}`;
}
