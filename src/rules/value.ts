// What is known about a word, a variable or a stream before the command runs.
import { once, unique } from '../core/text';

/** Stands in a text for a part that cannot be known. */
export const UNKNOWN = '\0';

export interface Origin {
  readonly files: readonly string[];
  readonly variables: readonly string[];
  readonly environment: boolean;
}

export interface Value {
  readonly text: string;
  /** It holds secrets from here. */
  readonly secret?: Origin;
  /** It may hold some. This is asked only where masking is not there to make the answer needless. */
  readonly doubt?: () => Origin | undefined;
  /** Files whose lines it shows up to the first `=`, which is all of a line inside a multi-line key. */
  readonly namesOf?: readonly string[];
  /** Secrets that a filter was to blank out. Masking catches any that it missed, but not on the way to a file. */
  readonly redacted?: Origin;
  /** Secret files of which it carries every secret, each under its name. */
  readonly keeps?: readonly string[];
  /** Ordinary files whose content it carries. */
  readonly copies?: readonly string[];
  /** It has been through `serein run`, so masks stand where the values were. */
  readonly masked?: boolean;
  /** Whether the command succeeds, where a test of files tells. */
  readonly succeeds?: boolean;
}

export const NOTHING: Value = { text: '' };
export const OPAQUE: Value = { text: UNKNOWN };

export const origin = (known: Partial<Origin>): Origin => ({ files: [], variables: [], environment: false, ...known });

export const secretValue = (known: Partial<Origin>): Value => ({ text: UNKNOWN, secret: origin(known) });

export const isKnown = ({ text }: Value): boolean => !text.includes(UNKNOWN);

function joinedOrigin(origins: (Origin | undefined)[]): Origin | undefined {
  const all = origins.filter((one) => one !== undefined);
  if (all.length <= 1) return all[0];
  const [files, variables] = [unique(all.flatMap((one) => one.files)), unique(all.flatMap((one) => one.variables))];
  return { files, variables, environment: all.some((one) => one.environment) };
}

/** Keeps a text that doubles in a loop from filling the memory. */
const LONGEST_TEXT = 5_000_000;

export function joined(values: readonly Value[], separator = ''): Value {
  if (values.length === 1) return values[0] as Value;
  const doubts = unique(values.flatMap(({ doubt }) => doubt ?? []));
  const length = values.reduce((sum, { text }) => sum + text.length, 0);
  return {
    text: length > LONGEST_TEXT ? UNKNOWN : values.map(({ text }) => text).join(separator),
    secret: joinedOrigin(values.map(({ secret }) => secret)),
    doubt: doubts.length > 1 ? once(() => joinedOrigin(doubts.map((doubt) => doubt()))) : doubts[0],
    namesOf: unique(values.flatMap(({ namesOf }) => namesOf ?? [])),
    redacted: joinedOrigin(values.map(({ redacted }) => redacted)),
    keeps: unique(values.flatMap(({ keeps }) => keeps ?? [])),
    copies: unique(values.flatMap(({ copies }) => copies ?? [])),
    masked: values.some(({ masked }) => masked),
  };
}

/** The same secrets, in a text that can no longer be known. */
export const transformed = (value: Value): Value => ({
  ...value,
  text: UNKNOWN,
  keeps: undefined,
  succeeds: undefined,
});

/** For output that reaches secrets but may print none. */
export function doubtful(value: Value): Value {
  const { secret } = value;
  return { ...transformed(value), secret: undefined, doubt: secret ? () => secret : value.doubt };
}

/** For output that may show some files. Finding them can be slow, so it waits until the doubt is asked. */
export const mayShow = (findFiles: () => string[]): Value => ({
  ...OPAQUE,
  doubt() {
    const files = findFiles();
    return files.length > 0 ? origin({ files }) : undefined;
  },
});

export const namesOnly = (value: Value): Value => ({ ...doubtful(value), namesOf: value.secret?.files });
