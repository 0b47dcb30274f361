// Every secret in a protected file, whatever its format.
import { unique } from '../core/text';
import { type Entry, parseDotenv } from '../sources/formats/dotenv';
import { candidatesIn } from './candidates';
import { secretsIn } from './classify';
import { credential } from './credential';
import { isCredible } from './credible';
import type { Hints } from './hints';
import { privateKeysIn } from './private-keys';
import { withSafeNames } from './safe-names';
import { distinct, type Secret, UNNAMED } from './secret';

/** `>>` on a file with no last line break gives `PORT=3000API_KEY=…`. */
const GLUED_ASSIGNMENT = /^(.*?[^A-Z_?&;, =])((?:[A-Z]+_)+[A-Z][A-Z\d]*|[A-Z]{5,})=([^=].*)$/;

function gluedSecrets({ name, value }: Entry, hints?: Hints): Secret[] {
  const [, first = '', secondName = '', second = ''] = (value.length < 2000 && GLUED_ASSIGNMENT.exec(value)) || [];
  const unquoted = (text: string): string => text.replace(/^(['"])(.*)\1$/, '$2');
  // Where the first value ends and the second name starts is a guess, so the second goes by the first one's name.
  const ofSecond = secretsIn(secondName, unquoted(second), 'file', hints).map((secret) => ({ ...secret, name }));
  return [...secretsIn(name, unquoted(first), 'file', hints), ...ofSecond];
}

export function entrySecrets(entry: Entry, hints?: Hints): Secret[] {
  const { name, value, otherReadings, commented } = entry;
  const secrets = unique([value, ...otherReadings]).flatMap((reading) => secretsIn(name, reading, 'file', hints));
  // "# Password: required" is a note.
  const isNote = commented && /[a-z]/.test(name) && /^[A-Za-z ]+$/.test(value);
  return [...secrets.filter(({ kind }) => !isNote || kind === 'random'), ...gluedSecrets(entry, hints)];
}

/** An assignment in JSON, TOML, PHP or a shell script, wherever it stands on its line. */
const QUOTED_PAIR = /(?<![\w.-])([A-Za-z_][\w.-]{0,80})['"]?[ \t]*(?:=>?|:)[ \t]*(['"])((?:\\.|(?!\2)[^\\\n])*)\2/g;

function labelledSecrets(text: string, hints?: Hints): Secret[] {
  return candidatesIn(text, hints).flatMap((candidate) => {
    const { label, value, evidence, rule, isQuoted } = candidate;
    if (evidence === 'place' || isCredible(candidate, text)) return credential(label, value, hints);
    const isAssigned =
      evidence === 'syntax' && (isQuoted || !/^[A-Za-z]+$|[([{]/.test(value) || text[candidate.start - 1] === '=');
    return isAssigned || rule === 'list' ? secretsIn(label, value, 'file', hints) : [];
  });
}

/** What stands outside the assignments: comments, a bare key, or a format other than dotenv. */
function looseSecrets(text: string, hints?: Hints): Secret[] {
  const pairs = [...text.matchAll(QUOTED_PAIR)].flatMap(([, name = '', , value = '']) =>
    secretsIn(name, value, 'file', hints),
  );
  const words = text
    .replace(QUOTED_PAIR, (_, name) => name)
    .replace(/-----BEGIN(?:(?!-----BEGIN).)*?-----END/gs, '')
    .split(/[\s'"`,;<>()]+/);
  const bare = words.flatMap((word) =>
    word.length < 16 ? [] : secretsIn('', word.replace(/^[A-Z_]+=/, ''), 'file', hints),
  );
  return [...pairs, ...labelledSecrets(text, hints), ...privateKeysIn(text, UNNAMED), ...bare];
}

export function fileSecrets(text: string, hints?: Hints): Secret[] {
  const entries = parseDotenv(text);
  const between = [...entries, undefined].map((entry, at) => text.slice(entries[at - 1]?.end ?? 0, entry?.lineStart));
  const secrets = [
    ...entries.flatMap((entry) => entrySecrets(entry, hints)),
    ...looseSecrets(between.join('\n'), hints),
  ];
  return withSafeNames(distinct(secrets));
}
