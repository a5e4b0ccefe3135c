// Starts the room on this machine with 150 ms of lag, and shoots at its runner with and without compensation.
import assert from 'node:assert';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { join } from './client.js';
import { ArenaRoom } from './room.js';

const SHOTS = 5;

const http = createServer();
const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
server.define('arena', ArenaRoom);
await server.listen(0, '127.0.0.1');
server.simulateLatency(150);

const client = await join(`ws://127.0.0.1:${(http.address() as AddressInfo).port}`, 'runner');

async function volley(compensated: boolean): Promise<number> {
  let headshots = 0;
  for (let i = 0; i < SHOTS; i++) if ((await client.shoot(compensated)) === 'head') headshots++;
  console.log(`${compensated ? 'With' : 'Without'} lag compensation: ${headshots} of ${SHOTS} headshots`);
  return headshots;
}

assert((await volley(true)) > (await volley(false)), 'compensation should help');
await client.leave();
await server.gracefullyShutdown();
