// Runs in the browser.
import { connect } from 'portalcast/client';

export { serveClients } from 'portalcast/server';

export async function walkTo(url, z) {
  const client = await connect(url);
  client.send(z);
  while (client.scope?.id !== 'hall') client.update(await new Promise(requestAnimationFrame));
  client.close();
  return [client.entity.replicated, client.scope.find('floor').colliders[0].shape.indices.length];
}
