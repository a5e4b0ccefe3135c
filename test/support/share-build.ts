import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives the test files a folder in which to share one build. */
export default function shareBuild(project) {
  const folder = mkdtempSync(join(tmpdir(), 'portalcast-build-'));
  process.env.SHARED_BUILD = folder;
  project.onTestsRerun(() => rmSync(join(folder, 'dist'), { recursive: true, force: true }));
  return () => rmSync(folder, { recursive: true });
}
