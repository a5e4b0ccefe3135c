// npm run soak -- [--seed 1] [--count 10000000] [--episode 0] [--json]
import { parseArgs } from 'node:util';
import { soak } from './soak.js';

const text = (value) => ({ type: 'string', default: value });
const { values } = parseArgs({
  options: { seed: text('1'), count: text('10000000'), episode: text('0'), json: { type: 'boolean' } },
});
const [operations, firstEpisode] = [values.count, values.episode].map(Number);
if (!(operations > 0 && firstEpisode >= 0)) throw new RangeError('--count must be above 0, and --episode 0 or more');

const onProgress = (done) => done % 500_000 === 0 && console.error(`${done.toLocaleString('en-US')} operations`);
const { counts, growth, faults } = soak({
  seed: values.seed,
  operations,
  firstEpisode,
  onProgress,
  onFault: console.error,
});
if (values.json) console.log(JSON.stringify({ counts, growth, faults }));
else {
  console.table(Object.fromEntries(Object.entries(counts).sort()));
  console.log(`${faults.length} faults. Live data grew by ${growth} bytes after the first quarter.`);
}
process.exitCode = faults.length > 0 ? 1 : 0;
