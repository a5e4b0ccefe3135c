import { createHit, type Hit, HitFlags, type Party, type Scope, type Vector, type World } from '../index.js';
import { createWorld, formatFinding, type Level, loadLevel } from '../level/index.js';
import { counted, quote } from '../level/printable.js';
import { suggest } from '../level/suggest.js';
import { UsageError } from './arguments.js';
import { withProgressLine } from './progress-line.js';
import { ExitCode, type Terminal, writeJson, writeLines } from './terminal.js';

export interface CastOptions {
  from: number[];
  direction: number[];
  distance?: number;
  radius?: number;
  scope?: string;
  party?: string;
  open?: string[];
  maxPortals?: number;
  json?: boolean;
}

/** Casts one ray or sphere in a level, and prints what it hits. */
export async function cast(file: string, options: CastOptions, { stdout, stderr }: Terminal): Promise<number> {
  const { level, world } = await withProgressLine(stderr, async (onProgress) => {
    const level = await loadLevel(file, { onProgress, onWarning: () => {} });
    return { level, world: createWorld(level, { onProgress, triggerFilter: () => false }) };
  });
  writeLines(stderr, level.warnings.map(formatFinding));

  const party = findParty(level, options.party);
  const { radius, distance = Infinity, maxPortals } = options;
  for (const id of options.open ?? []) openPortal(world, id, party);
  const scope = findScope(world, level, options.scope);
  const from = toVector(options.from, '--from', scope);
  const direction = toVector(options.direction, '--direction', scope);
  const asker = party === undefined ? null : { party };
  const hit = createHit();
  const found = radius
    ? world.queries.sweepSphere(asker, scope, from, radius, direction, distance, hit, { maxPortals })
    : world.queries.raycast(asker, scope, from, direction, distance, hit, { maxPortals });

  if (options.json)
    writeJson(stdout, found ? { hit: true, ...toRecord(hit) } : { hit: false, portalCount: hit.portalCount });
  else
    writeLines(
      stdout,
      found ? describeHit(hit) : [`Miss${hit.portalCount ? ` after ${counted(hit.portalCount, 'portal')}` : ''}`],
    );
  return ExitCode.Ok;
}

/** A command line has only text, so it stands for a number where the level's links have that and not the text. */
function findParty({ portals }: Level, name: string | undefined): Party | undefined {
  const parties = portals.flatMap(({ links }) => links.flatMap(({ party }) => party ?? []));
  return parties.some((party) => party === name) ? name : (parties.find((party) => `${party}` === name) ?? name);
}

function openPortal(world: World, id: string, party: Party | undefined): void {
  const portal = world.portal(id);
  if (!portal) {
    const ids = Array.from(world.portals, (known) => known.id);
    throw new UsageError(`There is no portal ${quote(id)}. ${suggest(id, ids, 'Leave --open out')}`);
  }
  if (!portal.open(party)) throw new UsageError(`The portal ${quote(id)} has no link for this party. Check --party.`);
}

function findScope(world: World, level: Level, id: string | undefined): Scope {
  const ids = Array.from(world.scopes, (known) => known.id);
  const wanted = id ?? ids[0] ?? level.scopes[0].id;
  const scope = world.scope(wanted);
  if (scope) return scope;
  if (level.scopes.some((known) => known.id === wanted)) {
    throw new UsageError(`The scope ${quote(wanted)} is a template. Reach a copy of it with --party and --open.`);
  }
  throw new UsageError(`There is no scope ${quote(wanted)}. ${suggest(wanted, ids, 'Leave --scope out')}`);
}

function toVector([x, y, z]: number[], option: string, { id, dimensions }: { id: string; dimensions: number }): Vector {
  if (dimensions === 3 ? z === undefined : z) {
    throw new UsageError(
      `The scope ${quote(id)} is ${dimensions}D, so ${option} takes ${dimensions === 3 ? 'x,y,z' : 'x,y'}.`,
    );
  }
  return { x, y, z: z ?? 0 };
}

const FLAG_NAMES = ['ThroughPortal', 'Aperture', 'DepthLimit', 'StartedInside'] as const;

function toRecord(hit: Hit) {
  const plain = ({ x, y, z }: Vector) => ({ x, y, z });
  return {
    distance: hit.distance,
    scope: hit.scope?.id,
    entity: hit.entity?.name ?? null,
    shape: hit.collider?.shape.type ?? null,
    triangle: hit.triangle,
    point: plain(hit.point),
    normal: plain(hit.normal),
    pointInScope: plain(hit.pointInScope),
    normalInScope: plain(hit.normalInScope),
    portal: hit.portal?.id ?? null,
    portalCount: hit.portalCount,
    flags: FLAG_NAMES.filter((name) => hit.flags & HitFlags[name]),
  };
}

function describeHit(hit: Hit): string[] {
  const { distance, scope, entity, shape, triangle, portal, portalCount, flags } = toRecord(hit);
  const short = (value: number) => Number(value.toFixed(4));
  const vector = ({ x, y, z }: Vector) => [x, y, z].map(short).join(', ');
  const face = flags.includes('DepthLimit') ? 'the portal limit at' : 'the closed portal';
  const what = shape === null ? `${face} ${quote(portal ?? '')}` : entity ? quote(entity) : 'an unnamed entity';
  const rows = {
    scope,
    shape: shape && `${shape}${triangle >= 0 ? `, triangle ${triangle}` : ''}`,
    point: vector(hit.point),
    normal: vector(hit.normal),
    through: portalCount > 0 && counted(portalCount, 'portal'),
    'in scope': portalCount > 0 && `point ${vector(hit.pointInScope)}; normal ${vector(hit.normalInScope)}`,
    flags: flags.join(', '),
  };
  const details = Object.entries(rows).flatMap(([label, value]) => (value ? `  ${label.padEnd(10)}${value}` : []));
  return [`Hit ${what} at distance ${short(distance)}`, ...details];
}
