import { createHit } from 'portalcast';
import { type Bus, startWorker } from 'portalcast/cluster';
import { loadLevel } from 'portalcast/level';
import { AHEAD, ORIGIN } from './town.js';
import { TOWN } from './town-file.js';

/** What a shot hits when the hall is on another worker. */
export async function shootAcross(bus: Bus): Promise<string> {
  const level = await loadLevel(TOWN);
  const hall = await startWorker({ id: 'hall', level, scopes: ['hall'], bus });
  const street = await startWorker({ id: 'street', level, scopes: ['street'], bus });
  const scope = street.world.scope('street');
  const hit = createHit();
  // On a busy machine the owner may not answer the first in time.
  while (scope && !hit.entity) await street.exact.raycast(null, scope, ORIGIN, AHEAD, 100, hit);
  const refusal = await Promise.resolve()
    .then(() => street.send(1, { scope }))
    .catch(String);
  await Promise.all([street.stop(), hall.stop()]);
  // Only a side effect of a module teaches the encoder to refuse that message, and a bundler must not shake it off.
  if (!refusal?.includes('a live Scope')) throw new Error(`A scope was sent: ${refusal}`);
  return `${hit.entity?.name} ${hit.distance}`;
}
