import type { Origin } from '../effects/value';
import type { Particulars, RuleId } from '../verdict';

/** A rule that an effect breaks, and what about. It becomes a refusal once it is put into words. */
export interface Objection extends Partial<Origin>, Pick<Particulars, 'settings' | 'run'> {
  readonly rule: RuleId;
  readonly program?: string;
}

/** An objection about some files, where there are any. */
export const aboutFiles = (rule: RuleId, files: readonly string[]): Objection | undefined =>
  files.length > 0 ? { rule, files } : undefined;
