// The secrets in the text of a masked file: its settings, its bare tokens, and what its labels give away.
import { credential } from '../detect/credential';
import { secretsInText } from '../detect/discover';
import type { Hints } from '../detect/hints';
import { isLookAlike } from '../detect/look-alikes';
import { looksChosen } from '../detect/passwords';
import { maskName } from '../detect/safe-names';
import { distinct, type Secret } from '../detect/secret';
import { baseName, parentOf } from '../platform/paths';
import { mayHoldSettings } from './catalogue/places';
import type { Contents, Role } from './catalogue/source';
import { candidateSettings, type Format, formatOf } from './formats/entries';
import { neighbouringKeys } from './neighbouring-keys';
import { namesNoSecret } from './setting-names';
import { isPrivate, secretsOfSettings, type Trust } from './setting-secrets';
import { isPlainlyGenerated } from './setting-values';

/** Without one of these, an unknown file has no label worth parsing it for. */
const MENTIONS_SECRET =
  /mcp|secret|token|pass|pw|key|auth|cred|bearer|jwt|cookie|salt|dsn|sensitive|access|env|hook|_pat\b/i;
/** `db_password`, `.smbcredentials`, `api-key`, `auth`, `.htpasswd`: the end of a file's or a folder's name. */
const NAMED_FOR_SECRETS =
  /(?:secret|token|(?<![a-z])key|apikey|credential|cred|pass|password|passwd|pwd|auth|vault|userlist)s?$/i;
