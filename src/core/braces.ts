const MOST = 64;

/** `a{b,c}` gives `ab` and `ac`. */
export function expandBraces(text: string): string[] {
  let words = [text];
  while (words.length < MOST) {
    const next = words.flatMap((word) => {
      const [, before, choices, after] = /^(.*?)\{([^{},]*,[^{}]*)\}(.*)$/s.exec(word.length < 2000 ? word : '') ?? [];
      return choices ? choices.split(',').map((choice) => `${before}${choice}${after}`) : [word];
    });
    if (next.length === words.length) break;
    words = next;
  }
  return words;
}
