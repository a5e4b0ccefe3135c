import * as z from 'zod';
import { type Finding, LevelError } from '../findings.js';
import { type Place, within } from '../place.js';
import { quote } from '../printable.js';
import type { Report } from '../report.js';
import { nearestName, suggest } from '../suggest.js';

type Issue = z.core.$ZodIssue;

/** A list whose items are validated one by one, later. */
export const uncheckedList = z.custom<unknown[]>(Array.isArray, 'Give a list.').optional();

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Returns `value` as the schema reads it, or throws a `LevelError` with everything that is wrong with it. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, place: Place): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new LevelError(explain(schema, value, place).findings);
}

/**
 * Reports what is wrong with an object, then reads what it can without the keys at fault, so that one typo does not
 * hide the mistakes further in. Gives `undefined` if the object is nothing without those keys.
 */
export function salvage<T>(
  schema: z.ZodType<T>,
  value: unknown,
  place: Place,
  report: Pick<Report, 'error'>,
): T | undefined {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { findings, issues } = explain(schema, value, place);
  for (const finding of findings) report.error(finding);
  if (!isRecord(value)) return undefined;
  const faulty = new Set(
    issues.flatMap((issue) => (issue.code === 'unrecognized_keys' && !issue.path.length ? issue.keys : issue.path[0])),
  );
  return schema.safeParse(Object.fromEntries(Object.entries(value).filter(([key]) => !faulty.has(key)))).data;
}

const MOST_ISSUES = 50;

function explain(schema: z.ZodType, value: unknown, place: Place): { findings: Finding[]; issues: Issue[] } {
  // Finished issues no longer know their schema, but they keep the very array of keys that they were raised with.
  const knownKeys = new Map<string[], string[]>();
  const { error } = schema.safeParse(value, {
    reportInput: true,
    error(issue) {
      if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject) {
        knownKeys.set(issue.keys, Object.keys(issue.inst.shape));
      }
      return adviceFor(issue);
    },
  });
  const issues = error?.issues ?? [];
  const findings = issues.slice(0, MOST_ISSUES).flatMap((issue): Finding[] => {
    const at = within(place, ...issue.path);
    if (issue.code !== 'unrecognized_keys') {
      return [
        { severity: 'error', code: 'invalid-value', place: at, message: complaintFor(issue), fix: issue.message },
      ];
    }
    return issue.keys.slice(0, MOST_ISSUES).map((key) => ({
      severity: 'error',
      code: 'unknown-key',
      place: within(at, key),
      message: `Unknown key ${quote(key)}.`,
      fix: suggest(key, knownKeys.get(issue.keys) ?? [], 'Remove it'),
    }));
  });
  return { findings, issues };
}

/** The value at fault. For a union that is told apart by a key, zod reports the object that holds it. */
function culprit(issue: { code?: string; input?: unknown; discriminator?: unknown }): unknown {
  return typeof issue.discriminator === 'string' && isRecord(issue.input)
    ? issue.input[issue.discriminator]
    : issue.input;
}

function complaintFor(issue: Issue): string {
  const value = culprit(issue);
  if (value === undefined) return 'This is missing.';
  if (typeof value === 'string') return `The text ${quote(value)} is not valid here.`;
  if (typeof value !== 'object' || value === null) return `The value ${value} is not valid here.`;
  return `This ${Array.isArray(value) ? 'list' : 'object'} is not valid here.`;
}

const TYPE_NAMES: Record<string, string> = {
  number: 'a finite number',
  int: 'a whole number',
  string: 'text in quotes',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
};

function adviceFor(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.inst instanceof z.ZodObject) return `Give an object with ${Object.keys(issue.inst.shape).join(', ')}.`;
      return `Give ${TYPE_NAMES[issue.expected] ?? 'an object'}.`;
    case 'too_small':
      return boundAdvice(issue.origin, issue.inclusive ? 'at least' : 'more than', issue.minimum);
    case 'too_big':
      return boundAdvice(issue.origin, issue.inclusive ? 'at most' : 'less than', issue.maximum);
    case 'invalid_value':
      return choiceAdvice(issue.input, issue.values);
    case 'invalid_union':
      return Array.isArray(issue.options) ? choiceAdvice(culprit(issue), issue.options) : undefined;
    default:
      return undefined;
  }
}

function boundAdvice(origin: string, relation: string, bound: number | bigint): string {
  if (origin === 'string') return 'Give some text.';
  return origin === 'array' ? `Give a list of ${relation} ${bound}.` : `Give a number that is ${relation} ${bound}.`;
}

function choiceAdvice(value: unknown, choices: readonly unknown[]): string {
  const names = choices.filter((choice) => typeof choice === 'string');
  const nearest = typeof value === 'string' ? nearestName(value, names) : undefined;
  if (nearest !== undefined) return `Did you mean ${quote(nearest)}?`;
  return `Give one of ${choices.map((choice) => JSON.stringify(choice)).join(', ')}.`;
}
