import { checkLevel, formatFinding, LevelError } from '../level/index.js';
import type { ServeOptions } from '../viewer/serve.js';
import { serveLevel } from '../viewer/serve-level.js';
import { UsageError } from './arguments.js';
import { withProgressLine } from './progress-line.js';
import { ExitCode, type Terminal, writeLines } from './terminal.js';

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
