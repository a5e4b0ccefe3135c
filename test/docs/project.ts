// A folder like a user's project, in which the snippets are compiled and run against the built package.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { format, promisify } from 'node:util';
import { NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { transform } from 'esbuild';
import ts from 'typescript';
import { build, preview } from 'vite';
import { htmlPage } from '../../src/viewer/serve.js';
import { glb } from '../level/files.js';
import { ROOT } from '../support/build.js';

const STRICT = {
  strict: true,
  noImplicitOverride: true,
  verbatimModuleSyntax: true,
  allowJs: true,
  checkJs: true,
  noEmit: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.NodeNext,
  types: ['node', 'vite/client', 'draco3dgltf'],
};

async function withDraco(bytes) {
  const io = new NodeIO()
    .registerExtensions([KHRDracoMeshCompression])
    .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() });
  const document = await io.readBinary(bytes);
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  return io.writeBinary(document);
}

export class Project {
  private readonly outer = mkdtempSync(join(tmpdir(), 'portalcast-docs-'));
  readonly folder = join(this.outer, 'game');

  /** Lays out the dependencies, and the models that the docs name. */
  async setUp() {
    symlinkSync(join(ROOT, 'node_modules'), join(this.outer, 'node_modules'), 'junction');
    mkdirSync(join(this.folder, 'node_modules'), { recursive: true });
    symlinkSync(ROOT, join(this.folder, 'node_modules/portalcast'), 'junction');
    this.write('package.json', '{ "type": "module" }');
    const floor = glb([{ name: 'floor', mesh: 0, translation: [0, -3, 0], scale: [20, 1, 20] }]);
    this.write('street.glb', floor);
    this.write('vault.glb', floor);
    this.write('public/levels/town.glb', await withDraco(floor));
    this.write('public/page.css', '');
  }

  write(name, content): string {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** Gives a function that lists the type errors of one of these files. */
  compile(paths: string[]) {
    const program = ts.createProgram(paths, { ...STRICT, configFilePath: join(this.folder, 'tsconfig.json') });
    return (path: string) =>
      ts.getPreEmitDiagnostics(program, program.getSourceFile(path)).map(({ file, start, messageText }) => {
        const line = file ? file.getLineAndCharacterOfPosition(start).line + 1 : 0;
        return `line ${line}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
      });
  }

  /** Gives what a program prints. It must end by itself, with no error or warning. */
  async runInNode(name: string, source: string): Promise<string> {
    const { code } = await transform(source, { loader: 'ts', target: 'node20', sourcemap: 'inline', sourcefile: name });
    const args = ['--enable-source-maps', this.write(`${name}.mjs`, code)];
    const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd: this.folder, timeout: 60_000 });
    if (stderr) throw new Error(stderr);
    return stdout;
  }

  /** Builds a program with Vite, and gives what it prints in a page by the time that two frames are drawn. */
  async runInBrowser(name: string, source: string, browser): Promise<string> {
    const outDir = join(this.folder, `${name}.site`);
    const rolldownOptions = {
      input: this.write(`${name}.traced.ts`, source),
      output: { entryFileNames: 'program.js' },
    };
    const config = { root: this.folder, configFile: false, logLevel: 'silent' } as const;
    await build({ ...config, build: { outDir, rolldownOptions, minify: false } });
    this.write(`${name}.site/index.html`, htmlPage(name));
    this.write(`${name}.site/page.js`, '');
    const server = await preview({ ...config, build: { outDir }, preview: { host: '127.0.0.1', port: 0 } });
    try {
      const page = await browser.open(server.resolvedUrls.local[0]);
      const printed = await page.evaluate(`(async () => {
        const printed = [];
        console.log = (...values) => printed.push(values);
        await import('/program.js');
        for (const frame of [1, 2]) await new Promise(requestAnimationFrame);
        return printed;
      })()`);
      return printed.map((values) => format(...values)).join('\n');
    } finally {
      await server.close();
    }
  }

  remove() {
    rmSync(this.outer, { recursive: true });
  }
}
