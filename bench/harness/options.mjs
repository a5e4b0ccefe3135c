// The command line.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

const SUITES = [
  'queries',
  'scenes',
  'stalls',
  'interfaces',
  'portals',
  'build',
  'rewind',
  'character',
  'triggers',
  '2d',
  'load',
  'rapier',
  'workers',
];

export const HELP = `Usage: npm run bench -- [suite...] [level.glb...] [options]

Measures the built package beside other engines and prints Markdown tables.

Suites (all by default): ${SUITES.join(', ')}
Each .glb or .gltf path adds rows to queries, character and load.

Options:
  --rows PATTERN  Only the rows whose names match this regular expression, in any case
  --ours          Only portalcast: no peer runs, and none checks its answers
  --quick         Tiny counts and no figures: only checks that the answers agree
  --help          This text

Each row goes to stderr as it finishes. With SLOWEST_TICKS=10 in the environment, stalls lists that many there too.

Exit code: 1 if answers disagree or an engine fails, 2 for a mistake in the command.
A missed goal is marked in its table and leaves the exit code alone.

Example: npm run bench -- queries --ours --rows 'terrain.*sweep'`;

export function readOptions(args) {
  const flag = { type: 'boolean' };
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { rows: { type: 'string' }, ours: flag, quick: flag, help: { ...flag, short: 'h' } },
  });
  const suites = [...new Set(positionals.filter((word) => SUITES.includes(word)))];
  return {
    help: values.help,
    oursOnly: values.ours,
    pattern: new RegExp(values.rows ?? '', 'i'),
    suites: suites.length > 0 ? suites : SUITES,
    levels: positionals.filter((word) => !SUITES.includes(word)).map(findLevel),
  };
}

function findLevel(word) {
  if (!/\.(glb|gltf)$/i.test(word))
    throw new Error(`"${word}" is neither a glTF file nor one of ${SUITES.join(', ')}.`);
  // npm starts scripts in the package's root, and keeps the user's own folder in INIT_CWD.
  const path = resolve(process.env.INIT_CWD ?? '.', word);
  if (!existsSync(path)) throw new Error(`There is no file ${path}.`);
  return path;
}
