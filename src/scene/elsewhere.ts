import type { AnyEntity } from './entity.js';
import type { AnyScope } from './scope.js';

/** How a world reaches the other processes that it is spread over. */
export interface Elsewhere {
  /** Throws if an entity cannot be handed over. */
  requirePortable(root: AnyEntity): void;
  /** A ghost for the level's entity of that name, wherever it is, at the pose that the level gives it. */
  landmark(scope: AnyScope, name: string): AnyEntity | undefined;
  /** Gives what stands for an entity where it is now, perhaps after asking its owner, or `null` if it is destroyed. */
  seek(entity: AnyEntity, then: (found: AnyEntity | null) => void): void;
  /** Has the owner of a ghost, or of an entity that has been handed over, switch it. */
  switch(entity: AnyEntity, action: 'on' | 'off' | 'flip'): void;
  /** Counts a volume's hold on its target, and ends one. The target goes back when no process has a hold left. */
  hold(entity: AnyEntity, action: 'on' | 'off'): void;
  release(entity: AnyEntity, action: 'on' | 'off'): void;
}
