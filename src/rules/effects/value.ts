// What is known about a word, a variable or a stream before the command runs.
import { once, unique } from '../../core/text';
import { UNKNOWN } from '../parse/syntax';

/** Where secrets come from. */
export interface Origin {
  readonly files: readonly string[];
  readonly variables: readonly string[];
  readonly environment: boolean;
}

export interface Value {
  readonly text: string;
  /** It holds secrets from here. */
  readonly secret?: Origin;
  /** It may hold some. This can be slow to find out, and is asked only where output cannot be masked. */
  readonly doubt?: () => Origin | undefined;
  /** Secrets that a filter was to remove and may have missed. Masking hides them on screen, but not in a file. */
  readonly missed?: Origin;
  /** Ordinary files whose content it holds. */
  readonly copies?: readonly string[];
  /** Variables that it was expanded from while the shell did not have them. */
  readonly unsetVariables?: readonly string[];
  /** It has been through `serein run`, so masks stand where the values were. */
  readonly isMasked?: boolean;
  /** It holds the whole of a secret file, and not something picked from it. */
  readonly isWhole?: boolean;
}

export const NOTHING: Value = { text: '' };
/** Unknown text with no secret in it. */
export const OPAQUE: Value = { text: UNKNOWN };

export const origin = (known: Partial<Origin>): Origin => ({ files: [], variables: [], environment: false, ...known });

export const secretValue = (known: Partial<Origin>): Value => ({ text: UNKNOWN, secret: origin(known) });

export const isKnown = ({ text }: Value): boolean => !text.includes(UNKNOWN);

export const texts = (values: readonly Value[]): string[] => values.map(({ text }) => text);

function joinOrigins(origins: (Origin | undefined)[]): Origin | undefined {
  const all = origins.filter((one) => one !== undefined);
  if (all.length <= 1) return all[0];
  const [files, variables] = [unique(all.flatMap((one) => one.files)), unique(all.flatMap((one) => one.variables))];
  return { files, variables, environment: all.some((one) => one.environment) };
}

/** Keeps a text that doubles in a loop from filling the memory. */
const LONGEST_TEXT = 5_000_000;

export function join(values: readonly Value[], separator = ''): Value {
  if (values.length === 1) return values[0] as Value;
  const doubts = unique(values.flatMap(({ doubt }) => doubt ?? []));
  const length = values.reduce((sum, { text }) => sum + text.length, 0);
  return {
    text: length > LONGEST_TEXT ? UNKNOWN : texts(values).join(separator),
    secret: joinOrigins(values.map(({ secret }) => secret)),
    doubt: doubts.length > 1 ? once(() => joinOrigins(doubts.map((doubt) => doubt()))) : doubts[0],
    missed: joinOrigins(values.map(({ missed }) => missed)),
    copies: unique(values.flatMap(({ copies }) => copies ?? [])),
    unsetVariables: unique(values.flatMap(({ unsetVariables }) => unsetVariables ?? [])),
    isMasked: values.some(({ isMasked }) => isMasked),
    isWhole: values.some(({ isWhole, secret }) => isWhole && secret),
  };
}

/** The same secrets, in a text that can no longer be known. */
export const scramble = (value: Value): Value => ({ ...value, text: UNKNOWN, isWhole: false });

/** For output that is made from secrets but may show none. */
export function toDoubt(value: Value): Value {
  const { secret } = value;
  return { ...scramble(value), secret: undefined, doubt: secret ? () => secret : value.doubt };
}

/** For output whose secrets a program may have taken out. It may be shown, but not saved or sent. */
export const toMissed = (value: Value): Value => ({ ...toDoubt(value), missed: value.secret ?? value.missed });

/** For output that may show some files. */
export const mayShow = (findFiles: () => string[]): Value => ({
  ...OPAQUE,
  doubt() {
    const files = findFiles();
    return files.length > 0 ? origin({ files }) : undefined;
  },
});
