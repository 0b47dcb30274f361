// The one way from an agent to the guard: find the agent's adapter, decode, ask the guard, encode.
import { asText, isObject } from '../core/json';
import { HOOK_ADAPTERS, PLUGIN_ADAPTERS } from './adapters';
import type { Guard, GuardEvent, Outcome } from './event';

/** Stops at the first refusal. Otherwise it gives the last event's masked value, and every notice. */
async function handleAll(guard: Guard, events: readonly GuardEvent[]): Promise<Outcome> {
  const outcomes: Outcome[] = [];
  for (const event of events) {
    const outcome = await guard.handle(event);
    if (outcome.refusal) return outcome;
    outcomes.push(outcome);
  }
  const notices = outcomes.flatMap(({ notice }) => notice ?? []);
  return { masked: outcomes.at(-1)?.masked, notice: notices.join('\n') || undefined };
}

/**
 * The JSON that the hook prints, or nothing. `registeredFor` is the agent named in the registered command.
 * Rejects on a payload that it cannot read, and the launcher then blocks in the agent's own format.
 */
export async function answerHook(
  registeredFor: string,
  payload: unknown,
  guardFor: (agentId: string) => Guard,
): Promise<object | undefined> {
  const registered = HOOK_ADAPTERS.find(({ id }) => id === registeredFor);
  if (!registered) throw new Error('No such agent.');
  if (!isObject(payload)) throw new Error('The payload is no object.');
  const { machine } = guardFor(registeredFor);
  const borrowers = registeredFor === 'claude' ? HOOK_ADAPTERS : [];
  const adapter = borrowers.find(({ recognises }) => recognises?.(payload, machine)) ?? registered;

  const event = adapter.eventOf?.(payload) ?? asText(payload.hook_event_name);
  const hook = Object.hasOwn(adapter.hooks, event) && adapter.hooks[event];
  if (!hook) throw new Error('The payload names no known event.');

  const folder = adapter.folderOf?.(payload, machine) || asText(payload.cwd) || machine.env.PWD || machine.home;
  const run = { payload, folder, guard: guardFor(adapter.id) };
  const conversation = asText(payload.session_id ?? payload.sessionId) || undefined;
  const turn = asText(payload.turn_id) || undefined;
  const events = hook.decode(run).map((decoded) => ({ ...decoded, conversation, turn }));
  return hook.encode(await handleAll(run.guard, events), run);
}

/** Hands the guard to an agent that has loaded Serein as a plugin. */
export function attachPlugin(agentId: string, host: never, guard: Guard): unknown {
  const adapter = PLUGIN_ADAPTERS.find(({ id }) => id === agentId);
  if (!adapter) throw new Error('No such agent.');
  return adapter.attach(host, guard);
}
