import type { Party, World } from '../index.js';
import { Broadcast } from '../replication/broadcast.js';
import type { Host, LetterHandler, Tracker } from '../replication/host.js';
import { Describer } from '../replication/state.js';
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';

export class LoneTracker implements Tracker {
  readonly id: number;
  readonly party: Party | null;

  constructor(readonly entity: AnyEntity) {
    this.id = entity.id;
    this.party = entity.party;
  }

  get scope(): AnyScope {
    return this.entity.home;
  }

  release(): void {}
}

/** The host of a world that is all in one process. Its letters arrive at once. */
export class LoneHost implements Host {
  readonly address = 0;
  readonly broadcast: Broadcast;
  private handler: LetterHandler<never> | null = null;

  constructor(
    readonly world: World,
    onError: (error: unknown) => void,
  ) {
    // The describer reports in the middle of a step, where the game's code must not run.
    const report = (error: unknown) => world.scene.calls.post({ receive: () => onError(error) }, 0, null);
    this.broadcast = new Broadcast(world, { describer: new Describer(false, report) });
  }

  async track(target: AnyEntity | number): Promise<Tracker | null> {
    if (typeof target !== 'number') return target.gone ? null : new LoneTracker(target);
    for (const scope of this.world.scopes) {
      const entity = scope.entities.find(({ id }) => id === target);
      if (entity !== undefined) return new LoneTracker(entity);
    }
    return null;
  }

  sendToOwner<Letter>(tracker: Tracker, letter: Letter): void {
    this.handler?.(letter as never, (tracker as LoneTracker).entity);
  }

  sendTo<Letter>(_address: number, letter: Letter): void {
    this.handler?.(letter as never, null);
  }

  onLetter<Letter>(handler: LetterHandler<Letter>): () => void {
    this.handler = handler;
    return () => {
      this.handler = null;
    };
  }
}
