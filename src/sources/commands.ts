// Whether a command line shows what a secret-printing command gives, or only captures it, saves it or pipes it on.
import { expandHome, resolvePath } from '../platform/paths';
import { FILTERS, PRINTERS, SILENT_COMMANDS, WRAPPERS } from './catalogue/commands';
import { kindOfKnownTool, kindOfUnknownTool, type PrintingKind, speaksOfSecret } from './command-forms';
import { commandWords, DEEPEST_COMMAND, type Pipeline, pipelinesOf, programName, type Stage } from './pipelines';
import { scriptRunBy } from './project-scripts';
import { asksForSecret } from './secret-queries';

export interface Printing {
  readonly kind: PrintingKind;
  /** True when nothing else on the line prints, so that all of the output is this command's. */
  readonly isAlone: boolean;
  /** True where the line captures the value and then shows it, perhaps in a sentence of its own. */
  readonly isEchoed?: boolean;
  /** True where the command names the secret that it picks or makes, so that even hex in its output is one. */
  readonly isAskedFor?: boolean;
  /** The line or the script that holds the command. */
  readonly text: string;
}

/** A command line, or the text of a script that one runs. */
interface Line {
  readonly text: string;
  readonly depth: number;
  /** Where it runs. Without that, no script is opened. */
  readonly folder: string | undefined;
}

const LONGEST_COMMAND = 20_000;
const MOST_WRAPPER_WORDS = 40;
const SUREST_FIRST: readonly PrintingKind[] = ['bare', 'listing', 'likely'];
/** `set -x` and `bash -ex`, which show every value that a variable is given. */
const TRACES_COMMANDS = /\bset -\w*x|sh -\w*x/;

const programOf = (stage: Stage): string => programName(commandWords(stage)[0]);

const printingAs = (kind: PrintingKind | undefined, { text }: Line): Printing | undefined =>
  kind && { kind, isAlone: true, text };

function printingInside(text: string, folder: string | undefined, { depth }: Line): Printing | undefined {
  return depth < DEEPEST_COMMAND ? printingOfLine({ text, folder, depth: depth + 1 }) : undefined;
}

/** A guess from the words of a script would mask the output of too many builds. */
function printingOfScript(words: readonly string[], line: Line): Printing | undefined {
  const script = line.folder === undefined ? undefined : scriptRunBy(words, line.folder);
  const printing = script && printingInside(script.text, script.folder, line);
  return printing?.kind === 'likely' ? undefined : printing;
}

/** The wrapper's own options are not known, so each later word is tried as a program, or as a quoted command. */
function printingBehindWrapper(words: readonly string[], line: Line): Printing | undefined {
  for (const [at, word] of words.slice(0, MOST_WRAPPER_WORDS).entries()) {
    // `pass` is too common a word to be taken for a program, unless its subcommand follows.
    if (at === 0 || (word === 'pass' && words[at + 1] !== 'show')) continue;
    const printing = word.includes(' ')
      ? printingInside(word, line.folder, line)
      : (printingAs(kindOfKnownTool(words.slice(at)), line) ?? printingOfScript(words.slice(at), line));
    if (printing) return printing;
  }
  return undefined;
}

function printingOfStage(stage: Stage, line: Line): Printing | undefined {
  const words = commandWords(stage);
  return (
    printingAs(kindOfKnownTool(words) ?? kindOfUnknownTool(words), line) ??
    printingOfScript(words, line) ??
    (WRAPPERS.has(programName(words[0])) ? printingBehindWrapper(words, line) : undefined) ??
    (asksForSecret(words) ? { kind: 'likely', isAlone: true, isAskedFor: true, text: line.text } : undefined) ??
    printingAs(!isSilent(words) && speaksOfSecret(words) ? 'likely' : undefined, line)
  );
}

/** `echo "$NAME"` with no pipe or redirection after it, `printenv NAME`, `env | grep NAME`, or a line of code. */
function printsVariable(text: string, name: string): boolean {
  const byEcho = String.raw`\b(echo|printf)\b[^|;&\n>]*\$\{?${name}\b[^|;&\n>]*([;&\n]|$)`;
  const byListing = String.raw`\bprintenv ${name}\b|(^|[;&\n]) *(print)?env *([|;&\n]|$)`;
  const byCode = String.raw`\b(console\.log|print|puts)\b[^;\n]{0,200}(env|ENV)\w*\W{1,3}${name}\b(?!\W{0,3}length)`;
  return new RegExp(`${byEcho}|${byListing}|${byCode}`).test(text);
}

