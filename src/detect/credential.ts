// How much of a credential gives it away, and so where it is masked.
import { type Hints, isFromTemplate, isProjectWord } from './hints';
import { holdsReferenceByChance, insideBrackets, isPlaceholder, REFERENCE } from './look-alikes';
import { isWellKnownDefault, looksChosen } from './passwords';
import { looksGenerated, looksRandom } from './randomness';
import type { Secret } from './secret';

/** Shorter words and numbers stand in any output by chance. */
const SHORTEST_WORD = 6;
const SHORTEST_NUMBER = 8;
const SHORTEST_WITH_SIGN = 4;

/** A longer phrase is somebody's own, whatever its words. */
const LONGEST_DEFAULT = 24;

function standsInInnocentPlaces(name: string, value: string, hints?: Hints): boolean {
  if (isProjectWord(value, hints) || (value.length <= LONGEST_DEFAULT && isWellKnownDefault(value))) return true;
  if (isFromTemplate(value, hints) && !looksGenerated(value)) return true;
  // A default is often the name of the service, as in GITEA_PASSWORD=gitea.
  if (name.toLowerCase().includes(value.toLowerCase())) return true;
  if (/^\d+$/.test(value)) return value.length < SHORTEST_NUMBER;
  return value.length < (/^[\w.-]+$/.test(value) ? SHORTEST_WORD : SHORTEST_WITH_SIGN);
}

function kindOf(name: string, value: string, hints?: Hints): Secret['kind'] {
  if (standsInInnocentPlaces(name, value, hints)) return 'weak';
  return looksRandom(value) || /\d{16}/.test(value) ? 'random' : 'whole';
}

/** What joins a literal to a reference, as in `${USER}:hunter2`. */
const JOINING_SIGNS = /^[\s/:@._-]+|[\s/:@._-]+$/g;

/** The secrets in a text that is known to serve as a credential. */
export function credential(name: string, value: string, hints?: Hints): Secret[] {
  if (!value || isPlaceholder(value)) return [];
  const parts = value.split(REFERENCE);
  if (parts.length > 1) {
    const literals = parts.map((part) => part.replace(JOINING_SIGNS, ''));
    const secretParts = literals.filter((part) => looksRandom(part) || looksChosen(part));
    const readings = holdsReferenceByChance(value) ? [value, ...secretParts] : secretParts;
    return readings.map((part) => ({ name, value: part, kind: kindOf(name, part, hints) }));
  }
  const secret = insideBrackets(value) ?? value;
  return [{ name, value: secret, kind: kindOf(name, secret, hints) }];
}

/** A text with a stray percent sign is not URL-encoded, and stays as it is. */
export function decodePercents(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
