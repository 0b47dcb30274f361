// The losses that an agent has yet to be told of, with the next result that it gets.
import type { FormerFile } from '../state/kept-copies';
import { mayBeSameConversation } from './running-calls';
import { currentBytes } from './watched-files';

/** A conversation that was closed never takes its losses. */
const MOST_LOSSES = 1000;

export class UntoldLosses {
  #losses: { readonly file: FormerFile; readonly conversation: string | undefined }[] = [];

  /** `conversations` are those that had a call running. Any of them may have done it, so each is told. */
  add(file: FormerFile, conversations: readonly (string | undefined)[]): void {
    const others = this.#losses.filter((loss) => loss.file.path !== file.path || !loss.file.bytes.equals(file.bytes));
    const added = [...new Set(conversations)].map((conversation) => ({ file, conversation }));
    this.#losses = [...others, ...added].slice(-MOST_LOSSES);
  }

  /** A file that has been restored meanwhile is no news. */
  take(conversation: string | undefined): FormerFile[] {
    const own = this.#losses.filter((loss) => mayBeSameConversation(loss.conversation, conversation));
    this.#losses = this.#losses.filter((loss) => !own.includes(loss));
    return [...new Set(own.map(({ file }) => file))].filter(({ path, bytes }) => !currentBytes(path)?.equals(bytes));
  }
}
