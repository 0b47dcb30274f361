// Lines that a text shows to come from a protected file: in its diff, or behind its name, as grep prints them.
import { fileSecrets } from './file-secrets';
import type { Hints } from './hints';
import { inSequence, precededBy, sticky } from './patterns';
import { matchesStartingWith, type ScannedText } from './scanned-text';
import type { Secret } from './secret';

export type IsProtected = (path: string) => boolean;

/** `b/.env`, or `"b/my app/.env"`. `diff -u` puts a tab and a time after it. */
const PATH_IN_HEADER = /"?(.{1,500}?)"?(?:\t.*)?\r?\n/;
const NEW_NAME_SIGN = /\+\+\+ (?<=(?:^|\n)\+\+\+ )/;
/** The line above a file's first hunk. */
const NEW_NAME = sticky(NEW_NAME_SIGN, PATH_IN_HEADER, /(?=@@)/);
const OLD_NAME = inSequence([/--- /, PATH_IN_HEADER]);
const DIFF_END = /^(?![-+ @\\\r\n])|^--- |^\+\+\+ /gm;
const DIFF_SIGNS = /^@@.*?@@ ?|^[-+ ]/gm;

const lineAbove = (text: string, lineStart: number): string =>
  text.slice(text.lastIndexOf('\n', lineStart - 2) + 1, lineStart);

function secretsInDiffs(scan: ScannedText, isProtected: IsProtected, hints?: Hints): Secret[] {
  const { text } = scan;
  return matchesStartingWith('+++ ', NEW_NAME, scan).flatMap(({ 0: line, 1: newName = '', index }) => {
    const path = newName.startsWith('/dev/null') ? OLD_NAME.exec(lineAbove(text, index))?.[1] : newName;
    if (path === undefined || !isProtected(path)) return [];
    const start = index + line.length;
    DIFF_END.lastIndex = start;
    const hunks = text.slice(start, DIFF_END.exec(text)?.index);
    return fileSecrets(hunks.replace(DIFF_SIGNS, ''), hints);
  });
}

/** A path, after a commit or a drive if there is one: `apps/.env`, `HEAD~2:.env`. */
const GREP_PREFIX = /(?:^|\n)([^\s:]{1,300}(?::[^\s:]{1,300}){0,2}?)/;
const GREP_SEPARATOR = /:\d+:|-\d+-|:/;
const VARIABLE = /((?:export )?[A-Z][A-Z\d_]{2,80})=/;
/** `apps/.env:3:NAME=value`. It starts at the sign, which is quick to find, and looks back for the rest. */
const GREP_MATCH = inSequence([/=/, precededBy(GREP_PREFIX, GREP_SEPARATOR, VARIABLE), /(.{1,5000})/], 'g');

function secretsInGrepMatches(text: string, isProtected: IsProtected, hints?: Hints): Secret[] {
  return [...text.matchAll(GREP_MATCH)].flatMap(([, prefix = '', name, value]) =>
    prefix.split(':').some(isProtected) ? fileSecrets(`${name}=${value}`, hints) : [],
  );
}

export const secretsFromProtectedFiles = (scan: ScannedText, isProtected: IsProtected, hints?: Hints): Secret[] => [
  ...secretsInDiffs(scan, isProtected, hints),
  ...secretsInGrepMatches(scan.text, isProtected, hints),
];
