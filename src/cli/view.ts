import { InvalidArgumentError } from 'commander';
import { checkLevel, formatFinding, LevelError } from '../level/index.js';
import type { ServeOptions } from '../viewer/serve.js';
import { serveLevel } from '../viewer/serve-level.js';
import { UsageError } from './arguments.js';
import { withProgressLine } from './progress-line.js';
import { ExitCode, type Terminal, writeLines } from './terminal.js';

const LAST_PORT = 65535;

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= LAST_PORT) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 0 to ${LAST_PORT}.`);
}

/** Node takes an empty host for every interface, which an unset shell variable must not bring about. */
export function parseHost(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('Give an address or a name of this machine.');
  return text;
}

/** Starts serving a level to a browser. The server keeps the process alive. */
export async function view(file: string, options: ServeOptions, { stdout, stderr }: Terminal): Promise<number> {
  const check = await withProgressLine(stderr, (onProgress) => checkLevel(file, { onProgress }));
  if (check.level.scopes.length === 0) throw new LevelError(check.findings);
  writeLines(stderr, check.findings.map(formatFinding));
  const { url } = await serveLevel(check, options).catch((error: NodeJS.ErrnoException) => {
    if (error.syscall !== 'listen' && error.syscall !== 'getaddrinfo') throw error;
    throw new UsageError(`Cannot listen there: ${error.message}. Give another --port or --host.`);
  });
  writeLines(stdout, [`Showing ${check.level.file} at ${url}`, 'Press Ctrl+C to stop.']);
  return ExitCode.Ok;
}
