// Copies Serein's entries, as they are really installed, into a throwaway home. Nothing else of the user's goes along.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Agent, AgentConfig, Entries, Part } from '../agents/agent';
import { asList, dig } from '../core/json';
import { includesJson, parseStrict } from '../edits/json';
import { blockIn } from '../edits/markdown';
import { isScript } from '../install/change';
import { presumedOwnership, reconcile } from '../install/reconcile';
import { partsOf } from '../install/targets';
import { attempt, entriesOf, readText, statOf } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';
import { holdsHookCommand } from '../state/record';

/** Serein's items, as they stand in the user's file. Throws for a file that the agent would reject. */
function installedValues(part: Entries, text: string): unknown[] {
  part.validate(text);
  const isOurs = (item: unknown): boolean => holdsHookCommand(JSON.stringify(item)) || includesJson(part.values, item);
  const withoutOthers = (item: unknown): unknown =>
    dig(item, 'hooks') ? { ...(item as object), hooks: asList(dig(item, 'hooks')).filter(isOurs) } : item;
  return asList(dig(parseStrict(text), ...part.at))
    .filter(isOurs)
    .map(withoutOthers);
}

/** The text of the copy with this part in it. `soFar` is the copy with the parts before it. */
function copiedText(part: Part, soFar: string | undefined): string | undefined {
  const text = readText(part.path);
  if (text === undefined || part.kind === 'file') return text;
  if (part.kind !== 'entries') return attempt(() => blockIn(text));
  const values = attempt(() => installedValues(part, text)) ?? [];
  return reconcile(soFar ?? null, presumedOwnership(null, [part]), [{ ...part, values }]).text ?? undefined;
}

/** File by file: Node's recursive copy crashes on Windows when a path holds an accent (Node issue 54476). */
function copyRuntime(real: Machine, copy: Machine): void {
  const inFolders = ['bin', 'runtime'].flatMap((folder) =>
    entriesOf(statePath(real, folder)).map(({ name }) => join(folder, name)),
  );
  for (const name of [...inFolders, 'policy.json']) {
    if (!statOf(statePath(real, name))?.isFile()) continue;
    mkdirSync(dirname(statePath(copy, name)), { recursive: true, mode: 0o700 });
    copyFileSync(statePath(real, name), statePath(copy, name));
  }
}

export function replicate(agent: Agent, real: AgentConfig, copy: AgentConfig): void {
  copyRuntime(real.machine, copy.machine);
  mkdirSync(copy.folder, { recursive: true });
  const places = partsOf(agent, copy);
  for (const [at, part] of partsOf(agent, real).entries()) {
    const path = places[at]?.path;
    const text = path && copiedText(part, readText(path));
    if (!path || text === undefined) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: isScript(text) ? 0o755 : 0o644 });
  }
}
