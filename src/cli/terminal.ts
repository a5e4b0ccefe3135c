import { printable } from '../level/printable.js';

/** The part of an output stream that the commands use. */
export interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** Results go to `stdout`, and everything else to `stderr`. */
export interface Terminal {
  stdout: Output;
  stderr: Output;
}

export const ExitCode = { Ok: 0, BadLevel: 1, BadUsage: 2, BusFailed: 3, GameFailed: 4 } as const;

/** Writes lines that may hold names from a file, which must not reach the terminal as commands. */
export function writeLines(output: Output, lines: readonly string[]): void {
  output.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

export function writeJson(output: Output, value: unknown): void {
  writeLines(output, JSON.stringify(value, null, 2).split('\n'));
}
