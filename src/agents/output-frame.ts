// Some agents put lines of their own around what a command has printed, such as `Output: ` and `Exit Code: 0`.

export interface OutputFrame {
  /** From the start of the text to the start of the output. */
  readonly before?: RegExp;
  /** From the end of the output to the end of the text. */
  readonly after?: RegExp;
}

/** The one output, or none where the text has no such frame, as with a tool that runs no command. */
export function printedInside({ before, after }: OutputFrame, text: unknown): string[] {
  if (typeof text !== 'string') return [];
  const start = before?.exec(text)?.[0].length;
  if (before && start === undefined) return [];
  const printed = text.slice(start, after?.exec(text)?.index);
  return printed.length < text.length ? [printed] : [];
}
