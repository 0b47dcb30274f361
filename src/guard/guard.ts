// One agent's guard. It joins the policy, the sources, the rules, masking and undo, and it fails closed.
import { setImmediate as afterThisReply } from 'node:timers/promises';
import { OFF_SWITCHES } from '../agents/adapters';
import { goesOnInBackground } from '../agents/background';
import type {
  CallEvent,
  DenialEvent,
  Guard,
  GuardEvent,
  Origin,
  Outcome,
  ResultEvent,
  TextEvent,
} from '../agents/event';
import { sereinCommandOn } from '../core/instruction';
import { UserError } from '../core/message';
import { maskDeep, textsIn, withholdTexts } from '../mask/mask-deep';
import type { Masker } from '../mask/masker';
import { attempt } from '../platform/files';
import type { Machine } from '../platform/machine';
import { isAgentOn, type Layer } from '../policy/policy';
import type { ToolCall } from '../rules/call';
import { adviceForDeniedCall, decide } from '../rules/decide';
import { type Refusal, refusal, refusalText } from '../rules/verdict';
import type { World } from '../rules/world';
import type { View } from '../sources/sources';
import { type Activity, logActivity, markSeen } from '../state/activity';
import { withGit } from './git-replay';
import { Knowledge } from './knowledge';
import { cleanLog } from './log-cleaning';
import { PrintedSecrets } from './printed';
import { refusalWithListing } from './refusals';
import { MaskStorer } from './stored-masks';
import { Undo } from './undo';
import { type CallContext, worldAt } from './world';

type InFolder<Kind> = Kind & Origin;

/** Only Serein's own messages are shown: any other error could quote a value. */
const causeOf = (error: unknown): string =>
  error instanceof UserError ? error.message : 'It met an unexpected error.';

/** The words of a call that can lead to more secret files. */
function textOfCall(call: ToolCall): string[] {
  if (call.kind === 'shell') return [call.command];
  if (call.kind === 'write') return call.edits.map(({ path }) => path);
  return 'paths' in call ? [...call.paths] : [];
}

const editedTexts = (call: ToolCall): string[] =>
  call.kind === 'write' ? call.edits.flatMap(({ content, replaces = '' }) => [content, replaces]) : [];

const mayChangeFiles = ({ kind }: ToolCall): boolean => kind === 'shell' || kind === 'write';

/** Refuses the call, or withholds the text, that could not be checked. */
function failClosed(event: GuardEvent, error: unknown): Outcome {
  if (event.kind === 'start' || event.kind === 'denial') return {};
  if (event.kind === 'call' || (event.kind === 'text' && event.canReplace === false))
    return { refusal: refusalText(refusal('failure', [causeOf(error)])) };
  const notice = `[Serein withheld this text, because it could not check it for secrets. ${causeOf(error)}]`;
  const isRequest = event.kind === 'text' && event.channel === 'request';
  return { masked: withholdTexts(event.value, notice, { isRequest }), isWithheld: true };
}

function refusalOfText(channel: TextEvent['channel'], names: readonly string[], { platform }: Machine): string {
  const masks = names.map((name) => `[serein:${name}]`).join(', ');
  return channel === 'prompt'
    ? `Serein blocked this prompt, because it holds a secret. Send it again with ${masks} in place of the value. The agent can save that mask in an env file, and Serein puts the value in.`
    : `Serein refused this read, because the file holds the value of ${names.join(', ')}. Instead, run \`${sereinCommandOn(platform)} run --no-env -- cat FILE\`, which masks it.`;
}

export class AgentGuard implements Guard {
  readonly #knowledge: Knowledge;
  readonly #undo: Undo;
  readonly #storer: MaskStorer;
  readonly #printed = new PrintedSecrets();
  /** The sets of names that were logged as masked in a request. */
  readonly #loggedRequests = new Set<string>();
  #folderOfLastCall: string | undefined;
  #lastResult: { id: string | undefined; view: View } | undefined;

  /** `isLasting` is false where the process answers once, and ends. */
  constructor(
    readonly machine: Machine,
    private readonly agent: string,
    private readonly isLasting = true,
  ) {
    this.#knowledge = new Knowledge(machine);
    this.#undo = new Undo(machine, agent);
    this.#storer = new MaskStorer(this.#knowledge);
  }

