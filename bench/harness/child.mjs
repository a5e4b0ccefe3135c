// A process that holds one engine and one scene, so that no engine inherits another's heap or compiled code.
import { once } from 'node:events';
import { promisify } from 'node:util';

const send = promisify(process.send.bind(process));
const [{ suite, engine, scene, tasks }] = await once(process, 'message');

try {
  const { prepare } = await import(`../suites/${suite}.mjs`);
  const available = await prepare(engine, scene);
  for (const task of tasks) await send({ task, reading: await available[task]() });
} catch (error) {
  // Left uncaught, an error from a minified engine would print its whole source line.
  console.error(`${suite}, ${engine}, ${JSON.stringify(scene)}: ${error?.stack ?? error}`);
  process.exitCode = 1;
}
// Jolt's idle threads would keep the process alive.
process.exit();
