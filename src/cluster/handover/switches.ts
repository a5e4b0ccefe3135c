// Switches volumes' targets, on whichever worker they are. Each worker counts only the holds of its own volumes, so
// none outlasts a crash. When a target goes back, its owner says so, and any worker that still holds it switches it again.
import type { AnyEntity } from '../../scene/entity.js';
import { type HeldAction, OPPOSITE, type SwitchAction, switchOne } from '../../triggers/ready-made/targets.js';
import type { Post, Route } from '../bus/post.js';
import type { Mail } from './mail.js';

/** What the owner of a target is asked: to switch it, or to undo that. */
export type SwitchOrder = [action: SwitchAction, isRelease: false] | [action: HeldAction, isRelease: true];

export class Switches {
  /** By id, as a target may be known here as a landmark, a ghost, or several lives of itself. */
  private readonly holds = { on: new Map<number, number>(), off: new Map<number, number>() };
  private readonly releases: Route<[id: number, action: HeldAction]>;

  constructor(
    private readonly mail: Mail,
    post: Post,
  ) {
    this.releases = post.route('released', ([id, action]) => {
      if (this.holds[action].has(id)) this.send(id, [action, false]);
    });
  }

  send(id: number, order: SwitchOrder): void {
    this.mail.send('switch', id, null, order);
  }

  /** Carries out an order for an entity that is owned here. */
  receive(entity: AnyEntity, [action, isRelease]: SwitchOrder): void {
    if (isRelease) this.switchBack(entity, action);
    else switchOne(entity, action);
  }

  hold({ id }: AnyEntity, action: HeldAction): void {
    this.holds[action].set(id, (this.holds[action].get(id) ?? 0) + 1);
  }

  release(entity: AnyEntity, action: HeldAction): void {
    const holds = this.holds[action];
    const left = (holds.get(entity.id) ?? 1) - 1;
    if (left > 0) holds.set(entity.id, left);
    else {
      holds.delete(entity.id);
      if (entity.mirrored || entity.departed) this.send(entity.id, [action, true]);
      else this.switchBack(entity, action);
    }
  }

  private switchBack(entity: AnyEntity, action: HeldAction): void {
    if (this.holds[action].has(entity.id)) return;
    this.releases.sendToAll([entity.id, action]);
    switchOne(entity, OPPOSITE[action]);
  }
}
