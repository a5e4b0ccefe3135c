import { createRequire } from 'node:module';
import { Command, CommanderError, Option } from 'commander';
import { formatFinding, LevelError } from '../level/index.js';
import type { ServeOptions } from '../viewer/serve.js';
import {
  gather,
  numberFrom,
  parseDirection,
  parseDistance,
  parseHost,
  parseList,
  parsePoint,
  parsePort,
  parsePortalCount,
  parseRadius,
  UsageError,
} from './arguments.js';
import { type CastOptions, cast } from './cast.js';
import { type CheckOptions, check } from './check.js';
import { ExitCode, type Terminal, writeLines } from './terminal.js';
import { view } from './view.js';
import type { WorkerCommandOptions } from './worker.js';

const { version }: { version: string } = createRequire(import.meta.url)('../../package.json');

const FILE_HELP = 'a level file (.json), a .glb or a .gltf';
const DAY_SECONDS = 86_400;
const parseMilliseconds = numberFrom(1, DAY_SECONDS * 1000);

/** Runs the command line, and gives its exit code. */
export async function run(args: readonly string[], terminal: Terminal): Promise<number> {
  let exitCode: number = ExitCode.Ok;
  const program = new Command('portalcast')
    .description('Query, check, view and run portalcast levels.')
    .version(version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
    });

  program
    .command('cast')
    .description('cast a ray or a sphere in a level, and print the first hit')
    .argument('<file>', FILE_HELP)
    .requiredOption('--from <x,y,z>', 'where the cast starts (x,y in a 2D scope)', parsePoint)
    .requiredOption('--direction <x,y,z>', 'where it heads, of any length', parseDirection)
    .option('--distance <metres>', 'how far it goes (default: no limit)', parseDistance)
    .option('--radius <metres>', 'sweep a sphere of this radius in place of a ray', parseRadius)
    .option('--scope <id>', 'the scope that it starts in (default: the first)')
    .option('--party <name>', "the party that asks, which picks each portal's link")
    .option('--open <portal>', 'open this portal first; may be repeated', gather)
    .option('--max-portals <count>', 'how many portals it may pass (default: 1)', parsePortalCount)
    .option('--json', 'print the result as JSON')
    .addHelpText('after', help('cast town.glb --from 0,10,0 --direction 0,-1,0', 'a hit or a miss', 'a bad level'))
    .action(async (file: string, options: CastOptions) => {
      exitCode = await cast(file, options, terminal);
    });

  program
    .command('check')
    .description('print what a level holds, and find authoring mistakes')
    .argument('<file>', FILE_HELP)
    .option('--strict', 'fail on warnings too')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', help('check town.level.json', 'no errors', 'errors, or an unreadable file'))
    .action(async (file: string, options: CheckOptions) => {
      exitCode = await check(file, options, terminal);
    });

  program
    .command('view')
    .description('show a level in a browser: orbit, cast, and see its mistakes in place')
    .argument('<file>', FILE_HELP)
    .option('--port <number>', 'the port to listen on (default: a free one)', parsePort)
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)', parseHost)
    .addHelpText('after', help('view town.level.json --port 8080', 'serving', 'an unreadable file'))
    .action(async (file: string, options: ServeOptions) => {
      exitCode = await view(file, options, terminal);
    });

  program
    .command('worker')
    .description("run some of a level's scopes, until SIGTERM or SIGINT")
    .argument('<file>', FILE_HELP)
    .requiredOption('--scopes <a,b>', 'the scopes that it may own; "" for none', parseList)
    .option('--game <module>', 'a module whose default export gets the worker')
    .option('--id <name>', "its name (default: the machine's name and its scopes)")
    .addOption(
      new Option('--nats <url>', 'the NATS server; may be repeated (default: run alone, and save nothing)')
        .env('PORTALCAST_NATS_URL')
        .argParser(gather),
    )
    .option('--namespace <name>', 'keeps games on one server apart (default: portalcast)')
    .option('--replicas <count>', 'copies of the store (default: 1)', numberFrom(1, 5, 'whole number'))
    .option('--creds <file>', 'a NATS credentials file')
    .option('--tls-ca <file>', "the authority that signed the server's certificate")
    .option('--tls-cert <file>', "this worker's certificate")
    .option('--tls-key <file>', "that certificate's key")
    .option('--tick-rate <hertz>', 'steps a second (default: 60)', numberFrom(1, 1000))
    .option('--band-depth <metres>', 'how far ghosts are mirrored from a door (default: 2)', parseRadius)
    .option('--lease <ms>', 'the silence after which a standby takes over (default: 3000)', parseMilliseconds)
    .option('--checkpoint <ms>', 'how often each scope is saved (default: 1000)', parseMilliseconds)
    .option('--stats <seconds>', 'how often to print counters; 0 for never (default: 10)', numberFrom(0, DAY_SECONDS))
    .option('--json', 'print JSON lines')
    .addHelpText(
      'after',
      '\nSecrets:\n  PORTALCAST_NATS_USER, _PASSWORD, _TOKEN, _CREDS and _TLS_KEY in the environment',
    )
    .addHelpText(
      'after',
      `${help('worker town.level.json --scopes street --nats 127.0.0.1:4222', 'a clean stop', 'a bad level')};
  ${ExitCode.BusFailed} a failure of the bus; ${ExitCode.GameFailed} a failure of the game module`,
    )
    .action(async (file: string, options: WorkerCommandOptions) => {
      const { worker } = await import('./worker.js');
      exitCode = await worker(file, options, terminal);
    });

  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (thrown) {
    return explain(thrown, terminal);
  }
}

function help(example: string, success: string, failure: string): string {
  const codes = `${ExitCode.Ok} ${success}; ${ExitCode.BadLevel} ${failure}; ${ExitCode.BadUsage} a bad command line`;
  return `\nExample:\n  portalcast ${example}\n\nExit codes:\n  ${codes}`;
}

function explain(thrown: unknown, { stderr }: Terminal): number {
  // Commander has already printed its help or its complaint.
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? ExitCode.Ok : ExitCode.BadUsage;
  if (thrown instanceof UsageError) {
    writeLines(stderr, [`error: ${thrown.message}`]);
    return ExitCode.BadUsage;
  }
  if (!(thrown instanceof LevelError)) throw thrown;
  writeLines(stderr, thrown.findings.map(formatFinding));
  return ExitCode.BadLevel;
}
