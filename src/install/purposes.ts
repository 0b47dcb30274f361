// Says what a plan's changes are for, so that the user knows what they agree to.
import { AGENTS } from '../agents/setups';
import { type Message, say } from '../core/message';
import { unique } from '../core/text';
import type { Machine } from '../platform/machine';
import { DEFAULT_POLICY, HOOK_LAYERS, type Layer } from '../policy/policy';
import type { Change } from './change';
import { configOf } from './plan';
import { partsOf, realFile } from './targets';

export interface Purpose {
  readonly sentence: Message;
  readonly paths: readonly string[];
}

const BY_LAYER: readonly [readonly Layer[], Message][] = [
  [HOOK_LAYERS, say('A hook refuses calls that would show or destroy secrets, and masks them in what the model gets.')],
  [['denyRules'], say("Deny rules keep the agent's own file tools away from env files.")],
  [['instructions'], say('A short instruction tells agents how to use secrets without reading them.')],
];

/** Such as ~/.claude/skills/serein or ~/.gemini/extensions/serein. It stands for all the files in it. */
const PLUGIN_FOLDER = /^.*[\\/]\w+s[\\/]serein(?=[\\/])/;

const orPluginFolder = (path: string): string => PLUGIN_FOLDER.exec(path)?.[0] ?? path;

const asPurposes = (groups: (readonly [Message, Change[]])[]): Purpose[] =>
  groups
    .filter(([, changes]) => changes.length > 0)
    .map(([sentence, changes]) => ({ sentence, paths: unique(changes.map(({ path }) => orPluginFolder(path))) }));

/** A file can serve several purposes. Serein's own files are left out. */
export function purposesOf(changes: readonly Change[], machine: Machine): Purpose[] {
  const edits = changes.filter(({ internal }) => !internal);
  const parts = AGENTS.flatMap((agent) => partsOf(agent, configOf(agent, machine, DEFAULT_POLICY)));
  const layersIn = new Map<string, Layer[]>();
  for (const { path, layers } of parts)
    layersIn.set(realFile(path), [...(layersIn.get(realFile(path)) ?? []), ...layers]);
  const serves = ({ path, after }: Change, layers: readonly Layer[]): boolean =>
    after !== null && layers.some((layer) => layersIn.get(path)?.includes(layer));
  const others = edits.filter((edit) => !BY_LAYER.some(([layers]) => serves(edit, layers)));
  return asPurposes([
    ...BY_LAYER.map(([layers, sentence]) => [sentence, edits.filter((edit) => serves(edit, layers))] as const),
    [say('What Serein no longer needs is taken out.'), others],
  ]);
}

export function purposesOfRemoval(changes: readonly Change[]): Purpose[] {
  const edits = changes.filter(({ internal }) => !internal);
  return asPurposes([
    [
      say("Serein's entries are taken out of these files, and yours stay."),
      edits.filter(({ after }) => after !== null),
    ],
    [say('The files that Serein added are deleted.'), edits.filter(({ after }) => after === null)],
  ]);
}
