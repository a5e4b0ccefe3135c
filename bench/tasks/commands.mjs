// Timing the command line, from the start of its process to the exit.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { timeWhole } from '../harness/timing.mjs';
import { temporaryTown } from '../scenes/town-file.mjs';

const PROGRAM = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

function timeNode(args, expected) {
  const check = (output) => {
    if (!output.includes(expected)) throw new Error(`Expected "${expected}" in: ${output}`);
  };
  return timeWhole(() => execFileSync(process.execPath, args, { encoding: 'utf8' }), check, 3);
}

export async function commandTasks(lots) {
  const path = await temporaryTown(lots);
  return {
    bare: () => timeNode(['--print', '"started"'], 'started'),
    cast: () => timeNode([PROGRAM, 'cast', path, '--from', '1,50,1', '--direction', '0,-1,0'], 'Hit'),
    check: () => timeNode([PROGRAM, 'check', path], 'triangles'),
  };
}
