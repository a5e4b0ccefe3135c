// Runs the suites named on the command line and prints a Markdown report.
import { describeMachine } from './harness/machine.mjs';
import { HELP, readOptions } from './harness/options.mjs';
import { formatSuite } from './harness/report.mjs';
import { planRows, runRows } from './harness/run-rows.mjs';

async function main() {
  const options = readOptions(process.argv.slice(2));
  if (options.help) {
    console.log(HELP);
    return 0;
  }

  const plans = await Promise.all(options.suites.map((name) => planRows(name, options)));
  const chosen = plans.filter(({ rows }) => rows.length > 0);
  if (chosen.length === 0) throw new Error('No row has a name that matches --rows.');

  console.log(describeMachine());
  let faults = 0;
  for (const { name, suite, rows } of chosen) {
    const results = await runRows(name, rows);
    console.log(formatSuite(name, suite, results));
    faults += results.filter((result) => result.faults.length > 0).length;
  }
  if (faults > 0) console.error(`\nRows that disagreed or did not run: ${faults}.`);
  return faults > 0 ? 1 : 0;
}

process.exitCode = await main().catch((error) => {
  console.error(error.message);
  return 2;
});
