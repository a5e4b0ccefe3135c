// What the figures were measured on.
import { readFileSync } from 'node:fs';
import { arch, availableParallelism, cpus, totalmem, type } from 'node:os';

const readJson = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), 'utf8'));

export function describeMachine() {
  const model = cpus()[0]?.model;
  const processor = model && model !== 'unknown' ? model : 'Unnamed processor';
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const peers = Object.keys(readJson('../package.json').dependencies);
  const versions = ['../..', ...peers.map((name) => `../node_modules/${name}`)]
    .map((folder) => readJson(`${folder}/package.json`))
    .map(({ name, version }) => `${name} ${version}`);
  return [
    '# Benchmark\n',
    `- Machine: ${processor}, ${availableParallelism()} cores, ${memory}, ${type()} ${arch()}`,
    `- Runtime: Node ${process.versions.node}, V8 ${process.versions.v8}`,
    `- Packages: ${versions.join(', ')}`,
  ].join('\n');
}
