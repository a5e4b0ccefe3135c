export { type Transport, transportPair } from '../replication/transport.js';
export { type Client, type ClientEvents, type ClientOptions, connect } from './client.js';
export type { Endpoint } from './line.js';
export { socketTransport } from './socket.js';
