import { unique } from '../core/text';
import { type Entry, parseDotenv } from '../sources/formats/dotenv';
import { distinct, keySecrets, PRIVATE_KEY, type Secret, secretsIn, UNNAMED } from './classify';
import type { Hints } from './hints';
import { labelledCredentials } from './inner-credentials';
import { looksLikeValue } from './variable-names';

export const entrySecrets = ({ name, value, otherReadings }: Entry, hints?: Hints | number): Secret[] =>
  unique([value, ...otherReadings]).flatMap((reading) =>
    secretsIn(name, reading, 'file', typeof hints === 'number' ? undefined : hints),
  );

/** An assignment in JSON, TOML, PHP or a shell script, wherever it stands on its line. */
const QUOTED_PAIR = /(?<![\w.-])([A-Za-z_][\w.-]{0,80})['"]?[ \t]*(?:=>?|:|,)[ \t]*(['"])((?:\\.|(?!\2)[^\\\n])*)\2/g;

/** What stands outside the assignments: comments, a bare key, or a format other than dotenv. */
function looseSecrets(text: string): Secret[] {
  const keys = [...text.matchAll(PRIVATE_KEY)].flatMap(([, block = '']) => keySecrets(UNNAMED, block));
  const pairs = [...text.matchAll(QUOTED_PAIR)].flatMap(([, name = '', , value = '']) =>
    secretsIn(name, value, 'file'),
  );
  const words = text
    .replace(QUOTED_PAIR, '')
    .replace(/-----BEGIN.*?-----END/gs, '')
    .split(/[\s'"`,;<>()]+/);
  const bare = words.flatMap((word) => (word.length < 16 ? [] : secretsIn('', word.replace(/^[A-Z_]+=/, ''), 'file')));
  const labelled = labelledCredentials(text).flatMap(({ label, value }) => secretsIn(label, value, 'file'));
  return [...pairs, ...labelled, ...keys, ...bare.map((secret) => ({ ...secret, name: UNNAMED }))];
}

/** Every secret in the text of a protected file. */
export function fileSecrets(text: string, hints?: Hints | number): Secret[] {
  const entries = parseDotenv(text);
  const between = [...entries, undefined].map((entry, at) => text.slice(entries[at - 1]?.end ?? 0, entry?.lineStart));
  const secrets = distinct([
    ...entries.flatMap((entry) => entrySecrets(entry, hints)),
    ...looseSecrets(between.join('\n')),
  ]);
  return secrets.map((secret) => (looksLikeValue(secret.name) ? { ...secret, name: UNNAMED } : secret));
}
