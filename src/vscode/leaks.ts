// The keys to rotate. One stays listed until its value is in none of the user's files, or they dismiss it.
import type * as vscode from 'vscode';

import { parseOrUndefined } from '../core/json';
import { isLink } from '../install/targets';
import { realPath } from '../platform/files';
import type { Machine } from '../platform/machine';
import { withSlashes } from '../platform/paths';
import type { Policy } from '../policy/policy';
import { type Leak, type Whereabouts, whereIsNow } from '../proof/leaks';
import { filesToScan, type Scan } from '../proof/scan';

export interface OpenLeak extends Leak {
  /** Where the value is today: its variable may have been renamed or moved. */
  readonly now: Whereabouts;
}

export class Leaks {
  /** Undefined until this workspace has been scanned. */
  open: readonly OpenLeak[] | undefined;
  /** By leak id. They let a value be recognised after its conversation is deleted, and are kept in the keychain. */
  #fingerprints: Scan['fingerprints'] | undefined;

  constructor(private readonly context: vscode.ExtensionContext) {}

  /** Those of Serein 0.1 were stored with no id. */
  get #found(): Leak[] | undefined {
    const stored = this.context.workspaceState.get<(Leak & { id?: string })[]>('leaks');
    return stored?.map((leak) => ({ ...leak, id: leak.id ?? JSON.stringify([leak.variable, leak.place]) }));
  }

  get #dismissed(): string[] {
    return this.context.workspaceState.get('dismissedLeaks', []);
  }

  /** The keychain is shared by all workspaces. */
  get #keychainEntry(): string {
    return `fingerprints ${this.context.storageUri?.path ?? ''}`;
  }

  /** With no keychain, a value is compared with its conversation instead. */
  async #readFingerprints(): Promise<Scan['fingerprints']> {
    if (this.#fingerprints) return this.#fingerprints;
    const stored = await this.context.secrets.get(this.#keychainEntry).then(parseOrUndefined, () => undefined);
    // A scan may have brought newer ones while the keychain answered.
    this.#fingerprints ??= (stored ?? {}) as Scan['fingerprints'];
    return this.#fingerprints;
  }

  async check(machine: Machine, policy: Policy, projects: readonly string[]): Promise<void> {
    const leaks = this.#found?.filter(({ id }) => !this.#dismissed.includes(id));
    if (!leaks?.length) {
      this.open = leaks && [];
      return;
    }
    const [files, fingerprints] = await Promise.all([filesToScan(machine, policy, projects), this.#readFingerprints()]);
    this.open = leaks.flatMap((leak) => {
      const now = whereIsNow(leak, files, fingerprints[leak.id]);
      if (!now) return [];
      // The user looks for the key in the file that a link leads to.
      const file = isLink(now.file) ? withSlashes(realPath(now.file)) : now.file;
      return { ...leak, now: { ...now, file } };
    });
  }

  /** A scan cannot find a leak whose conversation was deleted, so the open ones that it missed are kept. */
  async add({ leaks, fingerprints }: Scan): Promise<void> {
    const isFoundAgain = ({ id, agent, now }: OpenLeak): boolean =>
      leaks.some(
        (leak) =>
          leak.id === id ||
          (leak.agent === agent && leak.variable === now.variable && realPath(leak.file) === realPath(now.file)),
      );
    const all = [...leaks, ...(this.open ?? []).filter((leak) => !isFoundAgain(leak))];
    await this.context.workspaceState.update('leaks', all);
    if (all.length === 0) return;
    const known = { ...(await this.#readFingerprints()), ...fingerprints };
    this.#fingerprints = Object.fromEntries(Object.entries(known).filter(([id]) => all.some((leak) => leak.id === id)));
    const stored = this.context.secrets.store(this.#keychainEntry, JSON.stringify(this.#fingerprints));
    // With no keychain, they last as long as the window.
    await stored.then(undefined, () => {});
  }

  async dismiss(id: string): Promise<void> {
    await this.context.workspaceState.update('dismissedLeaks', [...this.#dismissed, id]);
  }
}
