import type { Server as HttpServer, IncomingMessage } from 'node:http';
import type { Server as HttpsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from '#ws';
import type { Transport } from '../replication/transport.js';

/** Where to take WebSocket connections. */
export interface ListenOptions {
  /** By default, any free one. */
  readonly port?: number;
  /** Default `'127.0.0.1'`, which other machines cannot reach. */
  readonly host?: string;
  /** The game's own HTTP server, to use instead of a `port` and `host`. It must be listening, or about to. */
  readonly server?: HttpServer | HttpsServer;
  /** The only path to take connections on. By default, any. */
  readonly path?: string;
}

/** A place where a server takes connections. */
export interface Listener {
  /** The port that it got. */
  readonly port: number;
  /** What a client on this machine connects to. */
  readonly url: string;
}

/** How long a client that is being dropped has to read why. */
const FAREWELL_MS = 2000;
/** A message this much over the limit is cut off before it is read. */
const OVERSIZE_BYTES = 65536;

function socketTransport(socket: WebSocket): Transport {
  socket.on('ping', (data) => socket.bufferedAmount === 0 && socket.pong(data));
  socket.on('error', () => {});
  return {
    send: (bytes) => socket.send(bytes),
    onMessage: (handler) => socket.on('message', (data) => handler(data as Buffer)),
    onClose: (handler) => socket.on('error', ({ message }) => handler(message)).on('close', () => handler()),
    close() {
      socket.close();
      setTimeout(() => socket.terminate(), FAREWELL_MS).unref();
    },
  };
}

export async function listen(
  { port = 0, host = '127.0.0.1', server, path }: ListenOptions,
  maxMessageBytes: number,
  accept: (transport: Transport, request: IncomingMessage) => void,
  onError: (error: unknown) => void,
): Promise<Listener & { close(): Promise<void> }> {
  const settings = { path, maxPayload: maxMessageBytes + OVERSIZE_BYTES, autoPong: false };
  const sockets = new WebSocketServer(server ? { ...settings, noServer: true } : { ...settings, port, host });
  const take = (socket: WebSocket, request: IncomingMessage) => accept(socketTransport(socket), request);
  // Other paths are left to the game's own handlers, if it has any.
  const upgrade = (...[request, socket, head]: Parameters<typeof sockets.handleUpgrade>) => {
    if (sockets.shouldHandle(request) || server?.listenerCount('upgrade') === 1)
      sockets.handleUpgrade(request, socket, head, take);
  };
  sockets.on('connection', take);
  server?.on('upgrade', upgrade);
  const source: Pick<NodeJS.EventEmitter, 'once' | 'off'> = server ?? sockets;
  if (!server?.listening) {
    await new Promise((resolve, reject) => {
      source.once('error', reject).once('listening', () => resolve(source.off('error', reject)));
    });
  }
  sockets.on('error', onError);
  const bound = (server ?? sockets).address() as AddressInfo;
  const name = { '::': 'localhost', '0.0.0.0': '127.0.0.1' }[bound.address] ?? bound.address;
  const scheme = server && 'setSecureContext' in server ? 'wss' : 'ws';
  return {
    port: bound.port,
    url: `${scheme}://${name?.includes(':') ? `[${name}]` : name}:${bound.port}${path ?? ''}`,
    close() {
      server?.off('upgrade', upgrade);
      return new Promise((resolve) => sockets.close(() => resolve()));
    },
  };
}
