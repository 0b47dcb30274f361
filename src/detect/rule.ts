// What every detection rule states about itself, so that it can be reviewed without reading its pattern.

/**
 * The examples run as tests, and nothing else reads them. In them, a word in double braces is a value made up at run
 * time: `{{alnum32}}`, `{{hex40}}`, `{{lower20}}`, `{{upper16}}`, `{{digits12}}`, `{{base64_40}}` and `{{uuid}}`, or a
 * password as people choose them: `{{word}}` (a name and two digits) and `{{chosen}}` (a name, a year and a mark).
 */
export interface Rule {
  readonly id: string;
  readonly reason: string;
  readonly matches: readonly string[];
  readonly ignores: readonly string[];
}

/** A rule that judges one name or one value. */
export interface PredicateRule extends Rule {
  readonly holdsFor: (text: string) => boolean;
}

/** A list of words, written with spaces and line breaks between them. */
export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));
