// `serein set NAME='[serein:MASK]'` writes the mask into an env file, and waits. The guard then puts the value in its
// place. So no request has to return a value, and it works from any sandbox that lets the command write the file.
import { setTimeout as sleep } from 'node:timers/promises';
import { hasPublicPrefix, isPublicName } from '../detect/variable-names';
import { writeSetting } from '../env-files/setting';
import { MASK } from '../mask/masker';
import { readText } from '../platform/files';
import { activeEntries } from '../sources/formats/dotenv';
import type { Knowledge } from './knowledge';

const LOOK_MILLISECONDS = 50;
/** The user may take a while to approve the command. */
const LONGEST_WAIT_MILLISECONDS = 30 * 60_000;

/** `serein set`, also as `serein.ps1 set` or with a closing quote after the name. */
const SET_COMMAND = /serein\S{0,8}\s+set\s/;

const masksIn = (text: string): string[] => Array.from(text.matchAll(MASK), ([, name = '']) => name);

interface Watch {
  readonly id: string | undefined;
  readonly command: string;
  readonly folder: string;
}

export class MaskStorer {
  readonly #watches = new Set<Watch>();

  constructor(private readonly knowledge: Knowledge) {}

  /** Watches the env files while this command runs, if it may ask to store a mask. */
  watchFor(command: string, folder: string, id: string | undefined): void {
    if (command.includes('[serein:') && SET_COMMAND.test(command)) void this.#watch({ id, command, folder });
  }

  stop(id: string | undefined): void {
    const watch = [...this.#watches].find((one) => one.id === id);
    if (watch) this.#watches.delete(watch);
  }

  stopAll(): void {
    this.#watches.clear();
  }

  async #watch(watch: Watch): Promise<void> {
    const deadline = Date.now() + LONGEST_WAIT_MILLISECONDS;
    this.#watches.add(watch);
    while (this.#watches.has(watch) && Date.now() < deadline) {
      // After a failure, the command gives up by itself, and says what the user should do.
      await this.#replaceMasks(watch).catch(() => {});
      await sleep(LOOK_MILLISECONDS, undefined, { ref: false });
    }
    this.#watches.delete(watch);
  }

  async #replaceMasks({ command, folder }: Watch): Promise<void> {
    const { view } = await this.knowledge.look(folder, command);
    const { memory, sources } = this.knowledge;
    const isStorable = (mask: string): boolean => masksIn(command).includes(mask) && Boolean(memory.valueBehind(mask));
    for (const { path, treatment } of view.files) {
      if (treatment !== 'refused' || sources.files.isException(path)) continue;
      for (const { name, value } of activeEntries(readText(path) ?? '').values()) {
        const masks = masksIn(value);
        const isAskedFor = masks.length > 0 && masks.every(isStorable) && command.includes(name);
        if (!isAskedFor || isPublicName(name, view.hints) || hasPublicPrefix(name)) continue;
        const stored = value.replace(MASK, (_, mask: string) => memory.valueBehind(mask) ?? '');
        await writeSetting(path, name, stored);
      }
    }
  }
}
