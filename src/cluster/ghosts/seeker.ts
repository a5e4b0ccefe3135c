// Finds where an entity is now, on whichever worker, so that a teleporter can send its visitors there.
import { type PoseState, writeWorldPose } from '../../replication/state.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { Line } from '../bus/post.js';
import type { Parts } from '../parts.js';
import { makeLandmark } from './stand-in.js';

/** `null` says that the worker which was asked does not have it. */
type Sighting = [scopeId: string, pose: PoseState] | null;

export class Seeker {
  private readonly line: Line<number, Sighting>;
  /** For each entity that has been sought, a landmark for where it was last seen. */
  private readonly lastSeen = new WeakMap<AnyEntity, AnyEntity>();

  constructor(private readonly parts: Parts) {
    this.line = parts.post.line('pose', (id, reply) => {
      const entity = parts.census.find(id);
      reply(entity ? [entity.home.id, writeWorldPose(entity)] : null);
    });
  }

  /** Gives the entity, its ghost or a landmark, at once if that needs no other worker. `null` if it is nowhere. */
  seek(entity: AnyEntity, then: (found: AnyEntity | null) => void): void {
    const { census, ghosts, context } = this.parts;
    const held = census.find(entity.id) ?? ghosts.replica.find(entity.id);
    if (held) then(held);
    else
      context.waits.run(
        this.search(entity).then((found) => context.waits.closed || then(census.find(entity.id) ?? found)),
      );
  }

  private async search(entity: AnyEntity): Promise<AnyEntity | null> {
    const { locator, context } = this.parts;
    const last = this.lastSeen.get(entity) ?? entity;
    const scopeId = locator.lastSeen(entity.id) ?? last.home.id;
    let sighting = await this.ask(scopeId, entity.id);
    if (!sighting) {
      const elsewhere = (await locator.locate(entity.id))?.scopeId;
      if (elsewhere !== undefined) sighting = await this.ask(elsewhere, entity.id);
      // With its owner down the pose is a guess, which the next owner puts right as the visitor lands.
      if (sighting === undefined) sighting = [elsewhere ?? scopeId, writeWorldPose(last)];
    }
    const scope = sighting && context.world.scope<2 | 3>(sighting[0]);
    if (!sighting || !scope) return null;
    const landmark = makeLandmark(scope, entity.id, entity.name, sighting[1]);
    this.lastSeen.set(entity, landmark);
    return landmark;
  }

  /** `undefined` if the scope's owner does not answer. */
  private async ask(scopeId: string, id: number): Promise<Sighting | undefined> {
    const { ownership, context } = this.parts;
    const scope = context.world.scope<2 | 3>(scopeId);
    if (!scope?.remote) return null;
    const owner = ownership.ownerOf(scope);
    return owner === undefined ? undefined : this.line.ask(owner, id, context.settings.exactTimeoutMs);
  }
}
