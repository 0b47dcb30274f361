// Keeps the editor's settings and policy.json in step. The file is the truth, since a hook cannot ask the editor.
import vscode = require('vscode');

import { AGENTS } from '../agents/setups';
import { dig, isTextList, sameJson } from '../core/json';
import { attempt, statOf } from '../platform/files';
import { DEFAULT_POLICY, LAYERS, type Policy, weakenedSettings, withAgent } from '../policy/policy';
import { policyPath, readPolicy } from '../policy/policy-file';
import { consequencesOf } from './consequences';
import { confirm, warnOfProblems } from './dialogs';
import type { Monitor } from './monitor';
import { TaskQueue } from './scheduling';

/** The settings, without `serein.`. Each is also a path into the policy. */
const KEYS = [
  ...LAYERS.map((layer) => `layers.${layer}`),
  ...AGENTS.map(({ id }) => `agents.${id}`),
  ...Object.keys(DEFAULT_POLICY).filter((key) => !['version', 'layers', 'agents'].includes(key)),
];

/** Whether a change was made in the editor's settings, or with one of Serein's own actions. */
type Origin = 'settings' | 'action';

/** An agent that the policy does not list is on. */
const valueIn = (policy: Policy, key: string): unknown => dig(policy, ...key.split('.')) ?? true;

function withValue(policy: Policy, key: string, value: unknown): Policy {
  const isWellTyped = Array.isArray(valueIn(policy, key)) ? isTextList(value) : typeof value === 'boolean';
  if (!isWellTyped || sameJson(value, valueIn(policy, key))) return policy;
  const [group = '', name] = key.split('.');
  if (name === undefined) return { ...policy, [group]: value };
  if (group === 'agents') return withAgent(policy, name, value === true);
  return { ...policy, layers: { ...policy.layers, [name]: value } };
}

function waitForFocus(): Promise<void> {
  return new Promise((resolve) => {
    if (vscode.window.state.focused) return resolve();
    const listener = vscode.window.onDidChangeWindowState(({ focused }) => {
      if (!focused) return;
      listener.dispose();
      resolve();
    });
  });
}

function confirmWeakening(consequences: readonly string[], origin: Origin): Promise<boolean> {
  const caution = vscode.l10n.t('An agent can edit your settings too, so go on only if this was you.');
  const detail = [...consequences, ...(origin === 'settings' ? [caution] : [])].join('\n\n');
  return confirm(vscode.l10n.t('Reduce the protection of your secrets?'), detail, vscode.l10n.t('Reduce protection'));
}

export class Settings implements vscode.Disposable {
  readonly #listeners: vscode.Disposable;
  readonly #queue = new TaskQueue();
  /** The policy that the editor's settings were last made to match. */
  #lastCopied: Policy | undefined;

  constructor(private readonly monitor: Monitor) {
    this.#listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeConfiguration((event) => {
        const keys = KEYS.filter((key) => event.affectsConfiguration(`serein.${key}`));
        if (keys.length > 0) void this.#queue.add(() => this.#copyToPolicy(keys));
      }),
      monitor.onDidChange(() => this.#queue.add(() => this.#copyFromPolicy())),
    );
    // With no policy yet, settings that were made beforehand count as the user's change.
    void this.#queue.add(() =>
      statOf(policyPath(monitor.machine)) ? this.#copyFromPolicy() : this.#copyToPolicy(KEYS),
    );
  }

  /** For a change made with one of Serein's own actions. */
  change(edit: (policy: Policy) => Policy): Promise<void> {
    return this.#queue.add(async () => {
      await this.#write(edit, 'action');
      await this.#copyFromPolicy();
    });
  }

  async #copyToPolicy(keys: string[]): Promise<void> {
    const edit = (policy: Policy): Policy =>
      keys.reduce((next, key) => withValue(next, key, vscode.workspace.getConfiguration('serein').get(key)), policy);
    let isAdopted = false;
    try {
      isAdopted = await this.#write(edit, 'settings');
    } finally {
      if (isAdopted) this.#lastCopied = readPolicy(this.monitor.machine);
      else await this.#revert();
    }
  }

  async #revert(): Promise<void> {
    this.#lastCopied = undefined;
    await this.#copyFromPolicy();
    // The Settings editor redraws a box only once the focus has left it. Elsewhere this command does nothing.
    await vscode.commands.executeCommand('settings.action.search').then(undefined, () => {});
  }

  /** False if the user declined. */
  async #write(edit: (policy: Policy) => Policy, origin: Origin): Promise<boolean> {
    const { machine } = this.monitor;
    const isWeaker = (policy: Policy): boolean => weakenedSettings(policy, edit(policy)).length > 0;
    // Every window hears of a change. The one that the user is in asks, and the others then find nothing left to do.
    if (origin === 'settings' && isWeaker(readPolicy(machine))) await waitForFocus();
    // What is confirmed is what is written, even if the settings change again meanwhile.
    const current = readPolicy(machine);
    const policy = edit(current);
    const consequences = consequencesOf(current, policy);
    if (consequences.length > 0 && !(await confirmWeakening(consequences, origin))) return false;
    if (!sameJson(policy, current)) warnOfProblems(await this.monitor.apply({ policy }));
    return true;
  }

  async #copyFromPolicy(): Promise<void> {
    const policy = attempt(() => readPolicy(this.monitor.machine));
    if (!policy || sameJson(policy, this.#lastCopied)) return;
    this.#lastCopied = policy;
    for (const key of KEYS) {
      const [settings, value] = [vscode.workspace.getConfiguration('serein'), valueIn(policy, key)];
      if (sameJson(settings.get(key), value)) continue;
      const isDefault = sameJson(value, valueIn(DEFAULT_POLICY, key));
      await settings.update(key, isDefault ? undefined : value, vscode.ConfigurationTarget.Global);
    }
  }

  dispose(): void {
    this.#listeners.dispose();
  }
}
