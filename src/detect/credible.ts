// Whether a candidate is a secret, in a text that could be anything: code, a manual, a lock file or a log.
import type { Candidate } from './candidate';
import { insideBrackets, isLookAlike, isMeantToBeSeen, isPlaceholder, REFERENCE } from './look-alikes';
import { isWellKnownDefault, looksChosen } from './passwords';
import { looksGenerated, oddness, readsAsWords } from './randomness';
import { anyOf } from './rule';

/** The shortest keys in use have 16 characters. Short commit and container ids stay under it. */
const SHORTEST_KEY = 16;
const TOKEN_ALPHABET = /^[\w+/=.~:|%-]+$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const COMMIT = /^[\da-f]{40}$/;

/** Without quotes, these are expressions. */
const CODE = anyOf([
  /^[!*&@$:+-]{0,2}[A-Za-z_$][\w$]*(?:[([{<]|(?:[?!]?\.|->|::)[A-Za-z_$#])/, // a call, an index, a member
  /^[([{<]|^[!*&$]+[A-Za-z_]\w*$|^\/.*[\\^$[]/,
  /&&|\|\||=>|==.|\?\?|\(\)|\+\+/,
  /^[A-Za-z_][\w-]*[=:,;][^=]/, // another setting
]);
/** Quotes that belong to two strings, a format, a pattern. */
const NO_LITERAL = /^[+.,)].*[+.,(]$|%[sdv]\b|\{\w*\}|\\[dws]|\[[aA0]-[zZ9]|^\^/;

const APP_PASSWORD = /^[a-z]{4}(?: [a-z]{4}){3}$/;
const RECOVERY_PHRASE = /^[a-z]{3,8}(?: [a-z]{3,8}){11,23}$/;

/** A value with spaces is a sentence, but for these. */
function isSecretWithSpaces({ value, label, role }: Candidate): boolean {
  if (APP_PASSWORD.test(value)) return role === 'password' && oddness(value) >= 0.2;
  if (RECOVERY_PHRASE.test(value)) return /mnemonic|phrase/i.test(label) && new Set(value.split(' ')).size > 6;
  // WordPress's salts.
  return value.length >= 40 && /^[ -~]+$/.test(value) && value.split(' ').length <= 6 && oddness(value) >= 0.5;
}

function isCode({ value, isQuoted }: Candidate): boolean {
  if (isQuoted)
    return NO_LITERAL.test(value) && !(value.length >= 32 && oddness(value) >= 0.55 && !/\]\{|\][+*]/.test(value));
  if (!CODE.test(value) && !NO_LITERAL.test(value)) return false;
  // A generated password can hold any sign, but code has no long random run.
  return (
    !value.split(/[^A-Za-z\d]/).some((run) => run.length >= SHORTEST_KEY && looksGenerated(run)) ||
    /^[A-Za-z_][\w-]*=[^=]/.test(value)
  );
}

function isKey({ value, role, link, isQuoted, rule }: Candidate, text: string, start: number): boolean {
  if (value.length < SHORTEST_KEY || !looksGenerated(value) || !/^[!-~]+$/.test(value)) return false;
  const isOption = /(?:[?&]|--)key\W{1,20}$/.test(text.slice(Math.max(0, start - 26), start));
  if (role === 'bare-key' && !isOption)
    return (
      link === 'syntax' &&
      /^[A-Za-z\d+/]{24,}=*$/.test(value) &&
      /[a-z]/.test(value) &&
      oddness(value) >= 0.45 &&
      /[A-Z]/.test(value)
    );
  if (role === 'some-key' && (!/^[\w+/=-]+$/.test(value) || (value.includes('/') && oddness(value) < 0.45)))
    return false;
  if (link !== 'nearness') return isQuoted || TOKEN_ALPHABET.test(value) || role === 'secret';
  const isInProse = rule === 'sentence' || rule === 'next-word';
  return (
    TOKEN_ALPHABET.test(value) && !(isInProse && (COMMIT.test(value) || (UUID.test(value) && rule === 'sentence')))
  );
}

function isPassword({ value, link, isQuoted }: Candidate): boolean {
  if (link === 'place')
    return (
      looksChosen(value) ||
      (value.length >= 6 &&
        /^[a-z\d]+$/i.test(value) &&
        !/pass|secret|token|key/i.test(value) &&
        !isWellKnownDefault(value))
    );
  if (!looksChosen(value)) return false;
  if (looksGenerated(value))
    return !(link === 'nearness' && (COMMIT.test(value) || (/[/:]/.test(value) && readsAsWords(value))));
  // A name in code, a rule such as `min:8`, a ticket or a standard.
  if (/^[a-z_]+:\d|\|/.test(value) || /^[A-Z]{2,}-?\d+$/.test(value)) return false;
  if (isQuoted && link === 'syntax') return true;
  const isName = /^[\w./-]+$/.test(value) && (/[_./-]/.test(value) || /\d[A-Za-z]/.test(value)) && readsAsWords(value);
  return !isName || (link === 'syntax' && /\d{4}$/.test(value));
}

/** Firebase's key is made to ship to browsers, and a listing of secrets may show their digests. */
function isExplainedByContext({ value, start, rule }: Candidate, text: string): boolean {
  if (value.startsWith('AIza'))
    return /firebase|authDomain|current_key|GCM_SENDER_ID/i.test(text.slice(Math.max(0, start - 300), start + 300));
  return (
    rule === 'row' &&
    /^[\da-f]+$/.test(value) &&
    /\b(?:DIGEST|CHECKSUM|HASH|SHA256)\b/.test(text.slice(Math.max(0, start - 4000), start))
  );
}

function looksLikeSecret(candidate: Candidate, text: string): boolean {
  const { value, role, link, label, start } = candidate;
  if (link === 'shape') return looksGenerated(value) && !isPlaceholder(value) && !isMeantToBeSeen(value);
  if (/\s/.test(value)) return isSecretWithSpaces(candidate) && !isMeantToBeSeen(value);
  const mayBeChosen =
    role === 'password' || (link === 'syntax' && /secret$/i.test(label) && /\d.*[!@#%&*]|[!@#%&*].*\d/.test(value));
  if (!(mayBeChosen ? isPassword(candidate) : isKey(candidate, text, start))) return false;
  return !isCode(candidate) && !isLookAlike(value) && !value.includes('://') && value.search(REFERENCE) < 0;
}

/** The shortest password that is told from a word. */
const SHORTEST = 6;

export function isCredible(candidate: Candidate, text: string): boolean {
  if (candidate.value.length < SHORTEST) return false;
  if (candidate.value.includes('[serein:')) return false;
  const inside = candidate.link === 'nearness' ? undefined : insideBrackets(candidate.value);
  const judged =
    inside && !/[\s,"'(]/.test(inside) && (candidate.link === 'place' || /\d\d/.test(inside))
      ? { ...candidate, value: inside }
      : candidate;
  return looksLikeSecret(judged, text) && !isExplainedByContext(candidate, text);
}
