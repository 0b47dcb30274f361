// Lines that a text shows to come from a protected file: in its diff, or behind its name, as grep prints them.
import { fileSecrets } from './file-secrets';
import type { Hints } from './hints';
import type { Secret } from './secret';

export type IsProtected = (path: string) => boolean;

/** The new name of a changed file, or the old name of a deleted one. It starts at the hunk, which is quick to find. */
const FIRST_HUNK =
  /\n@@(?<=(?:^|\n)(?:--- "?(.{1,500}?)"?(?:\t.*)?\r?\n\+\+\+ \/dev\/null.*|\+\+\+ "?(.{1,500}?)"?(?:\t.*)?)\r?\n@@)/g;
const DIFF_END = /^(?![-+ @\\\r\n])|^--- |^\+\+\+ /gm;

function secretsInDiffs(text: string, isProtected: IsProtected, hints?: Hints): Secret[] {
  if (!text.includes('@@')) return [];
  return [...text.matchAll(FIRST_HUNK)].flatMap(({ 1: deleted, 2: changed, index }) => {
    if (!isProtected(deleted ?? changed ?? '')) return [];
    DIFF_END.lastIndex = index + 1;
    const hunks = text.slice(index + 1, DIFF_END.exec(text)?.index);
    return fileSecrets(hunks.replace(/^@@.*?@@ ?|^[-+ ]/gm, ''), hints);
  });
}

/** A colon or a numbered dash, then an assignment: `apps/.env:3:NAME=value`. */
const AFTER_PREFIX =
  /=(?<=(?:^|\n)([^\s:]{1,300}(?::[^\s:]{1,300}){0,2}?)(?::\d+:|-\d+-|:)((?:export )?[A-Z][A-Z\d_]{2,80})=)(.{1,5000})/g;

function secretsInMatches(text: string, isProtected: IsProtected, hints?: Hints): Secret[] {
  return [...text.matchAll(AFTER_PREFIX)].flatMap(([, prefix = '', name, value]) =>
    prefix.split(':').some(isProtected) ? fileSecrets(`${name}=${value}`, hints) : [],
  );
}

export const secretsFromProtectedFiles = (text: string, isProtected: IsProtected, hints?: Hints): Secret[] => [
  ...secretsInDiffs(text, isProtected, hints),
  ...secretsInMatches(text, isProtected, hints),
];
