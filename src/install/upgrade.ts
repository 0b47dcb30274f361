// A new runtime may need new text in the agents' files, such as a plugin that calls it or another rule.
import { asList, dig } from '../core/json';
import { includesJson, parseStrict } from '../edits/json';
import { blockIn } from '../edits/markdown';
import { attempt, readText } from '../platform/files';
import type { InstallRecord, OwnedContent } from '../state/record';
import type { Change } from './change';

function isStillInPlace(path: string, { kind, slots }: OwnedContent): boolean {
  const text = readText(path);
  if (text === undefined || kind === 'file') return text !== undefined;
  if (kind === 'block') return blockIn(text) !== undefined;
  const settings = parseStrict(text);
  return slots.every(({ at, values }) => values.every((value) => includesJson(asList(dig(settings, ...at)), value)));
}

/**
 * The agents whose entries are renewed together with the runtime's code. Where someone took an entry out, the agent
 * is left to a repair, which asks first.
 */
export function agentsToUpgrade({ installs, files }: InstallRecord, runtimeChanges: readonly Change[]): string[] {
  const replacesCode = runtimeChanges.some(({ path, before }) => path.endsWith('.cjs') && before !== null);
  if (!replacesCode) return [];
  const isIntact = (id: string): boolean =>
    Object.entries(files).every(
      ([path, owned]) => !owned.agents.includes(id) || attempt(() => isStillInPlace(path, owned)),
    );
  return installs.map(({ agent }) => agent).filter(isIntact);
}
