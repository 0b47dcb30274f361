// The side of an agent that runs around each tool call. It translates between the agent and the guard, and decides nothing.
import type { JsonObject } from '../core/json';
import type { Machine } from '../platform/machine';
import type { Guard, GuardEvent, Outcome } from './event';
import type { Switch } from './off-switches';

/** One run of the hook. */
export interface HookRun {
  readonly payload: JsonObject;
  /** The folder that the agent works in. */
  readonly folder: string;
  readonly guard: Guard;
}

/** One of an agent's hook events. */
export interface Hook {
  /** What to put to the guard, in order. Throws on a payload that it cannot read. */
  decode(run: HookRun): GuardEvent[];
  /** The JSON to print, or nothing. `outcome` sums up what the guard said. */
  encode(outcome: Outcome, run: HookRun): object | undefined;
}

interface Adapter {
  /** The agent whose switch in the policy applies, and whose name the log shows. */
  readonly id: string;
  readonly offSwitches: readonly Switch[];
}

/** For an agent that runs a command for each event. */
export interface HookAdapter extends Adapter {
  /** By the agent's name for the event. */
  readonly hooks: Readonly<Record<string, Hook>>;
  /** Some agents also run Claude Code's hooks, with payloads of their own. */
  recognises?(payload: JsonObject, machine: Machine): boolean;
  /** Where the payload has no `hook_event_name`. */
  eventOf?(payload: JsonObject): string;
  /** Where the payload's `cwd` is not the answer. */
  folderOf?(payload: JsonObject, machine: Machine): string | undefined;
}

/** For an agent that loads Serein into its own process. There it must not exit, print or read standard input. */
export interface PluginAdapter extends Adapter {
  attach(host: never, guard: Guard): unknown;
}
