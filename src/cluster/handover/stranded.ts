import { IDENTITY, Pose } from '../../math/pose.js';
import type { ShapeTable } from '../../replication/shapes.js';
import { type EntityState, readPoseState, writePose } from '../../replication/state.js';
import type { JournalEntry, Passage } from './journal.js';

/** The parents of a passage's entities are in it too. */
function poseInScope(state: EntityState, passage: Passage): Pose {
  const parent = passage.entities.find(({ id }) => id === state.parent);
  return new Pose().compose(parent ? poseInScope(parent, passage) : IDENTITY, readPoseState(new Pose(), state.pose));
}

/** Those whom the journal leaves in a scope that has no checkpoint, as they were when they came. Parents come first. */
export function findStranded(backlog: readonly JournalEntry[], key: string): Pick<Passage, 'entities' | 'shapes'> {
  const cameBy = new Map<number, Passage>();
  for (const { from, passage } of backlog) {
    if (passage?.to === key) for (const { id } of passage.entities) cameBy.set(id, passage);
    else if (from === key) for (const { id } of passage?.entities ?? []) cameBy.delete(id);
  }
  const entities: EntityState[] = [];
  const shapes: ShapeTable = new Map();
  for (const passage of new Set(cameBy.values())) {
    for (const state of passage.entities.filter(({ id }) => cameBy.get(id) === passage)) {
      const isOrphan = state.parent !== 0 && cameBy.get(state.parent) !== passage;
      entities.push(isOrphan ? { ...state, parent: 0, pose: writePose(poseInScope(state, passage)) } : state);
    }
    for (const [ref, shape] of passage.shapes) shapes.set(ref, shape);
  }
  return { entities, shapes };
}
