export { type Transport, transportPair } from '../replication/transport.js';
export type { Limits } from './limits.js';
export type { Listener, ListenOptions } from './listen.js';
export type { Admission, Applicant, ServedClient } from './served-client.js';
export { type Server, type ServerEvents, type ServerOptions, serveClients } from './server.js';
