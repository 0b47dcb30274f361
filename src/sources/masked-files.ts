// The secrets in the text of a masked file: its settings, its bare tokens, and what its labels give away.
import { credential } from '../detect/credential';
import { secretsInText } from '../detect/discover';
import type { Hints } from '../detect/hints';
import { isLookAlike } from '../detect/look-alikes';
import { looksChosen } from '../detect/passwords';
import { maskName } from '../detect/safe-names';
import { distinct, type Secret } from '../detect/secret';
import { baseName, parentOf } from '../platform/paths';
import { candidateSettings, type Format, formatOf } from './formats/entries';
import { isPlainlyGenerated, namesNoSecret, secretsOfSettings, type Trust } from './setting-secrets';

/** Without one of these, an unknown file has no label worth parsing it for. */
const MENTIONS_SECRET =
  /mcp|secret|token|pass|pw|key|auth|cred|bearer|jwt|cookie|salt|dsn|sensitive|access|env|hook|_pat\b/i;
/** `db_password`, `.smbcredentials`, `api-key`, `auth`, `.htpasswd`: the end of a file's or a folder's name. */
const NAMED_FOR_SECRETS =
  /(?:secret|token|(?<![a-z])key|apikey|credential|cred|pass|password|passwd|pwd|auth|vault|userlist)s?$/i;
/** An assignment, a heading, a comment or a public key, rather than a value by itself. */
const NO_BARE_VALUE = /^[\w.-]+ *(?:=(?!=?$)|: |:$)|^[[{<#]|^ssh-|^$/;
const MOST_BARE_LINES = 100;
/** The search by label is slower than a parser. A larger JSON file does without it. */
const LARGEST_TEXT_SEARCH = 24 * 1024;

const stemOf = (path: string): string => baseName(path).replace(/^\.|(?<=..)\.[a-z]{2,5}$/g, '');

/** Files that are nothing but a token or a login, such as `.vault-token` or `secrets/db_password.txt`. */
function bareSecrets(path: string, text: string, { contents, isShared }: Trust, hints?: Hints): Secret[] {
  const stem = stemOf(path);
  const lines = text
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('#'));
  if (namesNoSecret(stem) || lines.length > MOST_BARE_LINES || /^#!|-----BEGIN/.test(text)) return [];
  const bare = lines.filter((line) => !NO_BARE_VALUE.test(line));
  const [only] = lines.length === 1 ? bare : [];
  const name = maskName(baseName(path).replace(/^\.|\.txt$/g, ''));
  if (contents !== 'secrets' && !NAMED_FOR_SECRETS.test(baseName(parentOf(path))))
    return only && isPlainlyGenerated(only) ? credential(name, only, hints) : [];
  const words = bare.flatMap((line) => line.split(/["\s]+/)).map((value) => ({ keys: [name], value }));
  const found = secretsOfSettings(words, { contents: 'secrets' }, hints);
  // A file that is kept private for one line holds a password, even a word or a phrase.
  const isPassword = only && found.length === 0 && contents === 'secrets' && !isShared && !isLookAlike(only);
  return isPassword && (/pass|pwd|secret/i.test(stem) || looksChosen(only)) ? credential(name, only, hints) : found;
}

/** A name such as `auth` or `secrets` says what a file of data holds. Of code, it says only what the code is about. */
function contentsOf(path: string, format: Format, { contents }: Trust): Trust['contents'] {
  if (format === 'code') return contents === 'secrets' ? 'settings' : contents;
  return contents === 'unknown' && NAMED_FOR_SECRETS.test(stemOf(path)) ? 'secrets' : contents;
}

/** With more long hex values than this, a file is a list of hashes or ids. */
const MOST_HEX_KEYS = 8;

function mayHoldHexKeys(path: string, text: string, format: Format, { contents, isShared }: Trust): boolean {
  const isState = format === 'json' || format === 'xml' || /lock|cache|state/i.test(baseName(path));
  if (isShared || isState || (format === 'text' && contents === 'unknown')) return false;
  const count = text.match(/[\da-f-]{32,}/gi)?.length ?? 0;
  return count > 0 && count <= MOST_HEX_KEYS;
}

/** A default that one file gives away would be masked in every project's settings, so none counts. */
export function maskedFileSecrets(path: string, text: string, given: Trust, hints?: Hints): Secret[] {
  const format = formatOf(path, text);
  const isHandWritten = format === 'yaml' || format === 'toml' || format === 'ini';
  const trust: Trust = {
    ...given,
    contents: contentsOf(path, format, given),
    isHandWritten,
    mayHoldHexKeys: mayHoldHexKeys(path, text, format, given),
  };
  const isKnownPrivate = trust.contents !== 'unknown' && !trust.isShared;
  const isWorthParsing =
    isKnownPrivate || trust.mayHoldHexKeys || MENTIONS_SECRET.test(text) || !!hints?.secretNames?.length;
  const settings = trust.contents !== 'text' && isWorthParsing ? candidateSettings(format, text) : [];
  const isSearchedByLabel = format !== 'json' || text.length <= LARGEST_TEXT_SEARCH || settings.length === 0;
  const secrets = distinct([
    ...secretsOfSettings(settings, trust, hints),
    ...(trust.contents !== 'text' && format === 'text' ? bareSecrets(path, text, trust, hints) : []),
    // Comments, commands, and tokens under no label.
    ...(isSearchedByLabel ? secretsInText(text, hints) : []),
  ]);
  return secrets.filter(({ kind }) => kind !== 'weak');
}
