// Removes from dist/ what an earlier build made of source that is now gone. Emptying the folder instead would break
// whatever is running from it.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join, sep } from 'node:path';

const BUNDLE = join('viewer', 'bundle');

for (const path of readdirSync('dist', { recursive: true })) {
  const isCurrent =
    `${path}${sep}`.startsWith(BUNDLE + sep) || existsSync(join('src', path.replace(/\.(js|d\.ts)$/, '.ts')));
  if (!isCurrent) rmSync(join('dist', path), { recursive: true, force: true });
}
