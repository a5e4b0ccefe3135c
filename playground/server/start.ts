import { fileURLToPath } from 'node:url';
import RAPIER from '@dimforge/rapier3d-compat';
import { build } from 'esbuild';
import { memoryBus, startWorker, type Worker } from 'portalcast/cluster';
import { loadLevel } from 'portalcast/level';
import { type Server, serveClients } from 'portalcast/server';
import { htmlPage, type ServeOptions, serve } from '../../src/viewer/serve.js';
import { TICK_RATE } from '../common/rules.js';
import { runGame } from './game.js';
import { spawnPlayer } from './players.js';
import { MAX_REWIND_TICKS } from './shots.js';

const MAX_PLAYERS = 16;

const pathOf = (file: string) => fileURLToPath(new URL(`../${file}`, import.meta.url));

async function bundle(file: string): Promise<string> {
  const entryPoints = [pathOf(file)];
  return (await build({ entryPoints, bundle: true, format: 'esm', write: false })).outputFiles[0].text;
}

/** Starts two workers on one bus, and serves the page and its WebSocket from the first. */
export async function startPlayground(options: ServeOptions = {}) {
  const [level, script, style] = await Promise.all([
    loadLevel(pathOf('playground.level.json')),
    bundle('page/main.ts'),
    bundle('page/page.css'),
    RAPIER.init(),
  ]);
  const site = await serve({ '/': htmlPage('portalcast playground'), '/page.js': script, '/page.css': style }, options);

  const servers = new Map<Worker, Server>();
  function game(worker: Worker) {
    const server: Server = serveClients(worker, {
      admit({ request }) {
        const { clients } = server;
        if (!request || !site.accepts(request) || clients.length >= MAX_PLAYERS) return null;
        const reds = clients.filter(({ party }) => party === 'red').length;
        return { entity: spawnPlayer(worker.world, 2 * reds > clients.length ? 'blue' : 'red') };
      },
    });
    servers.set(worker, server);
    runGame(worker, server);
  }
  const common = { level, bus: memoryBus(), game, tickRate: TICK_RATE, historyTicks: MAX_REWIND_TICKS };
  const outdoors = await startWorker({ ...common, id: 'outdoors', scopes: ['courtyard', 'garden'] });
  const indoors = await startWorker({ ...common, id: 'indoors', scopes: ['hall'] });
  await servers.get(outdoors)?.listen({ server: site.server });

  async function close() {
    await Promise.all([...servers.values()].map((server) => server.close()));
    await Promise.all([outdoors.stop(), indoors.stop(), site.close()]);
  }
  return { url: site.url, outdoors, indoors, close };
}
