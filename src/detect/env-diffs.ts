// Lines that a text shows to come from a protected file: in its diff, or behind its name, as grep prints them.
import { fileSecrets } from './file-secrets';
import type { Hints } from './hints';
import { anyOf, inSequence, precededBy } from './patterns';
import { matchesStartingWith, type ScannedText } from './scanned-text';
import type { Secret } from './secret';

export type IsProtected = (path: string) => boolean;

/** `b/.env`, or `"b/my app/.env"`. `diff -u` puts a tab and a time after it. */
const PATH_IN_HEADER = /"?(.{1,500}?)"?(?:\t.*)?\r?\n/;
const DELETED_FILE = inSequence([/--- /, PATH_IN_HEADER, /\+\+\+ \/dev\/null.*\r?\n/]);
const CHANGED_FILE = inSequence([/\+\+\+ /, PATH_IN_HEADER]);
/** The groups are the old name of a deleted file, and the new name of any other. */
const DIFF_HEADER = inSequence([anyOf([DELETED_FILE, CHANGED_FILE]), /$/]);
const HUNK_START = /@@(?<=\n@@)/y;
const DIFF_END = /^(?![-+ @\\\r\n])|^--- |^\+\+\+ /gm;
const DIFF_SIGNS = /^@@.*?@@ ?|^[-+ ]/gm;

const startOfLineAbove = (text: string, lineStart: number): number => text.lastIndexOf('\n', lineStart - 2) + 1;

/** The file that a hunk belongs to, if the hunk is its first. */
function pathAbove(text: string, hunk: number): string | undefined {
  const newName = startOfLineAbove(text, hunk);
  if (!text.startsWith('+++ ', newName)) return undefined;
  const [, deleted, changed] = DIFF_HEADER.exec(text.slice(startOfLineAbove(text, newName), hunk)) ?? [];
  return deleted ?? changed;
}

function secretsInDiffs(scan: ScannedText, isProtected: IsProtected, hints?: Hints): Secret[] {
  const { text } = scan;
  return matchesStartingWith('@@', HUNK_START, scan).flatMap(({ index }) => {
    const path = pathAbove(text, index);
    if (path === undefined || !isProtected(path)) return [];
    DIFF_END.lastIndex = index;
    const hunks = text.slice(index, DIFF_END.exec(text)?.index);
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
