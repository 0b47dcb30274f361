// What is known about a word, a variable or a stream before the command runs.
import { once, unique } from '../../core/text';
import { UNKNOWN } from '../parse/syntax';

/** Where secrets come from. */
export interface Origin {
  readonly files: readonly string[];
  readonly variables: readonly string[];
  readonly environment: boolean;
}

type OriginFinder = () => Origin | undefined;

/**
 * A value can stand in three ways to a secret:
 * - with `secret`, it may be neither shown, saved nor sent;
 * - with `secret` and `isUncertain`, it may be shown where output is masked, since nothing masks a file or a request;
 * - with `doubt`, it may be saved or sent as well.
 */
export interface Value {
  readonly text: string;
  readonly secret?: Origin;
  /** It is what a filter may have missed, or a file that a search may have found, by its name or its content. */
  readonly isUncertain?: boolean;
  /** The secrets that it may hold. This can be slow to find out, and is asked only where output cannot be masked. */
  readonly doubt?: OriginFinder;
  /** The files whose secret lines it holds, as a recursive search printed them. Asked only when it is saved or sent. */
  readonly found?: OriginFinder;
  /** Ordinary files whose content it holds. */
  readonly copies?: readonly string[];
  /** Variables that it was expanded from while the shell did not have them. */
  readonly unsetVariables?: readonly string[];
  /** It has been through `serein run`, so masks stand where the values were. */
  readonly isMasked?: boolean;
  /** It holds the whole of a secret file, and not something picked from it. */
  readonly isWhole?: boolean;
  /** Each line starts with its number or its file's name, and a colon, as grep has printed it. */
  readonly hasLinePrefix?: boolean;
}

export const NOTHING: Value = { text: '' };
/** Text that cannot be known, with no secret in it. */
export const UNKNOWN_TEXT: Value = { text: UNKNOWN };

/** Keeps a text that doubles in a loop from filling the memory. */
const LONGEST_TEXT = 5_000_000;

export const originIn = (files: readonly string[]): Origin => ({ files, variables: [], environment: false });

export const secretFrom = (origin: Partial<Origin>): Value => ({
  text: UNKNOWN,
  secret: { ...originIn([]), ...origin },
});

export const isKnown = ({ text }: Value): boolean => !text.includes(UNKNOWN);

export const textsOf = (values: readonly Value[]): string[] => values.map(({ text }) => text);

export const valuesOf = (texts: readonly string[]): Value[] => texts.map((text) => ({ text }));

function joinOrigins(origins: (Origin | undefined)[]): Origin | undefined {
  const all = origins.filter((one) => one !== undefined);
  if (all.length <= 1) return all[0];
  return {
    files: unique(all.flatMap((one) => one.files)),
    variables: unique(all.flatMap((one) => one.variables)),
    environment: all.some((one) => one.environment),
  };
}

function joinFinders(finders: OriginFinder[]): OriginFinder | undefined {
  const all = unique(finders);
  return all.length > 1 ? once(() => joinOrigins(all.map((find) => find()))) : all[0];
}

export function joinValues(values: readonly Value[], separator = ''): Value {
  if (values.length === 1) return values[0] as Value;
  const length = values.reduce((sum, { text }) => sum + text.length, 0);
  const holdsCertainSecret = values.some(({ secret, isUncertain }) => secret && !isUncertain);
  return {
    text: length > LONGEST_TEXT ? UNKNOWN : textsOf(values).join(separator),
    secret: joinOrigins(values.map(({ secret }) => secret)),
    isUncertain: !holdsCertainSecret && values.some(({ isUncertain }) => isUncertain),
    doubt: joinFinders(values.flatMap(({ doubt }) => doubt ?? [])),
    found: joinFinders(values.flatMap(({ found }) => found ?? [])),
    copies: unique(values.flatMap(({ copies }) => copies ?? [])),
    unsetVariables: unique(values.flatMap(({ unsetVariables }) => unsetVariables ?? [])),
    isMasked: values.some(({ isMasked }) => isMasked),
    isWhole: values.some(({ isWhole, secret }) => isWhole && secret),
  };
}

/** The same secrets, in a text that can no longer be known. */
export const forgetText = (value: Value): Value => ({
  ...value,
  text: UNKNOWN,
  isWhole: false,
  found: undefined,
  hasLinePrefix: false,
});

/** For output whose secrets a program may have taken out. */
export const asUncertain = (value: Value): Value => ({ ...forgetText(value), isUncertain: true });

/** For output that is made from secrets, but most likely shows none. */
export function asDoubtful(value: Value): Value {
  const { secret } = value;
  return { ...forgetText(value), secret: undefined, doubt: secret ? () => secret : value.doubt };
}

/** For output that may show some files. */
export const mayShow = (findFiles: () => string[]): Value => ({
  text: UNKNOWN,
  doubt() {
    const files = findFiles();
    return files.length > 0 ? originIn(files) : undefined;
  },
});
