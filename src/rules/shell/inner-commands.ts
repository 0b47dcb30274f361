const MOST_WORDS = 500;

/** A command, and every command that it may wrap, as `sudo` and `bash -c` do. It errs towards too many. */
export function innerCommands(words: readonly string[]): (readonly string[])[] {
  const parts = words.join(' ').split(/[\s;&|()]+/, MOST_WORDS);
  return [words, ...parts.map((_, at) => parts.slice(at))];
}