  /** True where the policy cannot be read, so that the event goes on to fail closed. */
  isOn(layer: Layer): boolean {
    const policy = attempt(() => this.#knowledge.policy());
    return !policy || (isAgentOn(policy, this.agent) && policy.layers[layer]);
  }

  async handle(event: GuardEvent): Promise<Outcome> {
    try {
      if (!this.isOn('hook') && !this.isOn('masking')) return {};
      switch (event.kind) {
        case 'start':
          return this.#start(event.folder);
        case 'call':
          return await this.#judgeCall(event);
        case 'denial':
          return await this.#explainDenial(event);
        case 'result':
          return await this.#inspectResult(event);
        case 'text':
          return await this.#inspectText(event);
      }
    } catch (error) {
      return failClosed(event, error);
    }
  }

  /** A command that was interrupted, or runs in the background, may have destroyed a file since the last event. */
  async lookForLosses(): Promise<void> {
    const folder = this.#folderOfLastCall;
    if (!folder || !this.#undo.isCallRunning) return;
    await this.#knowledge
      .look(folder)
      .then(({ view }) => this.#undo.look(view))
      .catch(() => {});
  }

  /** Releases what the guard holds open. A guard that ends with its process needs no closing. */
  close(): void {
    this.#storer.stopAll();
    this.#knowledge.close();
  }

  /** The first walk goes on while the agent starts, and while the user types. */
  #start(folder: string): Outcome {
    if (this.isLasting)
      afterThisReply()
        .then(() => this.#knowledge.look(folder))
        .then(({ masker }) => cleanLog(this.machine, masker))
        .catch(() => {});
    return {};
  }

  async #judgeCall(event: InFolder<CallEvent>): Promise<Outcome> {
    const { folder, conversation, turn, calls, id, canMask = true, isRestricted } = event;
    markSeen(this.machine, this.agent);
    this.#lastResult = undefined;
    this.#folderOfLastCall = folder;
    const text = calls.flatMap(textOfCall).join('\n');
    const runsCommand = calls.some(({ kind }) => kind === 'shell');
    // The command may be `serein run`, which hands over what it masks.
    if (runsCommand && this.isLasting) await this.#knowledge.listen();
    const { view } = await this.#knowledge.look(folder, text);
    const context = { masks: this.isOn('masking') && canMask, isRestricted: isRestricted ?? (() => false) };
    const refused = await this.#firstRefusal(calls, view, context, (call, world) => {
      const verdict = decide(call, world);
      return verdict.allowed ? undefined : verdict;
    });
    const running = { id, conversation, turn, text: [text, ...calls.flatMap(editedTexts)].join('\n') };
    await this.#undo.callStarts(view, !refused && calls.some(mayChangeFiles) ? running : undefined);
    if (refused) return { refusal: refused };
    this.#printed.callStarts(calls);
    if (runsCommand && this.isLasting) this.#storer.watchFor(text, folder, id);
    return {};
  }

  async #explainDenial({ folder, calls }: InFolder<DenialEvent>): Promise<Outcome> {
    const { view } = await this.#knowledge.look(folder, calls.flatMap(textOfCall).join('\n'));
    const context = { masks: this.isOn('masking'), isRestricted: () => false };
    return { refusal: await this.#firstRefusal(calls, view, context, adviceForDeniedCall) };
  }

  async #firstRefusal(
    calls: readonly ToolCall[],
    view: View,
    context: Pick<CallContext, 'masks' | 'isRestricted'>,
    judge: (call: ToolCall, world: World) => Refusal | undefined,
  ): Promise<string | undefined> {
    const fixed = { ...context, enforces: this.isOn('hook'), offSwitches: OFF_SWITCHES };
    for (const call of calls) {
      const worldWith = (git: World['git']): World =>
        worldAt(this.#knowledge, this.#undo, view, call.folder, { ...fixed, git });
      const refused = await withGit(this.machine, (git) => judge(call, worldWith(git)));
      if (!refused) continue;
      const { rule, program, files, variables } = refused;
      this.#log(view, { action: 'refused', rule, program, files, variables });
      return refusalWithListing(refused, this.#knowledge, view, call.folder);
    }
    return undefined;
  }

  async #inspectResult(event: InFolder<ResultEvent>): Promise<Outcome> {
    const { folder, conversation, id, input, value, printed = [], isDiscarded } = event;
    this.#storer.stop(id);
    const text = textsIn(input).join('\n');
    // Claude Code reports one result twice, by its hook and by its mod. The files need only one look.
    const earlier = id !== undefined && this.#lastResult?.id === id ? this.#lastResult.view : undefined;
    const view = earlier ?? (await this.#knowledge.look(folder, text)).view;
    this.#lastResult = earlier ? undefined : { id, view };
    if (!earlier) await this.#undo.callEnds(view, { id, conversation, goesOn: goesOnInBackground(input, value) });
    const notice = earlier || isDiscarded ? undefined : this.#undo.takeNotice(conversation, folder);
    const masker = this.#knowledge.maskerFor(view);
    this.#knowledge.memory.add(this.#printed.inResult(event, this.machine.home, view.hints));
    // The masker remembers what it finds. An agent's `Output: ` would shift a table's first row, and hide a line's start.
    for (const output of printed) masker.find(output);
    return { masked: this.#mask({ kind: 'text', channel: 'tool output', value }, view, masker).masked, notice };
  }

  async #inspectText(event: InFolder<TextEvent>): Promise<Outcome> {
    const { view, masker } = await this.#knowledge.look(event.folder, textsIn(event.input).join('\n'));
    if (event.startsTurn) await this.#undo.turnStarts(view, event);
    return this.#mask(event, view, masker);
  }

  #mask({ channel, value, canReplace = true }: TextEvent, view: View, masker: Masker): Outcome {
    if (!this.isOn('masking')) return {};
    const masked = maskDeep(value, masker, { isPrompt: channel === 'prompt', isRequest: channel === 'request' });
    const { names } = masked;
    if (names.length === 0) return {};
    this.#knowledge.memory.addShown(masked.secrets);
    // A request repeats the whole conversation, so what it holds is logged once.
    const isLogged = channel === 'request' && this.#loggedRequests.has(names.join());
    if (channel === 'request') this.#loggedRequests.add(names.join());
    if (!isLogged)
      this.#log(view, { action: canReplace ? 'masked' : 'refused', rule: channel, files: [], variables: names });
    return canReplace ? { masked: masked.value } : { refusal: refusalOfText(channel, names, this.machine) };
  }

  #log({ root }: View, activity: Omit<Activity, 'time' | 'agent' | 'project'>): void {
    logActivity(this.machine, { agent: this.agent, project: root, ...activity });
  }
}
