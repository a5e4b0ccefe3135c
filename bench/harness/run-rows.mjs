// Gathers the readings that rows need, one child process per engine and scene, and judges each row.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { matchingShare } from './agreement.mjs';
import { QUICK } from './effort.mjs';
import { formatLine } from './report.mjs';
import { OURS } from './rows.mjs';

// The young generation starts at the size that a busy process would grow it to, which helps engines that allocate.
const NODE_FLAGS = ['--expose-gc', '--min-semi-space-size=16'];

const processKey = ({ engine, scene }) => JSON.stringify([engine, scene]);
const sourcesOf = (row) => [row.ours, ...row.rivals, ...row.witnesses];

/** Loads a suite and lists the rows and sources that the options leave in. */
export async function planRows(name, { levels, pattern, oursOnly }) {
  const suite = await import(`../suites/${name}.mjs`);
  const allowed = ({ engine }) => !oursOnly || engine === OURS;
  const rows = suite
    .plan(levels)
    .filter((row) => pattern.test(row.name))
    .map((row) => ({
      ...row,
      rivals: row.rivals.filter(allowed),
      witnesses: row.agreement ? row.witnesses.filter(allowed) : [],
    }));
  return { name, suite, rows };
}

export async function runRows(suite, rows) {
  const jobs = new Map();
  for (const source of rows.flatMap(sourcesOf)) {
    const job = jobs.get(processKey(source)) ?? { suite, engine: source.engine, scene: source.scene, tasks: new Set() };
    job.tasks.add(source.task);
    jobs.set(processKey(source), job);
  }

  const readings = new Map();
  const ended = new Set();
  const results = new Map();
  const readingOf = (source) => readings.get(processKey(source))?.[source.task];
  const isSettled = (source) => readingOf(source) !== undefined || ended.has(processKey(source));
  // Rows are told as they finish, so that an interrupted run is not lost.
  const tellFinished = () => {
    for (const row of rows.filter((row) => !results.has(row) && sourcesOf(row).every(isSettled))) {
      const result = judge(row, (source) => ({ ...source, ...readingOf(source) }));
      results.set(row, result);
      showProgress('');
      console.error(formatLine(suite, result));
    }
  };

  for (const [key, job] of jobs) {
    showProgress(`${suite}: ${job.engine} (${readings.size + 1} of ${jobs.size})`);
    readings.set(key, {});
    await runInChild(job, ({ task, reading }) => {
      readings.get(key)[task] = reading;
      tellFinished();
    });
    ended.add(key);
    tellFinished();
  }
  showProgress('');
  return rows.map((row) => results.get(row));
}

function showProgress(text) {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

/** Calls `onReading` for each task, except those that a crash prevents. */
async function runInChild(job, onReading) {
  const child = fork(new URL('./child.mjs', import.meta.url), QUICK ? ['--quick'] : [], {
    execArgv: NODE_FLAGS,
    serialization: 'advanced',
    // Whatever an engine prints goes to stderr, so that stdout stays Markdown.
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  child.on('message', onReading);
  child.send(job);
  await once(child, 'close');
}

function judge(row, read) {
  const ours = read(row.ours);
  const rivals = row.rivals.map(read);
  const witnesses = row.witnesses.map(read);
  const failed = [ours, ...rivals, ...witnesses].filter(({ value }) => value === undefined);
  if (failed.length > 0) return { row, faults: [...new Set(failed.map(({ engine }) => `${engine} did not run`))] };

  const faults = [];
  const shares = witnesses.map(({ engine, label = engine, answers }) => {
    const rule = row.agreement.byEngine?.[engine] ?? row.agreement;
    const share = matchingShare(ours.answers, answers, rule);
    if (share < rule.share) faults.push(`only ${(share * 100).toFixed(1)}% of answers match ${label}`);
    return share;
  });
  if (row.required && ours.value > row.goal) faults.push(`${ours.value} where at most ${row.goal} are allowed`);

  const [rival] = rivals.toSorted((a, b) => a.value - b.value);
  const ratio = rival && (row.kind === 'race' ? rival.value / ours.value : ours.value / rival.value);
  return { row, ours, rival, ratio, share: shares.length > 0 ? Math.min(...shares) : undefined, faults };
}
