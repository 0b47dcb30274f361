// Checks the protection, and holds the one Health value that every part of the UI is drawn from.
import { setTimeout as sleep } from 'node:timers/promises';

import vscode = require('vscode');

import { carryOut } from '../install/apply';
import type { Health } from '../install/health';
import { inspectSetup, type Setup } from '../install/inspect';
import type { Plan, Request } from '../install/plan';
import { type Machine, thisMachine } from '../platform/machine';
import type { Path } from '../platform/paths';
import { checkHealth } from '../proof/check-health';
import { readRecord } from '../state/record';
import { showError } from './dialogs';
import { Leaks } from './leaks';
import { pathOf } from './uris';

export class Monitor implements vscode.Disposable {
  /** Undefined until the first check ends, and after one that failed. */
  health: Health | undefined;
  /** What the last check threw, if it failed. */
  failure: unknown;
  /** True while a command that tells its own result is at work. */
  isApplying = false;
  /** How long the last look at the projects took. */
  walkMilliseconds = 0;
  /** The folder of the built code, which is copied to ~/.serein for the agents. */
  readonly bundle: string;
  readonly leaks: Leaks;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  #setup: Setup | undefined;
  #isSetupStale = true;
  #runningCheck: Promise<void> = Promise.resolve();
  #nextCheck: Promise<void> | undefined;

  constructor(readonly context: vscode.ExtensionContext) {
    this.bundle = context.asAbsolutePath('dist');
    this.leaks = new Leaks(context);
  }

  get machine(): Machine {
    const extensions = vscode.extensions.all.map(({ id }) => id.toLowerCase());
    return { ...thisMachine(), editor: { appName: vscode.env.appName, extensions } };
  }

  get projects(): Path[] {
    return (vscode.workspace.workspaceFolders ?? [])
      .filter(({ uri }) => uri.scheme === 'file')
      .map(({ uri }) => pathOf(uri));
  }

  /** After an update, agents get the new code. Their own settings are not touched. */
  async start(): Promise<void> {
    // Loading the extension has had the host's thread for long enough.
    await sleep(1);
    try {
      if (readRecord(this.machine).installs.length > 0) await carryOut(this.machine, this.bundle, {});
    } catch {
      // The check below meets the same fault, and the shield tells it.
    }
    await sleep(1);
    await this.refresh();
  }

  async apply(request: Request): Promise<Plan> {
    try {
      return await carryOut(this.machine, this.bundle, request);
    } finally {
      await this.refresh();
    }
  }

  /** For a command that tells its own result: no notice is shown for what the check then finds. */
  async applyWithProgress(request: Request, title: string): Promise<Plan> {
    this.isApplying = true;
    try {
      const options = { title, location: vscode.ProgressLocation.Notification };
      return await vscode.window.withProgress(options, () => this.apply(request));
    } finally {
      this.isApplying = false;
    }
  }

  /** Requests that arrive during a check are folded into one more. `files` skips the agents, which cost processes. */
  refresh(what: 'all' | 'files' = 'all'): Promise<void> {
    this.#isSetupStale ||= what === 'all';
    this.#nextCheck ??= this.#runningCheck.then(() => {
      this.#nextCheck = undefined;
      this.#runningCheck = this.#check();
      return this.#runningCheck;
    });
    return this.#nextCheck;
  }

  redraw(): void {
    this.#changed.fire();
  }

  async #check(): Promise<void> {
    const { machine, projects } = this;
    const known = this.#isSetupStale ? undefined : this.#setup;
    this.#isSetupStale = false;
    try {
      this.#setup = known ?? (await inspectSetup(machine, projects));
      const start = performance.now();
      this.health = await checkHealth(machine, this.#setup, projects);
      this.walkMilliseconds = performance.now() - start;
      // The keychain can be slow to answer, and the shield does not wait for it.
      this.redraw();
      await this.leaks.check(machine, this.#setup.policy, projects);
      this.failure = undefined;
    } catch (error) {
      // A fault that lasts is told once, and not at each check.
      if (!this.failure) showError(error);
      this.failure = error;
      this.health = undefined;
      this.#isSetupStale = true;
    }
    this.redraw();
  }

  dispose(): void {
    this.#changed.dispose();
  }
}
