// A place is where a credential stands though no name says so, as in `://user:…@` or `mysql -p…`.
import type { Candidate } from '../candidate';
import type { Rule } from '../rule';

/** What a place says about its value. */
type Claim = Pick<Candidate, 'label' | 'role' | 'evidence'>;

export interface Place extends Rule, Claim {
  /** Where to start. They are fixed texts, so one search finds those of all places. */
  readonly anchors: readonly string[];
  /** A sticky pattern, tried at the anchor's end. Its group is the value. With no group, the value follows the match. */
  readonly rest: RegExp;
}

/** Nothing else stands there, so even a plain word is a password. */
export const PASSWORD: Claim = { label: 'password', role: 'password', evidence: 'place' };

/** Other things may stand there too, so the value must look like a password. */
export const LIKELY_PASSWORD: Claim = { label: 'password', role: 'password', evidence: 'syntax' };

/** The value must look generated. Its mask takes the label. */
export const keyCalled = (label: string): Claim => ({ label, role: 'secret', evidence: 'syntax' });
