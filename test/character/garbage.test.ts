import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';

it('warm moves leave no garbage: on steps, slopes and walls, in the air, through doors and out of floors', () => {
  const script = fileURLToPath(new URL('garbage.mjs', import.meta.url));
  const output = execFileSync(process.execPath, ['--import', 'tsx', '--no-concurrent-recompilation', script]);
  const { bytes, control, counts } = JSON.parse(output.toString());
  expect(control, 'bytes of a loop that does allocate').toBeGreaterThan(10);
  for (const [name, count] of Object.entries(counts)) expect(count, name).toBeGreaterThan(100);
  expect(bytes, 'bytes per move').toBeLessThan(1);
});
