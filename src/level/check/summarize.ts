import type { Party } from '../../index.js';
import type { Level, LevelScope } from '../level.js';
import { isBody, listEntities } from '../list-entities.js';

/** What one scope holds. */
export interface ScopeSummary {
  id: string;
  dimensions: 2 | 3;
  template: boolean;
  entities: number;
  bodies: number;
  /** Solid colliders by shape type. */
  colliders: Record<string, number>;
  triggerColliders: number;
  /** Trigger volumes by kind. */
  triggers: Record<string, number>;
  /** Triangles that collide, with a shared mesh counted for each of its colliders. */
  triangles: number;
  /** Meshes that do not collide because their file marks its colliders. */
  visualMeshes: number;
}

/** What a level holds. */
export interface LevelSummary {
  scopes: ScopeSummary[];
  portals: { id: string; scope: string; links: { scope: string; party?: Party; open: boolean }[] }[];
  layers: Record<string, number>;
  /** Triangles in memory, with a shared mesh counted once. */
  storedTriangles: number;
}

export function summarize(level: Level): LevelSummary {
  const meshes = new Map<object, number>();
  const scopes = level.scopes.map((scope) => summarizeScope(scope, meshes));
  const portals = level.portals.map(({ id, near, links }) => ({
    id,
    scope: near.scope,
    links: links.map(({ far, party, open }) => ({ scope: far.scope, party, open })),
  }));
  const storedTriangles = [...meshes.values()].reduce((sum, triangles) => sum + triangles, 0);
  return { scopes, portals, layers: level.layers, storedTriangles };
}

function summarizeScope(scope: LevelScope, meshes: Map<object, number>): ScopeSummary {
  const { id, dimensions, template, visualMeshes } = scope;
  const counts = { entities: 0, bodies: 0, triggerColliders: 0, triangles: 0, visualMeshes };
  const summary: ScopeSummary = { id, dimensions, template, ...counts, colliders: {}, triggers: {} };
  const tally = (byType: Record<string, number>, type: string) => {
    byType[type] = (byType[type] ?? 0) + 1;
  };
  for (const { entity } of listEntities([scope])) {
    summary.entities++;
    if (isBody(entity.body)) summary.bodies++;
    if (entity.trigger) tally(summary.triggers, entity.trigger.kind);
    for (const { shape, isTrigger } of entity.colliders) {
      if (isTrigger) summary.triggerColliders++;
      else tally(summary.colliders, shape.type);
      if (shape.type !== 'mesh') continue;
      summary.triangles += shape.indices.length / 3;
      meshes.set(shape, shape.indices.length / 3);
    }
  }
  return summary;
}
