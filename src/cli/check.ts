import { checkLevel, formatFinding, type LevelSummary, type ScopeSummary } from '../level/index.js';
import { counted, quote } from '../level/printable.js';
import { withProgressLine } from './progress-line.js';
import { ExitCode, type Terminal, writeJson, writeLines } from './terminal.js';

export interface CheckOptions {
  json?: boolean;
  strict?: boolean;
}

/** Prints what a level holds, and its mistakes. */
export async function check(file: string, options: CheckOptions, { stdout, stderr }: Terminal): Promise<number> {
  const { level, summary, findings } = await withProgressLine(stderr, (onProgress) => checkLevel(file, { onProgress }));
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const warnings = findings.length - errors;
  const ok = (options.strict ? findings.length : errors) === 0;

  if (options.json) {
    writeJson(stdout, { file: level.file, ok, errors, warnings, ...summary, findings });
  } else if (summary.scopes.length === 0) {
    writeLines(stderr, findings.map(formatFinding));
  } else {
    const verdict = findings.length
      ? `${counted(errors, 'error')}, ${counted(warnings, 'warning')}.`
      : 'No mistakes found.';
    writeLines(stdout, [level.file, ...describeLevel(summary), '', ...findings.map(formatFinding), verdict]);
  }
  return ok ? ExitCode.Ok : ExitCode.BadLevel;
}

function describeLevel({ scopes, portals, layers, storedTriangles }: LevelSummary): string[] {
  const templates = new Set(scopes.filter(({ template }) => template).map(({ id }) => id));
  const describePortal = ({ id, scope, links }: LevelSummary['portals'][number]) => [
    `  portal ${quote(id)} in ${quote(scope)}`,
    ...links.map((link) => {
      const party = link.party === undefined ? 'public' : `for ${quote(link.party)}`;
      const use = templates.has(link.scope) && link.scope !== scope ? 'a copy for each party' : party;
      return `    to ${quote(link.scope)}, ${use}, ${link.open ? 'open' : 'closed'}`;
    }),
  ];
  const layerNames = Object.entries(layers).map(([name, number]) => `${quote(name)} ${number}`);
  const isShared = storedTriangles < scopes.reduce((sum, { triangles }) => sum + triangles, 0);
  return [
    ...scopes.flatMap(describeScope),
    ...portals.flatMap(describePortal),
    ...(layerNames.length > 0 ? [`  layers: ${layerNames.join(', ')}`] : []),
    ...(isShared ? [`  shared meshes: ${counted(storedTriangles, 'triangle')} stored`] : []),
  ];
}

function describeScope(scope: ScopeSummary): string[] {
  const byType = (counts: Record<string, number>) =>
    Object.entries(counts).map(([type, count]) => counted(count, type, type));
  const some = (count: number, singular: string, plural?: string) => (count ? [counted(count, singular, plural)] : []);
  const rows = {
    holds: [
      counted(scope.entities, 'entity', 'entities'),
      ...some(scope.bodies, 'body', 'bodies'),
      ...some(scope.triangles, 'triangle'),
      ...some(scope.triggerColliders, 'trigger collider'),
    ],
    solid: byType(scope.colliders),
    volumes: byType(scope.triggers),
    visual: some(scope.visualMeshes, 'mesh', 'meshes').map(
      (count) => `${count} left out, as the file marks its colliders`,
    ),
  };
  return [
    `  ${scope.template ? 'template' : 'scope'} ${quote(scope.id)} (${scope.dimensions}D)`,
    ...Object.entries(rows).flatMap(([label, items]) =>
      items.length ? `    ${label.padEnd(9)}${items.join(', ')}` : [],
    ),
  ];
}
