// Turns judged rows into Markdown.
import { QUICK } from './effort.mjs';

const SCALES = { ns: ['ns', 'µs', 'ms', 's'], B: ['B', 'kB', 'MB', 'GB'] };

function amount(value, unit) {
  if (unit === '') return String(value);
  const step = Math.min(3, Math.floor(Math.log10(Math.max(1, Math.abs(value))) / 3));
  const scaled = value / 1000 ** step;
  return `${Math.abs(scaled) < 1 ? Number(scaled.toFixed(2)) : Number(scaled.toPrecision(3))} ${SCALES[unit][step]}`;
}

const times = (ratio) => `${ratio.toFixed(2)}x`;
const verdict = (goal, met) => (met ? goal : `${goal} **missed**`);

function goalCell({ row: { kind, goal, unit }, ours, ratio }) {
  if (goal === undefined) return undefined;
  if (kind === 'limit') return verdict(`≤ ${amount(goal, unit)}`, ours.value <= goal);
  if (ratio === undefined) return undefined;
  return kind === 'race' ? verdict(`≥ ${goal}x`, ratio >= goal) : verdict(`≤ ${goal}x`, ratio <= goal);
}

const garbageCell = (reading) => (reading?.garbage === undefined ? undefined : amount(reading.garbage, 'B'));
const rivalCell = ({ row, rival }) => rival && `${amount(rival.value, row.unit)} (${rival.label ?? rival.engine})`;
const ratioCell = ({ ratio }) => (ratio === undefined ? undefined : times(ratio));
const agreementCell = ({ share }) => (share === undefined ? undefined : `${Math.floor(share * 1000) / 10}%`);

const OURS_COLUMN = { portalcast: ({ row, ours }) => amount(ours.value, row.unit) };
const SHARED_COLUMNS = { Goal: goalCell, 'Bytes per op': ({ ours }) => garbageCell(ours), Agreement: agreementCell };
const COLUMNS = {
  race: {
    ...OURS_COLUMN,
    'Fastest peer': rivalCell,
    'Speed-up': ratioCell,
    ...SHARED_COLUMNS,
    "Peer's bytes": ({ rival }) => garbageCell(rival),
  },
  cost: { ...OURS_COLUMN, Baseline: rivalCell, Cost: ratioCell, ...SHARED_COLUMNS },
  limit: { ...OURS_COLUMN, ...SHARED_COLUMNS },
};
const QUICK_COLUMNS = { Agreement: agreementCell, Result: ({ faults }) => (faults.length > 0 ? 'failed' : 'ok') };

/** Columns with nothing to show are left out. */
function table(results, columns) {
  if (results.length === 0) return undefined;
  const filled = Object.entries({ Row: ({ row }) => row.name, ...columns })
    .map(([title, cell]) => [title, '', ...results.map((result) => cell(result) ?? '')])
    .filter((column) => column.slice(1).some(Boolean))
    .map((column) => {
      const width = Math.max(...column.map((text) => text.length));
      return column.map((text, line) => text.padEnd(width, line === 1 ? '-' : ' '));
    });
  return filled[0].map((_, line) => `| ${filled.map((column) => column[line]).join(' | ')} |`).join('\n');
}

/** One mean per `group` of races, so that rows for a user's levels do not shift the mean of the built-in scenes. */
function means(results, { meanGoal }) {
  const races = results.filter(({ row, ratio }) => row.kind === 'race' && ratio !== undefined);
  return [...new Set(races.map(({ row }) => row.group))].map((group) => {
    const logs = races.filter(({ row }) => row.group === group).map(({ ratio }) => Math.log(ratio));
    if (logs.length < 2) return undefined;
    const mean = Math.exp(logs.reduce((sum, log) => sum + log) / logs.length);
    const goal = meanGoal && !group ? `, goal ${verdict(`≥ ${meanGoal}x`, mean >= meanGoal)}` : '';
    return `Geometric mean of ${logs.length} speed-ups${group ? ` on ${group}` : ''}: ${times(mean)}${goal}.`;
  });
}

/** One row as a line of plain text. */
export function formatLine(name, result) {
  const columns = QUICK ? QUICK_COLUMNS : COLUMNS[result.row.kind];
  const cells = Object.entries(result.ours ? columns : {}).map(
    ([title, cell]) => cell(result) && `${title} ${cell(result)}`,
  );
  return [`${name}: ${result.row.name}`, ...cells, ...result.faults].filter(Boolean).join(' | ');
}

export function formatSuite(name, suite, results) {
  const measured = results.filter(({ ours }) => ours);
  const ofKind = (kind) => measured.filter(({ row }) => row.kind === kind);
  const tables = QUICK
    ? [table(results, QUICK_COLUMNS)]
    : [
        table(ofKind('race'), COLUMNS.race),
        ...means(measured, suite),
        table(ofKind('cost'), COLUMNS.cost),
        table(ofKind('limit'), COLUMNS.limit),
      ];
  const faults = results.flatMap(({ row, faults }) => faults.map((fault) => `- **Failed:** ${row.name}: ${fault}`));
  return [`\n## ${name}`, suite.summary, ...tables, faults.join('\n')].filter(Boolean).join('\n\n');
}
