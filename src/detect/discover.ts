// Secrets that no known file holds, told by their shape and by where they stand.
import type { Candidate } from './candidate';
import { candidatesIn } from './candidates';
import { withoutColours } from './colours';
import { credential, percentDecoded } from './credential';
import { isCredible } from './credible';
import { type IsProtected, secretsFromProtectedFiles } from './env-diffs';
import { type Hints, isListed } from './hints';
import { isPlaceholder } from './look-alikes';
import { looksChosen } from './passwords';
import { privateKeysIn } from './private-keys';
import { looksGenerated } from './randomness';
import { withSafeNames } from './safe-names';
import { distinct, type Secret } from './secret';

/** Under a name that the user listed, any literal counts, but code that reads the variable does not. */
function isListedValue({ label, link, value, isQuoted }: Candidate, hints?: Hints): boolean {
  if (link !== 'syntax' || !isListed(label, hints?.secretNames) || isPlaceholder(value)) return false;
  return isQuoted || !/[([]|^[a-z_$]+(\.\w+)+$/i.test(value);
}

function secretsOf(candidate: Candidate, text: string, hints?: Hints): Secret[] {
  if (!isCredible(candidate, text) && !isListedValue(candidate, hints)) return [];
  const { label, value } = candidate;
  // One sighting is too little to mask a plain word everywhere.
  const isPlainWord = !looksGenerated(value) && !looksChosen(value) && !value.includes(' ');
  const readings = value.includes('%') ? [value, percentDecoded(value)] : [value];
  return readings
    .flatMap((reading) => credential(label, reading, hints))
    .map((secret) => (isPlainWord ? { ...secret, kind: 'weak' } : secret));
}

/** For a caller that has the candidates of a text with no colour codes. */
export function secretsAmong(
  candidates: readonly Candidate[],
  text: string,
  isProtected: IsProtected | undefined,
  hints?: Hints,
): Secret[] {
  const found = [
    ...(isProtected ? secretsFromProtectedFiles(text, isProtected, hints) : []),
    ...privateKeysIn(text, 'private-key'),
    ...candidates.flatMap((candidate) => secretsOf(candidate, text, hints)),
  ];
  return withSafeNames(distinct(found));
}

/** With `isProtected`, also every secret in what the text shows of a protected file, as in `git log -p`. */
export function discoverSecrets(output: string, isProtected?: IsProtected, hints?: Hints): Secret[] {
  const { text } = withoutColours(output);
  return secretsAmong(candidatesIn(text, hints), text, isProtected, hints);
}

/** The secrets that a text shows by a label or a shape, whatever its syntax. Look-alikes are left out. */
export const secretsInText = (text: string, hints?: Hints): Secret[] => discoverSecrets(text, undefined, hints);
