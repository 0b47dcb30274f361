// A default such as `postgres` is masked only where it stands as a credential, and never in a template.
import type { Candidate } from '../detect/candidate';
import { type Hints, isFromTemplate } from '../detect/hints';
import type { Memory } from './memory';
import type { Occurrence } from './value-finder';

const LONGEST_LINE = 500;
/** The value of `NAME="value" # comment`, whatever stands before the name. */
const ASSIGNED_VALUE = /[A-Z\d]=["']?(.*?)["']?(?:\s+#.*)?\s*$/;

function isOnTemplateLine(text: string, { start }: Candidate, hints?: Hints): boolean {
  const before = text.slice(Math.max(0, start - LONGEST_LINE), start);
  const [after = ''] = text.slice(start, start + LONGEST_LINE).split('\n', 1);
  const value = ASSIGNED_VALUE.exec(before.slice(before.lastIndexOf('\n') + 1) + after)?.[1];
  return value !== undefined && isFromTemplate(value, hints);
}

export function weakValuesAmong(
  candidates: readonly Candidate[],
  text: string,
  memory: Memory,
  hints?: Hints,
): Occurrence[] {
  return candidates.flatMap((candidate) => {
    const { value, start, label, role, evidence, rule } = candidate;
    const secret = memory.get(value);
    if (secret?.kind !== 'weak' || (evidence === 'nearness' && rule !== 'row')) return [];
    const isCredential = role === 'password' || role === 'secret' || label === secret.name;
    return isCredential && !isOnTemplateLine(text, candidate, hints)
      ? [{ secret, start, end: start + value.length }]
      : [];
  });
}
