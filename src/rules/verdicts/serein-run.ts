// The rules about `serein run`: it is no way around the user's own rules, and it loads variables only for its command.
import { unique } from '../../core/text';
import { activeEntries } from '../../sources/formats/dotenv';
import { quotePowerShell } from '../advice';
import type { Dialect } from '../call';
import type { SereinRun } from '../effects/trace';
import { textsOf, type Value } from '../effects/value';
import { UNKNOWN } from '../parse/syntax';
import type { World } from '../world';
import type { Objection } from './objection';

interface Spelling {
  text(text: string): string;
  variable(name: string): string;
  word(parts: string[]): string;
}

const SPELLINGS: Record<Dialect, Spelling> = {
  posix: {
    text: (text) => `"${text.replace(/["$`\\]/g, '\\$&')}"`,
    variable: (name) => `"$${name}"`,
    word: (parts) => parts.join(''),
  },
  powershell: {
    text: quotePowerShell,
    variable: (name) => `$env:${name}`,
    word: (parts) => (parts.length > 1 ? `(${parts.join(' + ')})` : parts.join('')),
  },
};

/** A word for a shell inside `serein run`, with its variables left for that shell to expand. */
function spellWord({ text, unsetVariables = [] }: Value, spell: Spelling): string {
  if (/^[\w=./-]+$/.test(text)) return text;
  if (text === '') return spell.text('');
  const knownParts = text.split(UNKNOWN);
  if (knownParts.length !== unsetVariables.length + 1) return 'ARGUMENT';
  const parts = knownParts.flatMap((part, at) => {
    const name = unsetVariables[at];
    return [part && spell.text(part), name ? spell.variable(name) : ''];
  });
  return spell.word(parts.filter(Boolean));
}

export function judgeSereinRun(world: World, run: SereinRun, dialect: Dialect): Objection | undefined {
  const { options, words, loads } = run;
  if (world.isRestricted(textsOf(words))) return { rule: 'own-rules' };
  const unset = unique(words.flatMap(({ unsetVariables = [] }) => unsetVariables));
  const variables = unset.filter((name) => loads.some((path) => activeEntries(world.text(path) ?? '').has(name)));
  if (variables.length === 0) return undefined;
  const line = words.map((word) => spellWord(word, SPELLINGS[dialect])).join(' ');
  return { rule: 'unset-variable', variables, run: { options: textsOf(options), line } };
}
