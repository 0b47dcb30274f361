// Whether a candidate is a secret, in a text that could be anything: code, a manual, a lock file or a log.
import type { Candidate } from './candidate';
import { EXCEPTIONS } from './exceptions';
import { insideBrackets, isLookAlike, isMeantToBeSeen, isPlaceholder, isUuid, REFERENCE } from './look-alikes';
import {
  hasDigitAndSign,
  isMarkedName,
  isNumberedName,
  isNumberedPhrase,
  isPlainPhrase,
  isWellKnownDefault,
  looksChosen,
  SHORTEST_PASSWORD,
} from './passwords';
import { anyOf } from './patterns';
import { hasGeneratedRun, looksGenerated, oddness, readsAsWords, SHORTEST_KEY, VERY_ODD } from './randomness';

const TOKEN_ALPHABET = /^[\w+/=.~:|%!-]+$/;

/** Without quotes, these are expressions. */
const EXPRESSION = anyOf([
  /^[!*&@$:+-]{0,2}[A-Za-z_$][\w$]*(?:[([{<]|(?:[?!]?\.|->|::)[A-Za-z_$#])/, // a call, an index, a member
  /^[([{<]|^[!*&$]+[A-Za-z_]\w*$/, // a group, a negation, a pointer
  /&&|\|\||=>|==.|\?\?|\(\)|\+\+|[)}\]][,;]|\{[\w-]+:/, // operators, and the rest of a minified line
]);
/** Where a value is empty, the next setting follows: `user:shop`, `a,b`. */
const OTHER_SETTING = /^[A-Za-z_][\w-]*[=:,;][^=]/;
/** In quotes too, these are no literal. */
const NO_LITERAL = anyOf([
  /^[+.,)].*[+.,(]$/, // what stands between two strings
  /%[sdv]\b|\{\w*\}/, // a format
  /&(?:lt|apos|nbsp|[a-z]{1,2}(?:acute|grave|uml)|#x?[\dA-F]{2,4});|\\u[\da-fA-F]{4}.*\\u/, // escaped prose
  /\\[dwsS]|\[[aA0]-[zZ9]|^\/?\^/, // a pattern
]);

/** No generator makes these by chance: a repeated class, a look ahead, an escape. */
const SURE_SIGN_OF_PATTERN = /\][{+*]|\(\?[=!]\.|\\u[\da-f]{4}/i;
const UUID_LENGTH = 36;

function hasSyntaxOfCode({ value, isQuoted }: Candidate): boolean {
  if (NO_LITERAL.test(value)) return true;
  if (isQuoted) return false;
  return EXPRESSION.test(value) || (OTHER_SETTING.test(value) && !isUuid(value.slice(0, UUID_LENGTH)));
}

/** A generated secret can hold any sign by chance. */
const isRandomWithSigns = ({ value, isQuoted }: Candidate): boolean =>
  isQuoted && value.length >= 2 * SHORTEST_KEY && oddness(value) >= VERY_ODD && !SURE_SIGN_OF_PATTERN.test(value);

/** Without quotes, these are no secret, however random a name in them looks. */
const SURELY_CODE = anyOf([
  /^[A-Za-z_][\w-]*=[^=]/, // an assignment
  /^(?:[A-Za-z_]+\.)+[a-z]{3}[A-Za-z]*\(/, // a call of a method
  /^[A-Za-z]*\\u0(?:0[C-Fc-f]|1[\dA-Fa-f])[\dA-Fa-f][a-z]*$/, // a word with an accent, in Java's translations
]);

function isCode(candidate: Candidate): boolean {
  if (!candidate.isQuoted && SURELY_CODE.test(candidate.value)) return true;
  return hasSyntaxOfCode(candidate) && !isRandomWithSigns(candidate) && !hasGeneratedRun(candidate.value);
}

/** Google's passwords for apps: four groups of four letters. */
const APP_PASSWORD = /^[a-z]{4}(?: [a-z]{4}){3}$/;
/** A wallet's 12 to 24 words. */
const RECOVERY_PHRASE = /^[a-z]{3,8}(?: [a-z]{3,8}){11,23}$/;
/** As WordPress makes its salts: any printable character, the space included. */
const SALT = /^(?=.{40})[!-~]+(?: +[!-~]+){1,5}$/;

/** A value with spaces is a sentence, but for these. */
function isSecretWithSpaces({ value, label, role }: Candidate): boolean {
  if (APP_PASSWORD.test(value)) return role === 'password' && !readsAsWords(value);
  if (RECOVERY_PHRASE.test(value)) return /mnemonic|phrase/i.test(label) && new Set(value.split(' ')).size > 6;
  if (role === 'password' && isNumberedPhrase(value)) return true;
  // A translation starts with a capital, or stands under a shorter name.
  if (/pass_?phrase$/i.test(label) && value === value.toLowerCase() && isPlainPhrase(value, ' ')) return true;
  return SALT.test(value.trim()) && oddness(value) >= VERY_ODD;
}

/** Services mark their keys this way, and their ids with the name of the thing: `shop_live_…`, `sk-…`. */
const PREFIXED_KEY = /^(?!pk_|pub)(?:[a-z]{1,12}[_-])?(?:live|sk|api|secret)[_-][A-Za-z\d]{24,}$/;

/** Under a bare "key", ids are common: hex, UUIDs, paths, and 20 or so characters. Long mixed base64 is not. */
const isUnlikeAnId = (value: string): boolean =>
  (/^(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d+/]{24,}=*$/.test(value) && oddness(value) >= VERY_ODD) || PREFIXED_KEY.test(value);

/** A bare "key" is a secret in `?key=…` and `--key …`, and as one of the pair that Azure gives a service. */
const KEY_AS_OPTION = /(?:[?&]|--)key\W{1,20}$/;
const isOneOfKeyPair = ({ label, value }: Candidate): boolean =>
  /^key[12]$/i.test(label) && /^[\da-f]{32}$/.test(value);

function isSecretUnderBareKey(candidate: Candidate, text: string): boolean {
  const { value, start, evidence } = candidate;
  if (KEY_AS_OPTION.test(text.slice(Math.max(0, start - 26), start))) return TOKEN_ALPHABET.test(value);
  return evidence === 'syntax' && (isUnlikeAnId(value) || isOneOfKeyPair(candidate));
}

function isKey(candidate: Candidate, text: string): boolean {
  const { value, role, evidence, isQuoted } = candidate;
  if (value.length < SHORTEST_KEY || !/^[!-~]+$/.test(value) || !looksGenerated(value)) return false;
  // A long word of another language is odd too.
  if (/^[A-Z]?[a-z]+$/.test(value) && (evidence === 'nearness' || oddness(value) < VERY_ODD)) return false;
  if (role === 'bare-key') return isSecretUnderBareKey(candidate, text);
  if (role === 'some-key') return /^[\w+=-]+$/.test(value) || isUnlikeAnId(value);
  return TOKEN_ALPHABET.test(value) || (evidence !== 'nearness' && (isQuoted || hasGeneratedRun(value)));
}

/** A validation rule such as `min:8`, a ticket, a standard. */
const RULE_OR_TICKET = /^[a-z_]+:\d|\||^[A-Z]{2,}[-#]?\d+$/;
/** `db_user_2`, `Base64String`, `failedStateV2`. */
const NAME_IN_CODE = /^(?=.*(?:[_./-]|\d[A-Za-z]|[a-z][A-Z][A-Za-z]*\d$))[\w./-]+$/;

/** An icon, a class or a translation's key: `mdi-lock-outline-2`, `auth.step2.title`. */
const STYLE_NAME = /^(?=.*\d)[a-z]+\d?(?:[.-](?:[a-z]+\d?|\d)){2,}$/;

function isPassword({ value, evidence, isQuoted }: Candidate): boolean {
  // Where only a credential stands, a plain word is one too, unless it is a manual's.
  if (evidence === 'place' && /^[a-z\d]+$/i.test(value) && !/pass|pwd|secret|token|key/i.test(value))
    return !isWellKnownDefault(value);
  if (evidence === 'syntax' && isQuoted && /^\d{8,}$/.test(value)) return !isWellKnownDefault(value);
  if (!looksChosen(value)) return false;
  if (evidence === 'place' || isNumberedPhrase(value) || (looksGenerated(value) && !readsAsWords(value))) return true;
  if (RULE_OR_TICKET.test(value)) return false;
  if (STYLE_NAME.test(value) && readsAsWords(value)) return false;
  if (evidence === 'syntax' && (isQuoted || /\d{4}$/.test(value))) return true;
  return !(NAME_IN_CODE.test(value) && readsAsWords(value));
}

/** People choose the values of JWT_SECRET, ADMIN_TOKEN and their kin too. */
function mayBeChosen({ value, role, evidence, label }: Candidate): boolean {
  if (role === 'password') return true;
  if (evidence !== 'syntax' || role !== 'secret') return false;
  if (/secret$/i.test(label) && (hasDigitAndSign(value) || isNumberedName(value))) return true;
  return isNumberedPhrase(value) || isMarkedName(value);
}

function looksLikeSecret(candidate: Candidate, text: string): boolean {
  const { value, evidence } = candidate;
  if (evidence === 'shape') return looksGenerated(value) && !isPlaceholder(value) && !isMeantToBeSeen(value);
  if (/\s/.test(value)) return isSecretWithSpaces(candidate) && !isMeantToBeSeen(value);
  if (!(mayBeChosen(candidate) ? isPassword(candidate) : isKey(candidate, text))) return false;
  return !isCode(candidate) && !isLookAlike(value) && !value.includes('://') && value.search(REFERENCE) < 0;
}

/** A password that was left between a template's brackets, or a header's value as Go and Java print it. */
function withoutBrackets(candidate: Candidate): Candidate {
  const inside = candidate.evidence === 'nearness' ? undefined : insideBrackets(candidate.value);
  const isValue = inside && !/[\s,"'(]/.test(inside) && (/\d\d/.test(inside) || looksGenerated(inside));
  return isValue ? { ...candidate, value: inside } : candidate;
}

/** The quick answer for most of what stands beside a name in code and prose. */
function isPlainlyNoSecret({ value, role, evidence }: Candidate): boolean {
  if (value.length < SHORTEST_PASSWORD) return true;
  if (value.length < SHORTEST_KEY && evidence === 'nearness' && role !== 'password') return true;
  return evidence !== 'place' && value.length < 12 && /^[A-Z]?[a-z_.]+$/.test(value);
}

export function isCredible(candidate: Candidate, text: string): boolean {
  if (isPlainlyNoSecret(candidate) || candidate.value.includes('[serein:')) return false;
  return (
    looksLikeSecret(withoutBrackets(candidate), text) && !EXCEPTIONS.some(({ holdsFor }) => holdsFor(candidate, text))
  );
}
