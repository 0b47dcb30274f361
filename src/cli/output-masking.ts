// The values that `serein run` masks. They grow while its command runs.
import type { Secret } from '../detect/classify';
import { tellGuards } from '../guard/tell';
import { createMasker, type Masker } from '../mask/masker';
import type { Machine } from '../platform/machine';
import { readPolicy } from '../policy/policy-file';
import { printsSecret } from '../sources/commands';
import { secretsPrintedBy } from '../sources/printed-secrets';
import { Sources, type View } from '../sources/sources';
import { logActivity } from '../state/activity';

export interface MaskingSetting {
  readonly folder: string;
  /** The command, as a line for a shell. */
  readonly line: string;
  /** Values that no file may hold any more. */
  readonly secrets: readonly Secret[];
}

export class OutputMasking {
  readonly masker: Masker;
  /** True for a command, such as `gh auth token`, whose output is a secret with nothing to tell it by. */
  readonly printsSecret: boolean;
  readonly #known = new Map<string, Secret>();
  readonly #announced = new Set<Secret>();

  static async start(machine: Machine, setting: MaskingSetting): Promise<OutputMasking> {
    const sources = new Sources(machine, readPolicy(machine));
    return new OutputMasking(machine, setting, sources, await sources.view(setting.folder, setting.line));
  }

  private constructor(
    private readonly machine: Machine,
    private readonly setting: MaskingSetting,
    private readonly sources: Sources,
    public view: View,
  ) {
    this.masker = createMasker([], sources.files.isProtectedName, view.hints);
    this.printsSecret = printsSecret(setting.line);
    this.add([...setting.secrets, ...view.secrets]);
  }

  add(secrets: readonly Secret[]): void {
    for (const secret of secrets) if (!this.#known.has(secret.value)) this.#known.set(secret.value, secret);
    this.masker.add(secrets);
  }

  /** Takes in the keys that were saved since the last look. */
  async refresh(): Promise<void> {
    const view = await this.sources.view(this.setting.folder, this.setting.line);
    if (view !== this.view) this.add(view.secrets);
    this.view = view;
  }

  learnFromOutput(output: string): void {
    this.add(secretsPrintedBy(this.setting.line, output, this.view.hints));
  }

  /** Call it before the masks are written: the agent's next call may ask its guard to save one of them. */
  announce(masked: ReadonlySet<Secret>): void {
    const news = [...masked].filter((secret) => !this.#announced.has(secret));
    for (const secret of news) this.#announced.add(secret);
    tellGuards(this.machine, news);
  }

  /** What another process needs to go on masking. Values that have a mask already come first, and so keep it. */
  settingToPassOn(): MaskingSetting {
    return { ...this.setting, secrets: [...this.#announced, ...this.#known.values()] };
  }

  log(): void {
    const variables = [...new Set([...this.#announced].map(({ name }) => name))];
    if (variables.length === 0) return;
    const activity = { agent: 'serein run', project: this.view.root, rule: 'tool output', files: [], variables };
    logActivity(this.machine, { ...activity, action: 'masked' });
  }
}
