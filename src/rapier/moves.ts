// Passes the game's own moves on to Rapier. They are told from Rapier's by their place in the pose log.

import { Way } from '../history/path.js';
import type { AnyEntity } from '../scene/entity.js';
import { rootOf } from '../scene/hierarchy.js';
import { movedSince } from '../scene/motion.js';
import type { Scene } from '../scene/scene.js';
import { detoursOf } from './detours.js';
import type { DynamicBody } from './dynamic-body.js';
import { DynamicMirror } from './dynamic-mirror.js';
import type { Mirrors } from './mirrors.js';

export class Moves {
  /** Every move before this mark of this tick has been followed. */
  private mark = 0;
  private tick = -1;

  constructor(
    private readonly scene: Scene,
    private readonly mirrors: Mirrors,
  ) {}

  followAll(): void {
    const { moved, log, clock } = this.scene;
    if (this.tick === clock.tick && this.mark === log.mark) return;
    for (let i = 0; i < moved.length; i++) this.follow(moved.at(i));
    this.skipAll();
  }

  skipAll(): void {
    this.mark = this.scene.log.mark;
    this.tick = this.scene.clock.tick;
  }

  skip(body: DynamicBody): void {
    body.seenMark = this.scene.log.mark;
    body.seenTick = this.scene.clock.tick;
  }

  follow(entity: AnyEntity): void {
    const { mirrors, scene } = this;
    const { tick } = scene.clock;
    let since = this.tick === tick ? this.mark : 0;
    if (!movedSince(entity, since) || entity.home.dimensions !== 3) return;
    const body = entity.body === 'rigid' ? mirrors.bodies.get(entity) : undefined;
    if (body?.seenTick === tick) since = Math.max(since, body.seenMark);
    if (entity.lastWaypoint < since) return;
    if (body !== undefined) this.skip(body);

    let jumped = false;
    const path = detoursOf(entity);
    if (path !== null) {
      const { waypoints, length } = path;
      for (let i = 0; i < length; i++) {
        const { way, mark, turn } = waypoints[i];
        if (way === Way.Travel || mark < since) continue;
        jumped = true;
        if (way === Way.Portal) body?.turn(turn);
      }
    }
    if (body?.mirror) body.mirror.follow();
    else this.followBelow(entity, jumped);
  }

  private followBelow(entity: AnyEntity, jumped: boolean): void {
    const { byEntity, scenery } = this.mirrors;
    const root = rootOf(entity);
    if (root.body !== 'character' && entity.colliderCount > 0) scenery.version++;
    const carrier = byEntity.get(root);
    if (carrier instanceof DynamicMirror) carrier.mustReshape = true;
    else this.followSubtree(entity, jumped);
  }

  private followSubtree(entity: AnyEntity, jumped: boolean): void {
    if (entity.colliderCount === 0) return;
    this.mirrors.byEntity.get(entity)?.follow(jumped);
    for (let i = 0; i < entity.below.length; i++) this.followSubtree(entity.below.at(i), jumped);
  }
}
