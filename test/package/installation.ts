import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build, transformSync } from 'esbuild';
import { ROOT } from '../support/build.js';
import { TOWN } from './consumer/town-file.js';

const CONSUMER = fileURLToPath(new URL('consumer', import.meta.url));

/** What npm adds to the environment of its scripts would point a user's npm and Node at this checkout. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_|VITEST)/.test(name)));

/** Gives what a program prints. If it fails, the error has that too. */
export async function run(cwd: string, command: string, args: string[], variables = {}): Promise<string> {
  const options = { cwd, env: { ...env, ...variables }, timeout: 280_000 };
  try {
    return (await promisify(execFile)(command, args, options)).stdout;
  } catch (error) {
    throw new Error(`${error.message}${error.stdout}`);
  }
}

/** A user's project outside the checkout, with the programs of consumer/ in it. */
export class Installation {
  constructor(readonly folder: string) {
    mkdirSync(folder);
    this.write('package.json', '{ "type": "module" }');
    this.write('town.level.json', TOWN);
    for (const name of readdirSync(CONSUMER)) {
      const source = readFileSync(join(CONSUMER, name), 'utf8');
      this.write(name, source);
      this.write(name.replace(/ts$/, 'js'), transformSync(source, { loader: 'ts' }).code);
    }
  }

  write(name: string, content) {
    writeFileSync(join(this.folder, name), content);
  }

  add(...packages: string[]) {
    return run(this.folder, 'npm', ['install', '--prefer-offline', '--no-audit', ...packages]);
  }

  /** Gives the default export of one of the programs. */
  async result(name: string, variables = {}) {
    const script = `import('./${name}.js').then((it) => process.stdout.write(it.default))`;
    return this.node(script, variables);
  }

  node(script: string, variables = {}) {
    return run(this.folder, process.execPath, ['--eval', script], variables);
  }

  private get command() {
    return join(this.folder, 'node_modules/.bin/portalcast');
  }

  cli(line: string) {
    return run(this.folder, this.command, line.split(' '));
  }

  /** Runs a command until `use` is done with the first of its output that matches. */
  async whileRunning(line: string, ready: RegExp, use) {
    const child = spawn(this.command, line.split(' '), { cwd: this.folder, env });
    const closed = once(child, 'close');
    let output = '';
    try {
      const match = await new Promise((resolve, reject) => {
        closed.then(() => reject(new Error(`It stopped: ${output}`)), reject);
        for (const stream of [child.stdout, child.stderr]) {
          stream.on('data', (text) => {
            output += text;
            if (ready.test(output)) resolve(ready.exec(output));
          });
        }
      });
      return await use(match);
    } finally {
      child.kill();
      await closed;
    }
  }

  /** Type-checks programs, and all the declarations that they reach. */
  compile(names: string[], options) {
    const strict = { strict: true, skipLibCheck: false, skipDefaultLibCheck: true };
    const compilerOptions = { ...strict, noEmit: true, target: 'ES2022', verbatimModuleSyntax: true, ...options };
    this.write('tsconfig.json', JSON.stringify({ compilerOptions, files: names.map((name) => `${name}.ts`) }));
    return run(this.folder, process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc')]);
  }

  /** Bundles a module as for a page: minified, shaken, and with nothing standing in for Node. */
  async bundle(contents: string, options = {}): Promise<string> {
    const stdin = { contents, resolveDir: this.folder };
    const settings = { bundle: true, minify: true, platform: 'browser', format: 'esm', write: false } as const;
    return (await build({ stdin, ...settings, ...options })).outputFiles[0].text;
  }
}
