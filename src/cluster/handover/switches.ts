// Switches volumes' targets, on whichever worker they are. Each worker counts only the holds of its own volumes, so
// none outlasts a crash. When a target goes back, its owner says so, and any worker that still holds it switches it again.
import type { AnyEntity } from '../../scene/entity.js';
import { type HeldAction, OPPOSITE, type SwitchAction, switchOne } from '../../triggers/ready-made/holds.js';
import type { Post, Route } from '../bus/post.js';
import type { Context } from '../context.js';
import type { Mail } from './mail.js';

type Order = [action: SwitchAction, isRelease: false] | [action: HeldAction, isRelease: true];

/** What the owner of a target is asked: to switch it, or to undo that. Each sender numbers its own. */
export type SwitchOrder = [sender: number, serial: number, order: Order];

export class Switches {
  /** By id, as a target may be known here as a landmark, a ghost, or several lives of itself. */
  private readonly holds = { on: new Map<number, number>(), off: new Map<number, number>() };
  /** For each target, the latest order from each sender. An order that had to chase it may come after a later one. */
  private readonly latest = new WeakMap<AnyEntity, Map<number, number>>();
  private sent = 0;
  private readonly releases: Route<[id: number, action: HeldAction]>;

  constructor(
    private readonly context: Context,
    private readonly mail: Mail,
    post: Post,
  ) {
    this.releases = post.route('released', ([id, action]) => {
      if (this.holds[action].has(id)) this.send(id, [action, false]);
    });
  }

  send(id: number, order: Order): void {
    this.mail.send('switch', id, null, [this.context.address, ++this.sent, order] satisfies SwitchOrder, {
      isVital: true,
    });
  }

  /** Carries out an order for an entity that is owned here. */
  receive(entity: AnyEntity, [sender, serial, [action, isRelease]]: SwitchOrder): void {
    const latest = this.latest.get(entity) ?? new Map<number, number>();
    if (action !== 'flip' && serial < (latest.get(sender) ?? 0)) return;
    this.latest.set(entity, latest.set(sender, serial));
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
      if (entity.isGhost || entity.departed) this.send(entity.id, [action, true]);
      else this.switchBack(entity, action);
    }
  }

  private switchBack(entity: AnyEntity, action: HeldAction): void {
    if (this.holds[action].has(entity.id)) return;
    this.releases.sendToAll([entity.id, action]);
    switchOne(entity, OPPOSITE[action]);
  }
}
