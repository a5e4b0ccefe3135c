// Clients on real WebSockets that read and acknowledge everything, and send their input 30 times a second. They keep
// no replicas, which would take more cores than the server.
import { WebSocket } from 'ws';
import { PROTOCOL_VERSION } from '../../dist/replication/encoding.js';

const [url, count] = process.argv.slice(2);
const [HELLO, JSON_MESSAGE, RECEIPT] = [1, 4, 6];
const say = (kind, body) => Buffer.concat([Buffer.of(kind), Buffer.from(JSON.stringify(body))]);

const join = (index) =>
  new Promise((resolve) => {
    const socket = new WebSocket(url);
    socket.on('open', () => socket.send(say(HELLO, { version: PROTOCOL_VERSION, credentials: index })));
    socket.on('message', (message) => message[0] === RECEIPT && socket.send(message));
    socket.once('message', () => resolve(setInterval(() => socket.send(say(JSON_MESSAGE, { forward: 1 })), 1000 / 30)));
  });

await Promise.all(Array.from({ length: Number(count) }, (_, index) => join(index)));
process.send('ready');
