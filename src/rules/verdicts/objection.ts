import type { Particulars } from '../advice';
import type { Origin } from '../effects/value';
import type { RuleId } from '../verdict';

/** A rule that an effect breaks, and what about. It becomes a refusal once it is put into words. */
export interface Objection extends Partial<Origin>, Pick<Particulars, 'program' | 'settings' | 'run'> {
  readonly rule: RuleId;
}

/** An objection about some files, where there are any. */
export const aboutFiles = (rule: RuleId, files: readonly string[]): Objection | undefined =>
  files.length > 0 ? { rule, files } : undefined;
