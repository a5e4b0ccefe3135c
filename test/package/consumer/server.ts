import { createWorld, loadLevel } from 'portalcast/level';
import { serveClients, transportPair } from 'portalcast/server';
import { shootAsClient } from './client.js';
import { TOWN } from './town-file.js';

const world = createWorld(await loadLevel(TOWN));
const server = serveClients(world, { admit: () => ({ scope: world.scope('street') }) });

function inThisPage() {
  const [near, far] = transportPair();
  server.accept(far);
  return near;
}

const endpoint = 'document' in globalThis ? inThisPage : (await server.listen()).url;
export default await shootAsClient(endpoint, () => world.step());
await server.close();
