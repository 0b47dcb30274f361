// Joins the policy, the rules, the masker and the log for one agent. It fails closed, and never throws.
import type { GuardEvent, Outcome } from '../agents/event';
import type { CallSetting, Channel, Guard } from '../agents/protocol';
import { PROTOCOLS } from '../agents/protocols';
import { SEREIN } from '../core/instruction';
import { sameJson } from '../core/json';
import { UserError } from '../core/message';
import type { Secret } from '../detect/classify';
import { type MaskedValue, maskDeep, textsIn, withheld } from '../mask/mask-deep';
import type { Masker } from '../mask/masker';
import { attempt } from '../platform/files';
import type { Machine } from '../platform/machine';
import { isAgentOn, type Layer, type Policy } from '../policy/policy';
import { readPolicy } from '../policy/policy-file';
import type { ToolCall } from '../rules/call';
import { decide } from '../rules/decide';
import { refusal, refusalText } from '../rules/verdict';
import { refreshIndex } from '../sources/path-index';
import { Sources } from '../sources/sources';
import { projectRoot } from '../sources/walk';
import { type Activity, logActivity, markSeen, SELF_TEST_VARIABLE } from '../state/activity';
import { worldAt } from './world';

/** Any other error could quote a value. */
const causeOf = (error: unknown): string =>
  error instanceof UserError ? error.message : 'It met an unexpected error.';

export class AgentGuard implements Guard {
  /** A guard that lives as long as its agent keeps the values that it has met, for files that are gone since. */
  #known: { policy: Policy; secrets: Map<string, Secret>; masker?: Masker } | undefined;
  readonly #logged = new Set<string>();

  constructor(
    readonly machine: Machine,
    private readonly agent: string,
  ) {}

  isOn(layer: Layer): boolean {
    const policy = attempt(() => readPolicy(this.machine));
    return !policy || (isAgentOn(policy, this.agent) && policy.layers[layer]);
  }

  async handle(event: GuardEvent): Promise<Outcome> {
    const { folder } = event;
    if (event.kind === 'start') {
      this.begin(folder);
      return {};
    }
    if (event.kind === 'call') return { refusal: event.calls.map((call) => this.refusal(call, event)).find(Boolean) };
    const channel = {
      folder,
      name: event.kind === 'text' ? event.channel : 'tool output',
      input: event.input,
    } as const;
    if (event.kind === 'text' && event.canReplace === false)
      return { refusal: this.refusalOfText(textsIn(event.value).join('\n'), channel) };
    const { value } = this.mask(event.value, channel);
    return value === event.value ? {} : { masked: value };
  }

  begin(folder: string): void {
    if (this.machine.env[SELF_TEST_VARIABLE]) return;
    attempt(() =>
      refreshIndex(
        this.machine,
        new Sources(this.machine, readPolicy(this.machine)).files,
        projectRoot(folder, this.machine.home),
      ),
    );
  }

  refusal(call: ToolCall, { canMask = true, isRestricted = () => false }: CallSetting = {}): string | undefined {
    try {
      const policy = readPolicy(this.machine);
      const { hook, masking } = policy.layers;
      if (!isAgentOn(policy, this.agent) || !(hook || masking)) return undefined;
      markSeen(this.machine, this.agent);
      const offSwitches = PROTOCOLS.flatMap((protocol) => protocol.offSwitches);
      const setting = { enforces: hook, masks: masking && canMask, offSwitches, isRestricted };
      const verdict = decide(call, worldAt(this.machine, new Sources(this.machine, policy), call.folder, setting));
      if (verdict.allowed) return undefined;
      const { rule, program, files, variables } = verdict;
      this.#log(call.folder, { action: 'refused', rule, program, files, variables });
      return refusalText(verdict);
    } catch (error) {
      return refusalText(refusal('failure', [causeOf(error)]));
    }
  }

  mask<T>(value: T, channel: Channel): MaskedValue<T> {
    try {
      const masked = this.#masked(value, channel);
      // A request repeats the whole conversation, so what it holds is logged once.
      const key = `${channel.name} ${masked.names}`;
      if (masked.names.length > 0 && !(channel.name === 'request' && this.#logged.has(key))) {
        this.#logged.add(key);
        this.#log(channel.folder, { action: 'masked', rule: channel.name, files: [], variables: masked.names });
      }
      return masked;
    } catch (error) {
      const notice = `[Serein withheld this text, because it could not check it for secrets. ${causeOf(error)}]`;
      return { value: withheld(value, notice), names: [] };
    }
  }

  refusalOfText(text: string, channel: Channel): string | undefined {
    try {
      const { names } = this.#masked(text, channel);
      if (names.length === 0) return undefined;
      this.#log(channel.folder, { action: 'refused', rule: channel.name, files: [], variables: names });
      return channel.name === 'prompt'
        ? `Serein blocked this prompt, because it holds the value of ${names.join(', ')}. Send it again with the variable's name in place of its value.`
        : `Serein refused this read, because the file holds the value of ${names.join(', ')}. Instead, run \`${SEREIN} run --no-env -- cat FILE\`, which masks it.`;
    } catch (error) {
      return refusalText(refusal('failure', [causeOf(error)]));
    }
  }

  #masked<T>(value: T, { folder, input }: Channel): MaskedValue<T> {
    const policy = readPolicy(this.machine);
    if (!isAgentOn(policy, this.agent) || !policy.layers.masking) return { value, names: [] };
    if (!this.#known || !sameJson(this.#known.policy, policy)) this.#known = { policy, secrets: new Map() };
    const known = this.#known;
    const sources = new Sources(this.machine, policy);
    for (const secret of sources.secrets(folder, textsIn(input).join('\n'))) {
      if (known.secrets.has(secret.value)) continue;
      known.secrets.set(secret.value, secret);
      known.masker = undefined;
    }
    known.masker ??= sources.masker([...known.secrets.values()]);
    return maskDeep(value, known.masker);
  }

  #log(folder: string, activity: Omit<Activity, 'time' | 'agent' | 'project'>): void {
    logActivity(this.machine, { agent: this.agent, project: projectRoot(folder, this.machine.home), ...activity });
  }
}
