/** A sentence for the user, kept apart from its arguments so that the editor can translate it. */
export interface Message {
  readonly text: string;
  readonly args: readonly (string | Message)[];
}

export const say = (text: string, ...args: (string | number | Message)[]): Message => ({
  text,
  args: args.map((arg) => (typeof arg === 'number' ? String(arg) : arg)),
});

export const inEnglish = ({ text, args }: Message): string =>
  text.replace(/\{(\d)\}/g, (_, at) => {
    const arg = args[at] ?? '';
    return typeof arg === 'string' ? arg : inEnglish(arg);
  });

/** A fault that the user can mend. Its message is safe to show, unlike a parser's, which may quote a secret. */
export class UserError extends Error {
  constructor(
    readonly reason: Message,
    readonly line?: number,
  ) {
    super(inEnglish(reason));
  }
}
