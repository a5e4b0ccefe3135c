// Owns the hall, and also answers bare NATS requests, so that both take the same way.
import { connect } from '@nats-io/transport-node';
import { importPublic } from '../engines/portalcast/library.mjs';
import { loadTown } from './town.mjs';

const [servers] = process.argv.slice(2);
const { startWorker } = await importPublic('portalcast/cluster');
const { natsBus } = await importPublic('portalcast/nats');
const connection = await connect({ servers });
connection.subscribe('echo', { callback: (_, message) => message.respond(message.data) });
await startWorker({ id: 'hall', level: await loadTown(), scopes: ['hall'], bus: await natsBus({ servers }) });
process.send('ready');
