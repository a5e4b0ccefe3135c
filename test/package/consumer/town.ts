import { createHit, type Queries, type Scope } from 'portalcast';

export const ORIGIN = { x: 0, y: 0, z: -5 };
export const AHEAD = { x: 0, y: 0, z: 1 };

/** What a shot from the street hits. */
export function shoot(queries: Queries, street: Scope | null | undefined): string {
  const hit = createHit();
  if (street) queries.raycast(null, street, ORIGIN, AHEAD, 100, hit);
  return `${hit.entity?.name} ${hit.distance}`;
}
