import { natsBus } from 'portalcast/nats';
import { shootAcross } from './workers.js';

const bus = await natsBus({ servers: process.env.NATS_URL, namespace: process.cwd() });
export default await shootAcross(bus);
await bus.close();
