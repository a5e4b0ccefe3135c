// Bundles the viewer's page, so that the installed package needs neither three.js nor a network to show it.
// Its argument is the folder to write to.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const [outdir] = process.argv.slice(2);
const entryPoints = ['src/viewer/page/main.ts', 'src/viewer/panel.css'].map((path) => ({ in: path, out: 'page' }));
const { metafile } = await build({ entryPoints, outdir, bundle: true, minify: true, format: 'esm', metafile: true });

const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/.*node_modules\/[^/]+/) ?? []));
const notices = [...packages].sort().map((folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.split('/').at(-1)}\n\n${readFileSync(join(folder, licence), 'utf8')}`;
});
writeFileSync(join(outdir, 'LICENSES.txt'), notices.join('\n\n'));
