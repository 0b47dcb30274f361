// Chooses, among the kept copies of a file, the one that brings most back.
import { unique } from '../core/text';
import type { Machine } from '../platform/machine';
import { PROTECTED_ROLE } from '../sources/secret-files';
import { readBytes } from '../sources/source-file';
import { bytesOf, holdsEveryLine, type KeptCopy } from '../state/kept-copies';

export interface Choice {
  readonly copy: KeptCopy;
  /** The other copies, whose values it holds too. */
  readonly covered: readonly KeptCopy[];
  /** The copies that hold other lost values. */
  readonly remaining: readonly KeptCopy[];
}

const isLoss = ({ reason }: KeptCopy): boolean => reason === 'lost' || reason === 'changed';

/** An ordinary setting, such as a port, may differ between the two. That is worth it only to bring a loss back. */
function holdsEveryValue(machine: Machine, whole: KeptCopy, part: KeptCopy): boolean {
  const [wholeBytes, partBytes] = [bytesOf(machine, whole), bytesOf(machine, part)];
  const valuesIn = (bytes: Buffer): string[] =>
    readBytes(whole.path, bytes, PROTECTED_ROLE).valuesAtStake.map(({ name, value }) => `${name}=${value}`);
  if (holdsEveryLine(wholeBytes, partBytes)) return true;
  if (whole.reason !== 'lost') return false;
  const [held, wanted] = [new Set(valuesIn(wholeBytes)), valuesIn(partBytes)];
  return wanted.length > 0 && wanted.every((value) => held.has(value));
}

/** What bringing `copy` back does for the other losses of its file among `copies`. */
export function choiceOf(machine: Machine, copy: KeptCopy, copies: readonly KeptCopy[]): Choice {
  const others = copies.filter((other) => other.id !== copy.id && other.path === copy.path && isLoss(other));
  const covered = others.filter((other) => holdsEveryValue(machine, copy, other));
  return { copy, covered, remaining: others.filter((other) => !covered.includes(other)) };
}

/** The newest loss, or an older one that holds its values too. With no loss, the newest copy, which undoes a restore. */
function choiceAmong(machine: Machine, ofFile: readonly KeptCopy[]): Choice {
  const losses = ofFile.filter(isLoss);
  const copy = (losses.length > 0 ? losses : ofFile.slice(-1)).reduceRight((newer, older) =>
    holdsEveryValue(machine, older, newer) ? older : newer,
  );
  return choiceOf(machine, copy, ofFile);
}

/** Takes copies that are oldest first, and gives one choice for each file. */
export const copiesToRestore = (machine: Machine, copies: readonly KeptCopy[]): Choice[] =>
  unique(copies.map(({ path }) => path)).map((path) =>
    choiceAmong(
      machine,
      copies.filter((copy) => copy.path === path),
    ),
  );
