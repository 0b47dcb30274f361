// Date formats, patterns and filters. They are full of signs, as `%Y-%m-%dT%H:%M:%S` is, and so look random.
import { isMarkedName } from './passwords';
import { anyOf } from './patterns';
import { readsAsWords } from './randomness';
import type { PredicateRule } from './rule';

const NAME_OF_NOTATION = /(?:FORMAT|FMT|PATTERN|REGEXP?|GLOB|TYPES|EXTENSION|TEMPLATE|FILTER|QUERY|SELECTOR)S?$/i;
/** What only a notation is written with. */
const NOTATION_TOKEN = anyOf(
  [
    /%(?:\(\w+\))?[-+#.\d]*[A-Za-z]/, // %Y, %-5p, %(name)s
    /:\d+[dfs]\}/, // {id:05d}
    /\[(?:\\.|[A-Za-z\d]-[A-Za-z\d]|[^A-Za-z\d\]\\]){1,40}\]/, // [a-zA-Z0-9._-]
    /\[\w{1,4}\]/, // [89ab]
    /\\[A-Za-z]/, // \d
    /(?<![A-Za-z\d])(?:yy|YY|dd|DD|hh|HH|mm|ss|[MSTZX])+(?![A-Za-z\d])/, // yyyyMMddTHHmmss
  ],
  'g',
);
/** `jpg|png|mp4`. */
const LIST_OF_ENDINGS = /^\.?[a-z\d]{2,4}(?:\|\.?[a-z\d]{2,4}){2,}$/;

/** A short number, a word, or an abbreviation such as `ts` or `XML`. */
const isPlainRun = (run: string): boolean =>
  /^(?:\d{1,7}|[a-z]{1,4}|[A-Z]{1,3}|https)$/.test(run) || (!/\d/.test(run) && readsAsWords(run));

/** Between its signs a notation has words. A password has letters and digits in a jumble. */
function readsAsNotation(text: string): boolean {
  const runs = text.replace(NOTATION_TOKEN, ' ').match(/[A-Za-z\d]+/g) ?? [];
  return LIST_OF_ENDINGS.test(text) || (runs.every(isPlainRun) && !isMarkedName(text));
}

/** The name alone is not enough: a template, a query or a filter can hold a password too. */
export const isNotation = (name: string, text: string): boolean => NAME_OF_NOTATION.test(name) && readsAsNotation(text);

/** @public The tests run these examples. */
export const NOTATION_RULES: readonly PredicateRule[] = [
  {
    id: 'notation',
    reason: 'Masking a date format or a pattern would garble the code that holds it too.',
    holdsFor: readsAsNotation,
    matches: [
      '%Y-%m-%dT%H:%M:%S',
      'YYYY-MM-DDTHH:mm:ss.SSSZ',
      '%(asctime)s|%(levelname)-8s|%(message)s',
      '^[a-zA-Z0-9._%+-]+@[a-z0-9.-]+\\.[a-z]{2,}$',
      '(&(objectClass=user)(sAMAccountName=%s))',
      'jpg|jpeg|png|webp|mp4|7z',
    ],
    ignores: ['Marseille2024!', 'k#9$x@Qw7!zP^3aL', 'k#9$x@qw7!zp^3al', '{{alnum16}}', '%Y/{{alnum20}}'],
  },
];
