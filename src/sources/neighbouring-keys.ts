// A file of settings that spells out one secret is a place where people put them. In a format that no parser knows,
// its other keys may stand after any word: `user=shop:…`, `createUser poller SHA "…"`.
import { credential } from '../detect/credential';
import type { Hints } from '../detect/hints';
import type { Secret } from '../detect/secret';
import { factsOfKey } from './setting-names';
import { isGeneratedKey } from './setting-values';

/** A word of letters in both cases, and the name before it, if it has one. Hashes and most ids have one case. */
const NAMED_WORD =
  /(?:\b([A-Za-z][\w.-]{0,60})["']?[ \t]*[=: \t][ \t]*["']?|^)(?<![\w+/.-])((?=[^\s"']*[a-z])(?=[^\s"']*[A-Z])[A-Za-z\d+/]{16,200}={0,2})(?![\w+/.=-])/gm;
const LARGEST_FILE = 64 * 1024;
/** With more, they are data. */
const MOST_KEYS = 8;

export function neighbouringKeys(text: string, hints?: Hints): Secret[] {
  // The lines of a certificate look just the same.
  if (text.length > LARGEST_FILE || text.includes('-----BEGIN')) return [];
  const keys = Array.from(text.matchAll(NAMED_WORD)).flatMap(([, name = '', word = '']) => {
    const isKey = isGeneratedKey(word) && !factsOfKey(name, hints).isHarmless;
    return isKey ? credential('key', word, hints) : [];
  });
  return keys.length <= MOST_KEYS ? keys : [];
}