/** An assignment, a heading or a public key, rather than a value by itself. */
const NO_BARE_VALUE = /^[\w.-]+ *(?:=(?!=?$)|: |:$)|^[[{<]|^ssh-/;
/** In `dev : EAP "…"`, the value is not all that follows the sign. */
const QUOTED_AFTER_WORD = /(?<=\w ")[^\s"]+(?=")/g;
const SCRIPT_OR_KEY_BLOCK = /^#!|-----BEGIN/;
/** A file that is nothing but the 64 bytes of a key pair, as wallets save it. */
const KEY_AS_NUMBERS = /^\[\s*(\d{1,3}(?:,\s*\d{1,3}){63})\s*\]\s*$/;
const LONG_WORD = /[a-z\d]{20}/i;
const LONG_HEX = /[\da-f-]{32,}/gi;
const NAMED_FOR_STATE = /lock|cache|state|build|version|stats|hash/i;
/** `.vercel/project.json`: a tool's own folder in a project. */
const IN_HIDDEN_FOLDER = /\/\.[^/]+\/[^/]+$/;
const PROSE_OR_LOG = /\.(?:txt|list|log|csv|tsv|sql)$/i;
const HAND_WRITTEN_FORMATS: readonly Format[] = ['yaml', 'toml', 'ini'];
/** 64 random bytes have about 57 different values. Counts and flags have far fewer. */
const FEWEST_KINDS_OF_BYTE = 44;
const MOST_BARE_LINES = 100;
/** With more long hex values than this, a file is a list of hashes or ids. */
const MOST_HEX_KEYS = 8;
/** The search by label is slower than a parser. A larger JSON file does without it. */
const LARGEST_JSON_SEARCHED = 24 * 1024;

/** `.vault-token` gives `vault-token`, and `password.txt` gives `password`. */
const stemOf = (path: string): string => baseName(path).replace(/^\.|(?<=..)\.[a-z]{2,5}$/g, '');

/** Files that are nothing but a token or a login, such as `.vault-token` or `secrets/db_password.txt`. */
function bareSecrets(path: string, text: string, { contents, isShared }: Trust, hints?: Hints): Secret[] {
  const stem = stemOf(path);
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('#'));
  if (lines.length > MOST_BARE_LINES || SCRIPT_OR_KEY_BLOCK.test(text) || namesNoSecret(stem)) return [];
  const bareLines = lines.filter((line) => !NO_BARE_VALUE.test(line));
  const onlyLine = lines.length === 1 ? bareLines[0] : undefined;
  const name = maskName(baseName(path).replace(/^\.|\.txt$/g, ''));
  if (contents !== 'secrets' && !NAMED_FOR_SECRETS.test(baseName(parentOf(path))))
    return onlyLine && isPlainlyGenerated(onlyLine) ? credential(name, onlyLine, hints) : [];

  const wordsIn = (line: string): string[] =>
    bareLines.includes(line) ? line.split(/["\s]+/) : (line.match(QUOTED_AFTER_WORD) ?? []);
  const words = lines.flatMap(wordsIn).map((value) => ({ keys: [name], value }));
  const found = secretsOfSettings(words, { contents: 'secrets' }, hints);
  if (found.length > 0 || !onlyLine || contents !== 'secrets' || isShared || isLookAlike(onlyLine)) return found;
  // A file that is kept private for one line holds a password, even a word or a phrase.
  return /pass|pwd|secret/i.test(stem) || looksChosen(onlyLine) ? credential(name, onlyLine, hints) : [];
}

/** A name such as `auth` or `secrets` says what a file of data holds. Of code, it says only what the code is about. */
function contentsByName(path: string, format: Format, contents: Contents): Contents {
  if (format === 'code') return contents === 'secrets' ? 'settings' : contents;
  return contents === 'unknown' && NAMED_FOR_SECRETS.test(stemOf(path)) ? 'secrets' : contents;
}

/** What is known of a file before it is read. */
type Origin = Omit<Role, 'source'> & Partial<Pick<Role, 'source'>>;

/** Programs keep their state in XML, and in JSON under the home or a hidden folder. Other JSON is a project's settings. */
function holdsProgramState(path: string, format: Format, { source }: Origin): boolean {
  if (format === 'xml' || NAMED_FOR_STATE.test(baseName(path))) return true;
  return format === 'json' && (source?.scope !== 'project' || IN_HIDDEN_FOLDER.test(path));
}

/** In these, a token counts under any name. Code is such a file by its name, or because it spells out a secret. */
function isHandWritten(path: string, text: string, format: Format, origin: Origin): boolean {
  if (format === 'code')
    return origin.source?.scope === 'project' && (mayHoldSettings(baseName(path)) || secretsInText(text).length > 0);
  return format === 'json' ? !holdsProgramState(path, format, origin) : HAND_WRITTEN_FORMATS.includes(format);
}

function mayHoldHexKeys(path: string, text: string, format: Format, origin: Origin): boolean {
  const isUnknownText = format === 'text' && origin.contents === 'unknown';
  if (origin.isShared || isUnknownText || holdsProgramState(path, format, origin)) return false;
  const count = text.match(LONG_HEX)?.length ?? 0;
  return count > 0 && count <= MOST_HEX_KEYS;
}

function isWorthParsing(text: string, format: Format, trust: Trust, hints?: Hints): boolean {
  if (trust.contents === 'text') return false;
  // A password's place is all that marks it in this format.
  if (format === 'pgpass') return true;
  if (isPrivate(trust) || trust.mayHoldHexKeys || hints?.secretNames?.length) return true;
  return MENTIONS_SECRET.test(text) || Boolean(trust.isHandWritten && !trust.isShared && LONG_WORD.test(text));
}

export function maskedFileSecrets(path: string, text: string, origin: Origin, hints?: Hints): Secret[] {
  const keyBytes = KEY_AS_NUMBERS.exec(text)?.[1];
  if (keyBytes && !origin.isShared && new Set(keyBytes.split(',')).size > FEWEST_KINDS_OF_BYTE)
    return [{ name: maskName(stemOf(path)), value: keyBytes, kind: 'random' }];
  const format = formatOf(path, text);
  const trust: Trust = {
    contents: contentsByName(path, format, origin.contents),
    isShared: origin.isShared,
    isHandWritten: isHandWritten(path, text, format, origin),
    mayHoldHexKeys: mayHoldHexKeys(path, text, format, origin),
  };
  const settings = isWorthParsing(text, format, trust, hints) ? candidateSettings(format, text) : [];
  const isLargeParsedJson = format === 'json' && text.length > LARGEST_JSON_SEARCHED && settings.length > 0;
  const secrets = distinct([
    ...secretsOfSettings(settings, trust, hints),
    ...(trust.contents !== 'text' && format === 'text' ? bareSecrets(path, text, trust, hints) : []),
    // Comments, commands, and tokens under no label.
    ...(isLargeParsedJson ? [] : secretsInText(text, hints)),
  ]);
  // A default password from one file would be masked in every project's settings.
  const strong = secrets.filter(({ kind }) => kind !== 'weak');
  const hasLooseSyntax = (format === 'text' || format === 'ini') && !PROSE_OR_LOG.test(path);
  return strong.length > 0 && hasLooseSyntax ? distinct([...strong, ...neighbouringKeys(text, hints)]) : strong;
}
