import { printParseErrorCode, visit } from 'jsonc-parser';
import { messageOf } from '../../math/thrown.js';
import { refuse } from '../findings.js';
import { type Budget, checkDepth, MAX_JSON_DEPTH } from '../limits.js';
import type { Place } from '../place.js';

const SYNTAX_ERRORS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'a word or sign that JSON does not have; text goes in straight double quotes',
  InvalidNumberFormat: 'a malformed number',
  UnexpectedEndOfNumber: 'a malformed number',
  PropertyNameExpected: 'a key in double quotes must come here, and no comma may follow the last one',
  ValueExpected: 'a value must come here, and no comma may follow the last one',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a closing brace is missing',
  CloseBracketExpected: 'a closing bracket is missing',
  EndOfFileExpected: 'more text follows its end',
  InvalidCommentToken: 'comments are not allowed',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidEscapeCharacter: 'a backslash must be doubled',
};

function describeForeign(text: string): string {
  if (/^\s*<(!doctype html|html)/i.test(text)) return 'It is a web page, which many servers give for a wrong path.';
  return text.trim() ? 'It does not start with "{".' : 'It is empty.';
}

/** Turns bytes into text and JSON, within the limits. */
export function parseJson(bytes: Uint8Array, place: Place, budget: Budget): { text: string; json: unknown } {
  budget.spend('jsonBytes', bytes.length, place);
  const text = decodeText(bytes, place);
  if (!/^\s*[{[/]/.test(text)) refuseForeign(place, describeForeign(text));
  measureJson(text, place, budget);
  try {
    return { text, json: JSON.parse(text) };
  } catch (thrown) {
    refuseSyntax(text, place, messageOf(thrown));
  }
}

/** Refuses a file of some other kind. */
export function refuseForeign(place: Place, cause: string): never {
  refuse('damaged-file', place, `This is not a level file or a glTF file. ${cause}`, 'Give a .json, .glb or .gltf.');
}

function decodeText(bytes: Uint8Array, place: Place): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    const fix = 'Save a level or .gltf file as UTF-8, or export a .glb.';
    refuse('damaged-file', place, 'This is neither UTF-8 text nor a binary glTF file.', fix);
  }
}

const [QUOTE, BACKSLASH, COMMA, OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [...'"\\,{}[]'].map((sign) =>
  sign.charCodeAt(0),
);

/** `JSON.parse` cannot be stopped, and `{},` takes twenty times its size in memory, so count first. */
function measureJson(text: string, place: Place, budget: Budget): void {
  let depth = 0;
  let deepest = 0;
  let objects = 0;
  let commas = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === QUOTE) inString = !inString;
    else if (inString) index += code === BACKSLASH ? 1 : 0;
    else if (code === COMMA) commas++;
    else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) depth--;
    else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      objects++;
      if (++depth > deepest) deepest = depth;
    }
  }
  checkDepth(deepest, MAX_JSON_DEPTH, 'JSON', place);
  budget.spend('jsonObjects', objects, place);
  budget.spend('jsonValues', objects + commas, place);
}

/** Names the first syntax error only, since the later ones mostly follow from it. */
function refuseSyntax(text: string, place: Place, engineMessage: string): never {
  const fail = (at: Place, cause: string, fix: string) => refuse('damaged-file', at, `Broken JSON: ${cause}.`, fix);
  visit(
    text,
    {
      onError(code, offset, length, line, column) {
        const at = { ...place, line: line + 1, column: column + 1 };
        const name = printParseErrorCode(code);
        if (
          offset + length >= text.trimEnd().length &&
          !/[}\]]/.test(text.charAt(offset)) &&
          name !== 'EndOfFileExpected'
        ) {
          fail(at, 'the file is cut off', 'Close what is open, or save or copy the file again.');
        }
        fail(at, SYNTAX_ERRORS[name] ?? 'a character that is not allowed here', 'Mend it at this line and column.');
      },
    },
    { disallowComments: true },
  );
  return fail(place, engineMessage, 'Save or export it again.');
}
