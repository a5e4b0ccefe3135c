// npm run fuzz -- [--seed 1] [--count 100000] [--from 0]
// Loads damaged levels. Each must give a world that answers queries, or a LevelError that says what to do.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { createHit, createHits } from 'portalcast';
import { checkLevel, createWorld, LevelError, loadLevel } from 'portalcast/level';
import { Random } from '../../support/random.js';
import { at } from '../files.js';
import { damageBytes, damageStructure } from './damage.js';
import { makeSamples } from './samples.js';

/** What a server that takes levels from its users might allow. The caps below are for these. */
const limits = { bytes: 2 ** 24, entities: 10_000, colliders: 10_000, triangles: 100_000, vertices: 100_000 };
const MOST_CPU_SECONDS = 5;
const MOST_MEMORY = 2 ** 29;

const text = (value) => ({ type: 'string', default: value });
const { values } = parseArgs({ options: { seed: text('1'), count: text('100000'), from: text('0') } });
const { samples, source } = await makeSamples();

function readFile(path) {
  if (path.endsWith('street.glb')) return source;
  throw new Error('no such file');
}

function damage(random) {
  const { json, binary, pack } = random.pick(samples);
  const roll = random.below(10);
  if (roll < 7) return pack(damageStructure(random, json), binary);
  return binary && roll < 9 ? pack(json, damageBytes(random, binary)) : damageBytes(random, pack(json, binary));
}

function play(level) {
  const world = createWorld(level);
  const [hit, hits] = [createHit(), createHits(1)];
  world.step();
  for (const { id } of level.scopes.filter(({ template }) => !template)) {
    if (world.queries.sweepSphere(null, world.scope(id), at(0.1, -9), 0.5, at(0, 1), 99, hit))
      assert.ok(hit.distance >= 0);
    if (world.queries.overlapSphere(null, world.scope(id), at(), 9, hits)) assert.ok(hits[0].distance >= 0);
  }
}

/** Gives 'built', or the code of the first finding. */
async function outcomeOf(bytes, alsoCheck) {
  const options = { limits, readFile, onWarning() {} };
  if (alsoCheck) await checkLevel(bytes, options);
  try {
    play(await loadLevel(bytes, options));
    return 'built';
  } catch (error) {
    if (!(error instanceof LevelError)) throw error;
    for (const { message, fix, place } of error.findings) {
      assert.ok(message && fix && place.file, 'a finding lacks a part');
      assert.doesNotMatch(`${message} ${fix}`, /\[object |Cannot read prop|is not a function|is not iterable/);
    }
    return error.findings[0].code;
  }
}

for (const { json, binary, pack } of samples) play(await loadLevel(pack(json, binary), { readFile, onWarning() {} }));

const outcomes = {};
const faults = [];
for (let done = 0; done < Number(values.count) && faults.length < 50; done++) {
  const index = Number(values.from) + done;
  const random = new Random('fuzz', values.seed, index);
  const started = process.cpuUsage();
  try {
    const outcome = await outcomeOf(damage(random), random.chance(0.2));
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    assert.ok(process.cpuUsage(started).user < 1e6 * MOST_CPU_SECONDS, 'it took too long');
    assert.ok(process.memoryUsage.rss() < MOST_MEMORY, 'it took too much memory');
  } catch (error) {
    faults.push(`--from ${index}: ${String(error?.stack ?? error).slice(0, 600)}`);
  }
}
console.log(JSON.stringify({ outcomes, faults }, null, 2));
process.exitCode = faults.length > 0 ? 1 : 0;
