import { type Client, connect, type Endpoint } from 'portalcast/client';
import { shoot } from './town.js';

/** What a shot hits among the replicas, once they have come. */
export async function shootAsClient(endpoint: Endpoint, step: () => void): Promise<string> {
  const client: Client = await connect(endpoint);
  while (!client.world.scope('hall')?.find('gong')) {
    step();
    await new Promise((resolve) => setTimeout(resolve, 10));
    client.update();
  }
  const result = shoot(client.queries, client.scope);
  client.close();
  return result;
}
