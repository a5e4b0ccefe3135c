import type { Vector } from '../index.js';
import type { Place } from './place.js';
import { printable, quote } from './printable.js';

/** The kinds of finding, for programs that sort or filter them. */
export type FindingCode =
  | 'unreadable-file'
  | 'damaged-file'
  | 'unknown-version'
  | 'over-limit'
  | 'unknown-key'
  | 'invalid-value'
  | 'duplicate'
  | 'node-cycle'
  | 'unread-extension'
  | 'guessed-shape'
  | 'missing-scope'
  | 'missing-portal'
  | 'missing-target'
  | 'missing-layer'
  | 'invalid-link'
  | 'unlinked-portal'
  | 'blocked-doorway'
  | 'dead-volume'
  | 'unsensed-character'
  | 'bare-body'
  | 'empty-level';

/** One thing that is wrong with a level, where it is, and what to do about it. */
export interface Finding {
  severity: 'error' | 'warning';
  code: FindingCode;
  message: string;
  fix: string;
  place: Place;
  /** The id of the scope that it is in, if it is in one. */
  scope?: string;
  /** Where to show it, in that scope's space (z is 0 in 2D). */
  position?: Vector;
}

/** A finding whose severity is for the receiver to decide. */
export type Problem = Omit<Finding, 'severity'>;

/** Writes a finding as one line that is safe for a terminal. */
export function formatFinding({ severity, message, fix, place }: Finding): string {
  const file = place.line === undefined ? place.file : `${place.file}:${place.line}:${place.column}`;
  const node = place.node === undefined ? '' : ` (${quote(place.node)})`;
  const path = place.path ? `${place.path}${node}: ` : '';
  return printable(`${file}: ${severity}: ${path}${message} ${fix}`);
}

/** Thrown for a level that cannot be loaded or built. Its message has one line for each of its `findings`. */
export class LevelError extends Error {
  /** Always `'LevelError'`. */
  override readonly name = 'LevelError';
  /** What is wrong, each with its place and its fix. */
  readonly findings: readonly Finding[];

  constructor(findings: readonly Finding[]) {
    super(findings.map(formatFinding).join('\n'));
    this.findings = findings;
  }
}

/** Gives up on the part of the level that is being read. */
export function refuse(code: FindingCode, place: Place, message: string, fix: string): never {
  throw new LevelError([{ severity: 'error', code, message, fix, place }]);
}

/** Refuses a glTF file that breaks the format's rules, which no author can mend by hand. */
export function refuseDamaged(place: Place, message: string): never {
  refuse('damaged-file', place, message, 'Export or copy the file again.');
}
