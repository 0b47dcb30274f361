// A refusal answers what the agent wanted to know, so that it wastes no turn.
import { listingText } from '../env-files/listing';
import { attempt, statOf } from '../platform/files';
import { type Refusal, refusalText } from '../rules/verdict';
import type { View } from '../sources/sources';
import type { Knowledge } from './knowledge';

const LOOKING_RULES = ['print-file', 'denied-look'];
const MOST_FILES = 4;
/** Codex cuts a hook's text at about 10 KB. */
const LONGEST_LISTING = 6000;

export function refusalWithListing(refusal: Refusal, knowledge: Knowledge, view: View, folder: string): string {
  const files = LOOKING_RULES.includes(refusal.rule) ? refusal.files.filter((path) => statOf(path)?.isFile()) : [];
  const listings = files.slice(0, MOST_FILES).flatMap((path) => attempt(() => listingText(path, view, folder)) ?? []);
  if (listings.length === 0) return refusalText(refusal);
  // A public variable can hold a copy of a secret.
  const { text } = knowledge.maskerFor(view).mask(listings.join('\n'));
  const shown = text.length > LONGEST_LISTING ? `${text.slice(0, text.lastIndexOf('\n', LONGEST_LISTING))}\n…` : text;
  return `${refusalText(refusal)}\nThis is what \`keys\` shows:\n${shown}`;
}
