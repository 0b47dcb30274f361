// Splits a command line into pipelines of words. It is enough to tell what prints; the rules have the real parser.

/** One command of a pipeline. */
export interface Stage {
  /** Without their quotes. */
  readonly words: string[];
  /** Where its output goes to a file, that redirection: `> out.txt`. */
  redirection?: string;
  /** The pipelines of each `$(…)` in its words. */
  readonly captured: Pipeline[];
}

export type Pipeline = Stage[];

/** How deep a command may stand inside others. */
export const DEEPEST_COMMAND = 4;

const TOKEN_KINDS = {
  capture: /\$\(|`/,
  // `2>&1`, `> file` and `&>> file`
  redirect: /\d?>&\d|[\d&]?>>?[ \t]*[^\s;|&()]*/,
  separator: /\|\||&&|[;\n()&]/,
  pipe: /\|&?/,
  comment: /#[^\n]*/,
  // Quoted pieces, escapes and plain characters, with nothing between them
  word: /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$(?!\()|[^\s'"\\;|&()`>$])+/,
};
const TOKEN = new RegExp(
  Object.entries(TOKEN_KINDS)
    .map(([kind, { source }]) => `(?<${kind}>${source})`)
    .join('|'),
  'gs',
);
/** The line that opens a here-document, split around its `<<END`, and then its body. */
const HERE_DOCUMENT = /^([^\n]*?)<<-?['"]?(\w+)['"]?([^\n]*)\n.*?^\t*\2$/gms;
/** `bash` or `ssh`, but not `deploy.sh`. */
const NAMES_SHELL = /\b(?:ba|z|s)?sh\b(?<!\.sh)/;
/** `> file` and `&> file`, but not `2> file`, `>&2` or `> /dev/stdout`. */
const OUTPUT_TO_FILE = /^[1&]?>(?!&|\s*\/dev\/(std|tty))/;
const CAPTURE_IN_QUOTES = /"[^"]*?(\$\(.*\))/s;
const ASSIGNMENT = /^\$?\w*=/;
const KEYWORDS = new Set(['if', 'then', 'else', 'elif', 'do', '!', '{', '}', '&']);

/** The lines of a here-document are text, unless a shell reads them. */
const withoutHereDocuments = (command: string): string =>
  command.replace(HERE_DOCUMENT, (whole, before, _, after) =>
    NAMES_SHELL.test(before + after) ? whole : before + after,
  );

const newStage = (): Stage => ({ words: [], captured: [] });

function addWord(stage: Stage, word: string, depth: number): void {
  stage.words.push(word.replace(/['"]/g, ''));
  const capture = depth < DEEPEST_COMMAND && CAPTURE_IN_QUOTES.exec(word)?.[1];
  if (!capture) return;
  for (const inner of pipelinesOf(capture, depth + 1).flat()) stage.captured.push(...inner.captured);
}

export function pipelinesOf(command: string, depth = 0): Pipeline[] {
  /** The line itself, and then each `$(` that is still open. */
  const levels: { pipelines: Pipeline[]; closer?: string }[] = [{ pipelines: [[newStage()]] }];
  const currentStage = (): Stage => levels.at(-1)?.pipelines.at(-1)?.at(-1) as Stage;
  for (const { 0: token, groups: is = {} } of withoutHereDocuments(command).matchAll(TOKEN)) {
    const { pipelines, closer } = levels.at(-1) as (typeof levels)[number];
    if (token === closer) {
      levels.pop();
      currentStage().captured.push(...pipelines);
    } else if (is.capture) levels.push({ pipelines: [[newStage()]], closer: token === '`' ? '`' : ')' });
    else if (is.pipe) pipelines.at(-1)?.push(newStage());
    else if (is.separator) pipelines.push([newStage()]);
    else if (is.redirect && OUTPUT_TO_FILE.test(token)) currentStage().redirection = token;
    else if (is.word) addWord(currentStage(), token, depth);
  }
  const hasCommand = ([first]: Pipeline): boolean => Boolean(first?.words.length || first?.captured.length);
  return levels.flatMap(({ pipelines }) => pipelines).filter(hasCommand);
}

/** Codex reports a line with Serein's filter in it, where `| serein run --no-env -- jq .` stands for `| jq .`. */
function withoutFilter(words: string[]): string[] {
  const isFiltered = programName(words[0]) === 'serein' && words[1] === 'run' && words.includes('--');
  return isFiltered ? words.slice(words.indexOf('--') + 1) : words;
}

/** The words from the program on, without the variables set for it. PowerShell's `$name = …` has none. */
export function commandWords({ words }: Stage): string[] {
  const start = words.findIndex((word) => !ASSIGNMENT.test(word) && !KEYWORDS.has(word));
  return start < 0 || words[start + 1] === '=' ? [] : withoutFilter(words.slice(start));
}

/** `/usr/bin/GH.exe` gives `gh`, and `netlify-cli@17` gives `netlify-cli`. */
export const programName = (word = ''): string =>
  word.toLowerCase().replace(/^.*[\\/]|\.(exe|cmd|bat)$|(?<=.)@[\w.]+$/g, '');
