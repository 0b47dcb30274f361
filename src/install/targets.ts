// Groups the parts of all installed agents by the real file that they go into.
import { lstatSync, readlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Agent, AgentConfig, Part } from '../agents/agent';
import { instructionFor } from '../core/instruction';
import { attempt, realPath, statOf } from '../platform/files';
import { isAgentOn } from '../policy/policy';
import type { InstallRecord, OwnedContent } from '../state/record';

export interface ConfiguredAgent {
  readonly agent: Agent;
  readonly config: AgentConfig;
  /** False for an agent whose parts are only looked for, to remove them. */
  readonly installed: boolean;
}

/** One file that Serein writes into, or has written into. */
export interface Target {
  /** As the agent names it, which may be a link. */
  readonly path: string;
  readonly real: string;
  /** What the record says is Serein's in it. */
  readonly recorded?: OwnedContent;
  /** Every part that could be in the file, and those that should be. */
  readonly possible: Part[];
  readonly wanted: Part[];
  /** The agents with any interest in the file, and those that want it. */
  readonly agents: Set<string>;
  readonly wantedBy: Set<string>;
}

export const isLink = (path: string): boolean => attempt(() => lstatSync(path).isSymbolicLink()) ?? false;

/** Follows a link even where its target has yet to be made. */
export const realFile = (path: string): string =>
  realPath(isLink(path) && !statOf(path) ? resolve(realPath(dirname(path)), readlinkSync(path)) : path);

/** An agent's own parts, and the block in ~/AGENTS.md that all of them share. */
export const partsOf = (agent: Agent, config: AgentConfig): Part[] => [
  {
    kind: 'block',
    layers: ['instructions'],
    path: join(config.machine.home, 'AGENTS.md'),
    content: instructionFor(config.machine.platform),
  },
  ...agent.parts(config),
];

export const isWanted = (part: Part, { policy }: AgentConfig): boolean =>
  part.layers.some((layer) => policy.layers[layer]);

/** A file takes one whole text, one block, or one part for each of its JSON arrays. */
function addUnlessTaken(parts: Part[], part: Part): void {
  const takesItsPlace = (other: Part): boolean =>
    other.kind !== 'entries' || part.kind !== 'entries' || other.at.join() === part.at.join();
  if (!parts.some(takesItsPlace)) parts.push(part);
}

export function targetsOf(configs: readonly ConfiguredAgent[], record: InstallRecord): Target[] {
  const recordedAt = new Map(Object.entries(record.files).map(([path, owned]) => [realFile(path), owned]));
  const targets = new Map<string, Target>();
  function targetAt(path: string): Target {
    const real = realFile(path);
    const recorded = recordedAt.get(real);
    const target = targets.get(real) ?? {
      path,
      real,
      recorded,
      possible: [],
      wanted: [],
      agents: new Set(recorded?.agents),
      wantedBy: new Set(),
    };
    targets.set(real, target);
    return target;
  }

  for (const { agent, config, installed } of configs) {
    for (const part of partsOf(agent, config)) {
      const target = targetAt(part.path);
      target.agents.add(agent.id);
      addUnlessTaken(target.possible, part);
      if (!installed || !isAgentOn(config.policy, agent.id) || !isWanted(part, config)) continue;
      target.wantedBy.add(agent.id);
      addUnlessTaken(target.wanted, part);
    }
  }
  for (const path of Object.keys(record.files)) targetAt(path);
  return [...targets.values()];
}
