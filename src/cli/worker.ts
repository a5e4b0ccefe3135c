import { hostname } from 'node:os';
import { type Bus, startWorker, type Worker } from '../cluster/index.js';
import { requireScopes } from '../cluster/options.js';
import { formatFinding, type Level, LevelError, loadLevel } from '../level/index.js';
import { messageOf } from '../math/thrown.js';
import { UsageError } from './arguments.js';
import { withProgressLine } from './progress-line.js';
import { ExitCode, type Terminal, writeLines } from './terminal.js';
import { type BusOptions, openBus } from './worker-bus.js';
import { Game, GameError } from './worker-game.js';
import { traceOf, WorkerLog } from './worker-log.js';

export interface WorkerCommandOptions extends BusOptions {
  scopes: string[];
  game?: string;
  id?: string;
  tickRate?: number;
  bandDepth?: number;
  lease?: number;
  checkpoint?: number;
  stats?: number;
  json?: boolean;
}

/** How long (ms) the process may linger after the stop, if the game has left something open. */
const LINGER_MS = 500;
const DEFAULT_STATS_SECONDS = 10;

/** What has been started so far, since a signal can come at any point. */
class Run {
  /** Resolves when the worker is told to stop, which the game may do. */
  stopped?: Promise<void>;
  private isStopping = false;
  private game?: Game;
  private bus?: Bus;
  private worker?: Worker;
  private log?: WorkerLog;
  private counters?: NodeJS.Timeout;

  constructor(
    private readonly options: WorkerCommandOptions,
    private readonly terminal: Terminal,
  ) {}

  async start(file: string): Promise<void> {
    const { options, terminal } = this;
    const { scopes, tickRate, bandDepth, stats = DEFAULT_STATS_SECONDS } = options;
    const level = await this.loadLevel(file);
    if (options.game !== undefined && !this.isStopping) this.game = await Game.load(options.game);
    if (this.isStopping) return;
    this.bus = await openBus(options, process.env);
    await startWorker({
      id: options.id ?? `${hostname()}/${scopes}`,
      level,
      scopes,
      bus: this.bus,
      tickRate,
      bandDepth,
      leaseMs: options.lease,
      checkpointMs: options.checkpoint,
      onError: (error) => writeLines(terminal.stderr, traceOf(error)),
      game: (worker) => {
        if (this.isStopping) return worker.stop();
        this.worker = worker;
        this.stopped = new Promise((resolve) => {
          worker.onStopping = () => {
            const isByGame = !this.isStopping;
            this.isStopping = true;
            resolve();
            // What the clean-up throws is reported by `stop`.
            return isByGame ? this.game?.stop().catch(() => {}) : undefined;
          };
        });
        this.log = new WorkerLog(worker, terminal.stdout, options.json === true);
        return this.game?.start(worker);
      },
    });
    if (this.isStopping) return;
    this.log?.started();
    if (stats > 0) this.counters = setInterval(() => this.log?.counters('stats'), stats * 1000);
  }

  /** Takes every step, whatever those before it throw. The game goes first, so that what it leaves is saved. */
  async stop(onFailure: (error: unknown) => void): Promise<void> {
    this.isStopping = true;
    clearInterval(this.counters);
    await this.game?.stop().catch(onFailure);
    await this.worker?.stop().catch(onFailure);
    await this.bus?.close().catch(onFailure);
  }

  sumUp(): void {
    this.log?.counters('stopped');
  }

  private async loadLevel(file: string): Promise<Level> {
    const { stderr } = this.terminal;
    const level = await withProgressLine(stderr, (onProgress) => loadLevel(file, { onProgress, onWarning: () => {} }));
    writeLines(stderr, level.warnings.map(formatFinding));
    try {
      requireScopes({ scopes: this.options.scopes, level });
    } catch (error) {
      throw new UsageError(`--${messageOf(error)}`);
    }
    return level;
  }
}

function explain(error: unknown, { stderr }: Terminal): number {
  // These are explained as for every command.
  if (error instanceof UsageError || error instanceof LevelError) throw error;
  const isGames = error instanceof GameError;
  const trace = isGames && 'cause' in error ? traceOf(error.cause) : [];
  writeLines(stderr, [`error: ${messageOf(error)}`, ...trace]);
  return isGames ? ExitCode.GameFailed : ExitCode.BusFailed;
}

/** Runs one worker until SIGTERM or SIGINT, or until the game stops it. */
export async function worker(file: string, options: WorkerCommandOptions, terminal: Terminal): Promise<number> {
  const run = new Run(options, terminal);
  const failures = new Set<unknown>();
  // Listening for a signal does not keep a process alive.
  const keepAlive = setInterval(() => {}, 2 ** 30);
  // The handlers stay, as a launcher such as npx passes on a Ctrl+C that has already come.
  const signalled = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  // The world does not wait for its handlers, so what an async one throws comes this way.
  process.on('unhandledRejection', (error) => writeLines(terminal.stderr, traceOf(error)));
  const hasStarted = await Promise.race([run.start(file).then(() => run.stopped), signalled]).then(
    () => true,
    (error: unknown) => void failures.add(error),
  );
  await run.stop((error) => failures.add(error));
  if (hasStarted) run.sumUp();
  clearInterval(keepAlive);
  setTimeout(() => process.exit(), LINGER_MS).unref();
  return [...failures].map((error) => explain(error, terminal))[0] ?? ExitCode.Ok;
}
