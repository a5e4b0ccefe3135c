// Runs a script with the library's source bundled in, for long runs outside the test runner:
// node --expose-gc test/support/bundled.mjs <script> [its arguments]
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';

const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const [script] = process.argv.splice(2, 1);

// Within node_modules, the bundle finds the packages that it leaves out.
mkdirSync(inRoot('node_modules/.cache'), { recursive: true });
const folder = mkdtempSync(inRoot('node_modules/.cache/portalcast-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
buildSync({
  entryPoints: [script],
  outfile: `${folder}/script.mjs`,
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
  alias: {
    portalcast: inRoot('src/index.ts'),
    'portalcast/level': inRoot('src/level/index.ts'),
    '#files': 'node:fs/promises',
    '#draco': 'draco3dgltf',
  },
});
await import(pathToFileURL(`${folder}/script.mjs`).href);
