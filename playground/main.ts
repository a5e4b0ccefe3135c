import { program } from 'commander';
import { parseHost, parsePort } from '../src/cli/arguments.js';
import { startPlayground } from './server/start.js';

program
  .name('npm run playground --')
  .option('--port <number>', 'the port to listen on (default: a free one)', parsePort)
  .option('--host <address>', 'the address to listen on (default: 127.0.0.1)', parseHost)
  .parse();

const { url } = await startPlayground(program.opts()).catch((error: NodeJS.ErrnoException) => {
  if (error.syscall !== 'listen' && error.syscall !== 'getaddrinfo') throw error;
  return program.error(`Cannot listen there: ${error.message}. Give another --port or --host.`);
});
console.log(`Play at ${url}\nA second tab joins the other team. Press Ctrl+C to stop.`);