/** True where the stage shows what it captured: `echo $(…)`, or `X=$(…)` on a line that prints or traces `$X`. */
function showsCaptured(stage: Stage, { text }: Line): boolean {
  if (PRINTERS.has(programOf(stage)) || TRACES_COMMANDS.test(text)) return true;
  const name = stage.words.map((word) => /^(\w+)=/.exec(word)?.[1]).findLast(Boolean);
  return name !== undefined && printsVariable(text, name);
}

function printingOfPipeline(stages: Pipeline, line: Line): Printing | undefined {
  for (const [at, stage] of stages.entries()) {
    const later = stages.slice(at + 1);
    const isShown = !stage.redirection && later.every((one) => !one.redirection && FILTERS.has(programOf(one)));
    if (!isShown) continue;
    const captured = stage.captured.length > 0 && showsCaptured(stage, line) ? stage.captured : [];
    const echoed = captured.map((one) => printingOfPipeline(one, line)).find(Boolean);
    const printing = printingOfStage(stage, line) ?? (echoed && { ...echoed, isEchoed: true });
    // A filter can cut a value loose from its name.
    if (printing) return later.length > 0 && printing.kind === 'listing' ? { ...printing, kind: 'bare' } : printing;
  }
  return undefined;
}

const isSilent = (words: readonly string[]): boolean =>
  words[0] === undefined || SILENT_COMMANDS.has(words[0]) || words.join(' ') === 'echo';

/** Each pipeline of a line, with the folder that a `cd` before it has led to. */
function pipelinesIn(line: Line): { stages: Pipeline; place: Line }[] {
  let { folder } = line;
  return pipelinesOf(line.text, line.depth).map((stages) => {
    const words = commandWords(stages[0] as Stage);
    if (words[0] === 'cd' && folder !== undefined) folder = resolvePath(folder, words[1] ?? '.');
    return { stages, place: { ...line, folder } };
  });
}

function printingOfLine(line: Line): Printing | undefined {
  const found: Printing[] = [];
  let isAlone = true;
  for (const { stages, place } of pipelinesIn(line)) {
    const printing = printingOfPipeline(stages, place);
    if (printing) found.push(printing);
    isAlone &&= printing ? printing.isAlone : isSilent(commandWords(stages[0] as Stage));
  }
  const surest = SUREST_FIRST.map((kind) => found.find((printing) => printing.kind === kind)).find(Boolean);
  return surest && { ...surest, isAlone };
}

/**
 * Undefined where no secret is printed, and where it is only captured, redirected, or piped into another program.
 * With `folder`, the package script, recipe or shell script that the command runs there is read too.
 */
export const printingOf = (command: string, folder?: string): Printing | undefined =>
  printingOfLine({ text: command.slice(0, LONGEST_COMMAND), depth: 0, folder });

/** True for the commands of the catalogue. A guess from a command's words is reason to mask, but not to refuse. */
export function printsSecret(command: string, folder?: string): boolean {
  const printing = printingOf(command, folder);
  return printing !== undefined && printing.kind !== 'likely';
}

/** `> out.txt`, but not `>> log`, where the rest of the file is no secret. */
const FILLS_FILE = /^[1&]?>\s*["']?([^>"']+)/;

/** The files that a line fills with what a command of the catalogue prints, as in `op read … > token.txt`. */
export function savedPrintings(command: string, folder: string, home: string): { path: string; printing: Printing }[] {
  return pipelinesIn({ text: command.slice(0, LONGEST_COMMAND), depth: 0, folder }).flatMap(({ stages, place }) => {
    const { redirection = '', ...last } = stages.at(-1) as Stage;
    const file = FILLS_FILE.exec(redirection)?.[1];
    const printing = file && printingOfPipeline([...stages.slice(0, -1), last], place);
    if (!printing || printing.kind === 'likely') return [];
    return { path: resolvePath(place.folder ?? folder, expandHome(file, home)), printing };
  });
}
