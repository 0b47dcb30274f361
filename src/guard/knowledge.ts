// What a guard knows: the policy, a view of the secret files that is kept fresh by file times, and its memory.
import type { Masker } from '../mask/masker';
import { statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { type Policy, weakenedSettings } from '../policy/policy';
import { policyPath, readPolicy } from '../policy/policy-file';
import type { View } from '../sources/sources';
import { Sources } from '../sources/sources';
import { AgentMemory } from './memory';
import { type Inbox, openInbox } from './transport/inbox';

/** Weakening one of these can make a remembered value public. */
const UNMASKING_SETTINGS = [
  'readableFiles',
  'harmlessFiles',
  'protectedFiles',
  'publicNames',
  'secretNames',
  'homeCredentials',
];

export class Knowledge {
  memory = new AgentMemory();
  #current: { stamp: string; policy: Policy; sources: Sources } | undefined;
  #opening: Promise<unknown> | undefined;
  #inbox: Inbox | undefined;

  constructor(readonly machine: Machine) {}

  /** Throws a UserError while the policy is damaged. */
  policy(): Policy {
    return this.#refreshPolicy().policy;
  }

  get sources(): Sources {
    return this.#refreshPolicy().sources;
  }

  /** Brings the view up to date for a call, and gives a masker for every value met so far. */
  async look(folder: string, callText = ''): Promise<{ view: View; masker: Masker }> {
    const view = await this.sources.view(folder, callText);
    const masker = this.maskerFor(view);
    const handedOver = this.#inbox?.take() ?? [];
    this.memory.add(handedOver);
    this.memory.addShown(handedOver);
    return { view, masker };
  }

  maskerFor(view: View): Masker {
    return this.memory.maskerFor(view, this.sources.files.isProtectedName);
  }

  /** Opens the inbox for `serein run`. Without one, as in a read-only home, the guard only learns less. */
  listen(): Promise<unknown> {
    this.#opening ??= openInbox(this.machine).then(
      (inbox) => {
        this.#inbox = inbox;
      },
      () => {},
    );
    return this.#opening;
  }

  close(): void {
    this.#inbox?.close();
    this.#current?.sources.close();
  }

  /** Reads the policy again when its file has changed, and then starts with new sources. */
  #refreshPolicy(): { policy: Policy; sources: Sources } {
    const stats = statOf(policyPath(this.machine));
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    if (this.#current?.stamp === stamp) return this.#current;
    const policy = readPolicy(this.machine);
    const former = this.#current;
    former?.sources.close();
    // The user has said that some values are no secrets after all, and memory cannot tell which.
    if (former && weakenedSettings(former.policy, policy).some((key) => UNMASKING_SETTINGS.includes(key)))
      this.memory = new AgentMemory();
    this.#current = { stamp, policy, sources: new Sources(this.machine, policy) };
    return this.#current;
  }
}
