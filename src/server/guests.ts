// The clients whose entities are owned here, but who are connected to other workers.
import type { Dimensions } from '../index.js';
import type { Host } from '../replication/host.js';
import type { NewsLetter, OrderLetter } from './letters.js';
import { ServedClient } from './served-client.js';

/** A client counts as gone after this many seconds with no word from its worker, which sends some every second. */
const SILENCE_SECONDS = 10;

interface Guest {
  readonly client: ServedClient<Dimensions>;
  silentSeconds: number;
}

export class Guests {
  private readonly byId = new Map<string, Guest>();

  constructor(private readonly host: Host) {}

  /** The client that a letter is about. It is the same object for as long as its entity stays here. */
  find({ client: id, from, party, news }: NewsLetter): ServedClient<Dimensions> {
    const { host, byId } = this;
    const client =
      byId.get(id)?.client ??
      new ServedClient<Dimensions>(id, host.world.scene, (order) => {
        // Its news will go elsewhere, and that silence must not be taken for its leaving.
        if (order.kind === 'assign') byId.delete(id);
        host.sendTo<OrderLetter>(from, { client: id, order });
      });
    client.party = party;
    if (news.kind === 'leave') byId.delete(id);
    else byId.set(id, { client, silentSeconds: 0 });
    return client;
  }

  /** Call once a second. */
  sweep(onLost: (client: ServedClient<Dimensions>) => void): void {
    for (const [id, guest] of this.byId) {
      const { entity } = guest.client;
      const isHere = entity?.gone === false && !entity.home.remote;
      if (isHere && ++guest.silentSeconds <= SILENCE_SECONDS) continue;
      this.byId.delete(id);
      if (isHere) onLost(guest.client);
    }
  }
}
