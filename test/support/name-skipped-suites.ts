import { findProgram, PROGRAMS } from './programs.js';

/** Says at the end of a run which suites could not run. With NO_SKIP set, it fails the run at its start instead. */
export default function nameSkippedSuites() {
  const notices = Object.entries(PROGRAMS)
    .filter(([program]) => findProgram(program) === undefined)
    .map(
      ([, { suites, names, install, variable }]) =>
        `Skipped the ${suites} suites: ${names[0]} was not found. Run "${install}", or set ${variable} to its path.`,
    );
  if (notices.length > 0 && process.env.NO_SKIP) throw new Error(notices.join('\n'));
  return () => {
    for (const notice of notices) console.log(notice);
  };
}
