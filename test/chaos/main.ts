// npm run chaos -- [--seed 1] [--crossings 10000] [--replicated]
// With --replicated the store is on three servers, which needs nats-server 2.10, and an outage is of one of them.
// The seed fixes the order of harms and the random choices, but not how the processes interleave.
import { parseArgs } from 'node:util';
import { buildCli } from '../support/built-cli.js';
import { findProgram, PROGRAMS } from '../support/programs.js';
import { runChaos } from './chaos.js';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    crossings: { type: 'string', default: '10000' },
    replicated: { type: 'boolean' },
  },
});
const crossings = Number(values.crossings);
if (!(crossings >= 0)) throw new RangeError('--crossings must be a count');
if (!findProgram('nats')) throw new Error(`This needs nats-server: ${PROGRAMS.nats.install}`);

const cli = buildCli();
const result = await runChaos(cli, { ...values, crossings, onProgress: console.error }).finally(cli.remove);
console.log({ seed: values.seed, ...result });
process.exitCode = result.faults.length === 0 ? 0 : 1;
