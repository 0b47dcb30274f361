import type { AdviceDetails } from '../advice';
import type { Origin } from '../effects/value';
import type { RuleId } from '../verdict';

/** A rule that an effect breaks, and what about. It becomes a refusal once it is put into words. */
export interface Objection extends Partial<Origin>, Pick<AdviceDetails, 'program' | 'settings' | 'run'> {
  readonly rule: RuleId;
}

/** An objection about those of the paths that break the rule, where any does. */
export function objectToFiles(
  rule: RuleId,
  paths: readonly string[],
  breaks: (path: string) => boolean,
): Objection | undefined {
  const files = paths.filter(breaks);
  return files.length > 0 ? { rule, files } : undefined;
}
