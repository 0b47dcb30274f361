// Answers the requests of one agent's clients, however they arrive. A request and its reply are each a line of text.
import { answerMod, type ModRequest } from '../agents/claude/mod-requests';
import { answerHook } from '../agents/dispatch';
import { dig } from '../core/json';
import type { Machine } from '../platform/machine';
import { AgentGuard } from './guard';
import { HOOK_REPLIES } from './transport/sh-client';

const HOOK_REQUEST = /^hook (\S+) /;

export class Service {
  /** One for each agent, since some also run another agent's hooks. */
  readonly #guards = new Map<string, AgentGuard>();

  /** `isLasting` is false where the process answers once, and ends. */
  constructor(
    private readonly machine: Machine,
    private readonly isLasting: boolean,
  ) {}

  readonly #guardFor = (agent: string): AgentGuard => {
    const guard = this.#guards.get(agent) ?? new AgentGuard(this.machine, agent, this.isLasting);
    this.#guards.set(agent, guard);
    return guard;
  };

  readonly lookForLosses = async (): Promise<void> => {
    await Promise.all([...this.#guards.values()].map((guard) => guard.lookForLosses()));
  };

  /** The JSON that the hook prints, if any. Rejects on a payload that cannot be read. */
  async answerHook(agent: string, payload: string): Promise<string> {
    const fields: unknown = JSON.parse(payload);
    // Where Claude Code's mod can hold no child open, it sends each request as a hook's payload.
    const fromMod = dig(fields, 'fromMod') as ModRequest | undefined;
    const answer = await (fromMod ? this.#answerMod(fromMod) : answerHook(agent, fields, this.#guardFor));
    return answer ? JSON.stringify(answer) : '';
  }

  #answerMod(request: ModRequest): Promise<object> {
    return answerMod(request, this.#guardFor('claude'));
  }

  /** `hook AGENT PAYLOAD` comes from a hook, and anything else from Claude Code's mod. It never rejects. */
  readonly respond = async (request: string): Promise<string> => {
    try {
      const [prefix, agent] = HOOK_REQUEST.exec(request) ?? [];
      if (!prefix || !agent) return `${JSON.stringify(await this.#answerMod(JSON.parse(request)))}\n`;
      const answer = await this.answerHook(agent, request.slice(prefix.length));
      return answer ? HOOK_REPLIES.answer(answer) : HOOK_REPLIES.nothing;
    } catch {
      return HOOK_REPLIES.failure;
    }
  };
}
