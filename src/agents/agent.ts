// The side of an agent that the installer, the status and the live check use.
import type { Message } from '../core/message';
import type { Machine } from '../platform/machine';
import type { Layer, Policy } from '../policy/policy';
import type { ArrayItems } from '../state/record';

/** One agent's configuration folder on one machine. */
export interface AgentConfig {
  readonly machine: Machine;
  readonly folder: string;
  readonly policy: Policy;
}

/** Items that Serein adds to one array of a JSON file. */
export interface Entries extends ArrayItems {
  readonly kind: 'entries';
  /** Ahead of the user's items. Otherwise after them. */
  readonly first?: boolean;
  /** Throws a UserError if the agent would reject this JSON text. */
  readonly validate: (text: string) => void;
}

/** Something to install. It is wanted while any of its layers is on. */
export type Part = {
  readonly path: string;
  readonly layers: readonly Layer[];
  /** What a new file starts as, before a block or entries go in. */
  readonly initial?: string;
} & ({ readonly kind: 'file' | 'block'; readonly content: string } | Entries);

/** Something that keeps layers from working. */
export interface Finding {
  readonly layers: readonly Layer[];
  readonly message: Message;
  /**
   * What mends it: protecting again, editing `path`, the agent's own review, a live check, switching a layer on in
   * Serein's settings, or switching the deny rules off.
   */
  readonly fix: 'protect' | 'edit' | 'review' | 'verify' | 'settings' | 'drop-rules';
  readonly path?: string;
  readonly line?: number;
}

/** A piece of a set-up that the user made by hand, and how to take it out of a file. */
export interface HandMade {
  readonly path: string;
  readonly without: (text: string) => string;
}

export type HookAnswer = 'refused' | 'allowed' | 'failed';

export interface ModelCall {
  readonly name: string;
  readonly input: object | string;
}

/** How to start the real agent against the scripted model, with approvals, telemetry and updates off. */
export interface LiveRun {
  start(url: string, prompt: string): { args: string[]; env: Record<string, string>; files?: Record<string, object> };
  shell(command: string): ModelCall;
  read?(path: string): ModelCall;
  write?(path: string, content: string): ModelCall;
  /** The same in the agent's default sandbox, where that can start, so that a fault of Serein's in it shows. */
  inDefaultSandbox?(program: string, machine: Machine, project: string): Promise<LiveRun>;
  /** Carries over to the throwaway copy what the user has granted in the real one. */
  prepare?(real: AgentConfig, copy: AgentConfig, project: string): Promise<void>;
}

export interface History {
  /** Files and folders that hold saved conversations and tool output. */
  places(config: AgentConfig): string[];
  /** Whether a line that starts like this went to the provider. `masked`: Serein was installed by then. */
  wasSent(path: string, lineStart: string, masked: boolean): boolean;
}

/** The ways by which text reaches the model. `attachment` is an @file or an editor selection. */
export const CHANNELS = [
  'output',
  'failingOutput',
  'runningOutput',
  'mcpError',
  'prompt',
  'attachment',
  'userCommand',
] as const;

export type Channels = Record<(typeof CHANNELS)[number], 'masked' | 'blocked' | 'open'>;

export const allChannels = (handling: Channels['output']): Channels =>
  Object.fromEntries(CHANNELS.map((channel) => [channel, handling])) as Channels;

export interface Agent {
  readonly id: string;
  readonly name: string;
  folder(machine: Machine): string;
  /** Any of these shows that the agent is in use. Without `paths`, its folder does. */
  readonly signs: {
    readonly program?: string;
    readonly extension?: string;
    readonly editor?: string;
    paths?(machine: Machine): string[];
  };
  /** The layers that the agent has no place for, and what stands in. */
  readonly lacks: Partial<Record<Layer, Message>>;
  /** What happens to a secret in each. One that nothing is known to guard counts as open. */
  readonly channels: Channels;
  /** What differs where the agent's editor extension is installed, if that can do less than its CLI. */
  readonly inEditor?: Pick<Agent, 'lacks' | 'channels'>;
  /** The leaks that the agent gives no way to close. */
  readonly gaps: readonly Message[];
  parts(config: AgentConfig): Part[];
  /** What blocks any event when the hook cannot run. The default is the message on standard error, and status 2. */
  failure?(message: string): object;
  /** Puts a shell command to the hook exactly as it is installed. */
  ask(config: AgentConfig, command: string): Promise<HookAnswer>;
  /** Looks for what silently switches the installed parts off. */
  check(config: AgentConfig, projects: readonly string[]): Promise<Finding[]>;
  /** The files that `check` reads, for the editor to watch. */
  watched(config: AgentConfig, projects: readonly string[]): string[];
  /** Whether the deny rules, as really installed, stop an agent started in `project` from reading a file. */
  denies?(config: AgentConfig, project: string): (path: string) => boolean;
  findHandMade?(config: AgentConfig): HandMade[];
  /** Finds the agent's program where PATH may not have it. */
  locate?(machine: Machine): string | undefined;
  readonly live?: LiveRun;
  readonly history?: History;
}
