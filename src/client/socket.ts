import { WebSocket } from '#ws';
import { type Bye, packJson, Say } from '../replication/protocol.js';
import type { Transport } from '../replication/transport.js';

/** The close code with which a server cuts off a message that it will not even read. */
const TOO_LARGE = 1009;

/** Opens a WebSocket, as `connect` does for a URL. What is sent before it is open waits. */
export function socketTransport(url: string | URL): Required<Transport> {
  const socket = new WebSocket(url);
  const early: Uint8Array[] = [];
  let failure: string | undefined;
  socket.binaryType = 'arraybuffer';
  socket.addEventListener('error', ({ message }) => {
    failure = message || 'the connection failed';
  });
  socket.addEventListener('open', () => {
    for (const bytes of early.splice(0)) socket.send(bytes);
  });
  let receive: Parameters<Transport['onMessage']>[0] | undefined;
  socket.addEventListener('message', ({ data }) => receive?.(data as ArrayBuffer));
  socket.addEventListener('close', ({ code }) => {
    if (code === TOO_LARGE) receive?.(packJson<Bye>(Say.Bye, { reason: 'message too large', mayRetry: false }));
  });
  return {
    send(bytes) {
      if (socket.readyState === socket.CONNECTING) early.push(bytes);
      else if (socket.readyState === socket.OPEN) socket.send(bytes);
    },
    onMessage(handler) {
      receive = handler;
    },
    onClose: (handler) => socket.addEventListener('close', () => handler(failure)),
    close: () => socket.close(),
  };
}
