// Secrets that no known file holds, told by their shape and by where they stand.
import type { Candidate } from './candidate';
import { candidatesInScan } from './candidates';
import { withoutColours } from './colours';
import { credential, decodePercents } from './credential';
import { isCredible } from './credible';
import { type IsProtected, secretsFromProtectedFiles } from './env-diffs';
import { type Hints, isListed } from './hints';
import { isPlaceholder } from './look-alikes';
import { looksChosen } from './passwords';
import { privateKeysInScan } from './private-keys';
import { looksGenerated } from './randomness';
import { withSafeNames } from './safe-names';
import { type ScannedText, withScan } from './scanned-text';
import { distinct, type Secret } from './secret';

/** `getenv("A")`, `env["A"]`, `process.env.A`. */
const READS_A_VARIABLE = /[([]|^[a-z_$]+(\.\w+)+$/i;

/** Under a name that the user listed, any literal counts, but code that reads the variable does not. */
function isListedValue({ label, evidence, value, isQuoted }: Candidate, hints?: Hints): boolean {
  if (evidence === 'nearness' || !isListed(label, hints?.secretNames) || isPlaceholder(value)) return false;
  return isQuoted || !READS_A_VARIABLE.test(value);
}

/** An env file has it under a public name, which says more than the name that some code gives it. */
const isDeclaredPublic = ({ value, evidence, label }: Candidate, hints?: Hints): boolean =>
  evidence !== 'shape' && !/secret|pass|private/i.test(label) && Boolean(hints?.publicValues?.includes(value));

function secretsOf({ label, value }: Candidate, hints?: Hints): Secret[] {
  // One sighting is too little to mask a plain word everywhere.
  const isPlainWord = !looksGenerated(value) && !looksChosen(value) && !value.includes(' ');
  const readings = value.includes('%') ? [value, decodePercents(value)] : [value];
  return readings
    .flatMap((reading) => credential(label, reading, hints))
    .map((secret) => (isPlainWord ? { ...secret, kind: 'weak' } : secret));
}

/** For a caller that has already scanned a text with no colour codes, and has its candidates. */
export function secretsAmong(
  candidates: readonly Candidate[],
  scan: ScannedText,
  isProtected: IsProtected | undefined,
  hints?: Hints,
): Secret[] {
  const accepted = candidates.filter(
    (candidate) =>
      (isCredible(candidate, scan.text) && !isDeclaredPublic(candidate, hints)) || isListedValue(candidate, hints),
  );
  const found = [
    ...(isProtected ? secretsFromProtectedFiles(scan, isProtected, hints) : []),
    ...privateKeysInScan(scan, 'private-key'),
    ...accepted.flatMap((candidate) => secretsOf(candidate, hints)),
  ];
  return withSafeNames(distinct(found));
}

/** With `isProtected`, also every secret in what the text shows of a protected file, as in `git log -p`. */
export function discoverSecrets(output: string, isProtected?: IsProtected, hints?: Hints): Secret[] {
  const { text } = withoutColours(output);
  return withScan(text, (scan) => secretsAmong(candidatesInScan(scan, hints), scan, isProtected, hints));
}

/** The secrets that a text shows by a label or a shape, whatever its syntax. Look-alikes are left out. */
export const secretsInText = (text: string, hints?: Hints): Secret[] => discoverSecrets(text, undefined, hints);
