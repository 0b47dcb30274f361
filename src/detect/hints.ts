// What the user's policy and the project add to the built-in rules.
import { escapeRegExp } from '../core/text';

export interface Hints {
  /** Names whose values are always secret. `*` stands for any characters, and letter case is ignored. */
  readonly secretNames?: readonly string[];
  /** Names whose values are not secret, written the same way. `secretNames` wins over it. */
  readonly publicNames?: readonly string[];
  /** Words that the project uses anyway, such as its name and its folders. */
  readonly projectWords?: readonly string[];
  /** The values in the project's templates, such as `.env.example`. */
  readonly templateValues?: readonly string[];
  /** The keys that the project's env files hold under a public name, such as `VAPID_PUBLIC_KEY`. */
  readonly publicValues?: readonly string[];
}

/** Computes once for each list, since the same hints come with every value. */
export function cachedPerList<T>(compute: (list: readonly string[]) => T): (list: readonly string[]) => T {
  const results = new WeakMap<readonly string[], T>();
  return (list) => {
    if (!results.has(list)) results.set(list, compute(list));
    return results.get(list) as T;
  };
}

const patternOf = cachedPerList((names) => {
  const alternatives = names.map((name) => name.trim().split(/\*+/).map(escapeRegExp).join('.*'));
  return new RegExp(`^(?:${alternatives.join('|')})$`, 'i');
});
const lowerCaseSetOf = cachedPerList((words) => new Set(words.map((word) => word.toLowerCase())));
/** Each value, and the pieces of one such as `postgres://shop:devpass@db`. */
const piecesOf = cachedPerList(
  (values) => new Set(values.flatMap((value) => [value, ...value.split(/[\s:@;=&,'"]+/)])),
);

export const isListed = (name: string, names?: readonly string[]): boolean =>
  !!names?.length && patternOf(names).test(name);

export const isProjectWord = (text: string, { projectWords }: Hints = {}): boolean =>
  !!projectWords && lowerCaseSetOf(projectWords).has(text.toLowerCase());

export const isFromTemplate = (text: string, { templateValues }: Hints = {}): boolean =>
  !!templateValues && piecesOf(templateValues).has(text);
