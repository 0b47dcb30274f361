// The values that `serein run` masks. They grow while its command runs.
import { unique } from '../core/text';
import { fileSecrets } from '../detect/file-secrets';
import type { Secret } from '../detect/secret';
import { tellGuards } from '../guard/tell';
import { createMasker, type Masker } from '../mask/masker';
import { readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { ancestorsOf } from '../platform/paths';
import { readPolicy } from '../policy/policy-file';
import { printsSecret } from '../sources/commands';
import { secretsPrintedBy } from '../sources/printed-secrets';
import { Sources, type View } from '../sources/sources';
import { projectRoot, visit } from '../sources/walk';
import { logActivity } from '../state/activity';

export interface MaskingSetting {
  /** Where the command runs. */
  readonly folder: string;
  /** The command, as a line for a shell. */
  readonly line: string;
  /** The texts of env files that no view may hold: a named pipe, or a file that is gone by now. */
  readonly texts: readonly string[];
  /** The values that a predecessor had, where this process takes over from one. */
  readonly secrets: readonly Secret[];
}

/** The view has most of these texts, and has found their secrets already. */
function secretsInEnvText(text: string, view: View): readonly Secret[] {
  const bytes = Buffer.from(text);
  const known = view.files.find((file) => file.treatment === 'refused' && file.bytes.equals(bytes));
  return known?.secrets ?? fileSecrets(text, view.hints);
}

export class OutputMasking {
  /** True for a command, such as `gh auth token`, whose output is a secret with nothing to tell it by. */
  readonly printsSecret: boolean;
  readonly #sources: Sources;
  readonly #texts: string[];
  readonly #known = new Set<Secret>();
  /** Those that were masked, and that the guards have been told of. */
  readonly #announced = new Set<Secret>();
  #current: { readonly view: View; readonly masker: Masker } | undefined;

  /** Does little, so that the command starts at once. The full search for values runs beside the command. */
  constructor(
    private readonly machine: Machine,
    private readonly setting: MaskingSetting,
  ) {
    this.#sources = new Sources(machine, readPolicy(machine), false);
    this.printsSecret = printsSecret(setting.line, setting.folder);
    // The nearest files are read now, in case the command's first act is to replace them.
    const nearest = ancestorsOf(setting.folder).flatMap((folder) => this.#sources.files.among(visit(folder)));
    this.#texts = unique([...setting.texts, ...nearest.flatMap((path) => readText(path) ?? [])]);
  }

  /** Always the same masker, with every key that has been saved up to now. */
  async currentMasker(): Promise<Masker> {
    const view = await this.#sources.view(this.setting.folder, this.setting.line);
    const former = this.#current;
    const masker = former?.masker ?? createMasker([], this.#sources.files.isProtectedName, view.hints);
    this.#current = { view, masker };
    if (!former) this.#add([...this.setting.secrets, ...this.#texts.flatMap((text) => secretsInEnvText(text, view))]);
    if (view !== former?.view) this.#add(view.secrets);
    return masker;
  }

  learnFromOutput(output: string): void {
    this.#add(secretsPrintedBy(this.setting.line, output, this.#current?.view.hints, this.setting.folder));
  }

  /** Call it before the masks are written: the agent's next call may ask its guard to save one of them. */
  announce(masked: ReadonlySet<Secret>): void {
    const news = [...masked].filter((secret) => !this.#announced.has(secret));
    for (const secret of news) this.#announced.add(secret);
    tellGuards(this.machine, news);
  }

  /** What another process needs to go on masking. Values that have a mask already come first, and so keep it. */
  settingToPassOn(): MaskingSetting {
    return { ...this.setting, texts: this.#texts, secrets: [...this.#announced, ...this.#known] };
  }

  log(): void {
    const variables = unique([...this.#announced].map(({ name }) => name));
    if (variables.length === 0) return;
    const project = projectRoot(this.setting.folder, this.machine.home);
    logActivity(this.machine, {
      agent: 'serein run',
      project,
      action: 'masked',
      rule: 'tool output',
      files: [],
      variables,
    });
  }

  #add(secrets: readonly Secret[]): void {
    for (const secret of secrets) this.#known.add(secret);
    this.#current?.masker.add(secrets);
  }
}
