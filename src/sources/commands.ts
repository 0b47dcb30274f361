// Whether a command line shows what a secret-printing command gives. It reads words only: the rules judge the rest.
import { escapeRegExp, memoize, once } from '../core/text';
import { COMMAND_SOURCES } from './catalogue/commands';

export interface Printing {
  /** `likely`: no row knows the command, but its own words say that it makes or shows a secret. */
  readonly kind: 'bare' | 'listing' | 'likely';
  /** True when nothing else on the line prints, so that all of the output is this command's. */
  readonly isAlone: boolean;
}

interface Stage {
  readonly words: string[];
  /** True where its output goes to a file. */
  isRedirected: boolean;
  /** The pipelines of `$(…)` in its words. */
  readonly captured: Pipeline[];
}
type Pipeline = Stage[];

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** These run a program that comes later in their words. */
const WRAPPERS = setOf(`sudo doas env command exec time timeout nohup nice xargs watch npx pnpx bunx uvx pipx npm pnpm
  yarn bun uv poetry bundle php python python3 mise asdf direnv nix docker podman kubectl ssh wsl op doppler infisical
  aws-vault dotenv dotenvx serein microk8s k3s minikube sh bash zsh dash pwsh powershell cmd eval`);
/** These print what they read, or part of it. */
const FILTERS =
  setOf(`cat tee head tail grep egrep rg sed awk cut tr sort uniq rev fold column jq yq base64 base32 xxd od
  openssl xargs less more bat python python3 node perl ruby while select-object select-string convertfrom-json`);
const PRINTERS = setOf('echo printf write-host write-output cat');
const SILENT = setOf('cd pushd popd export set unset source . true sleep mkdir local');
/** Their arguments are text or names, never a subcommand. */
const TAKES_TEXT = setOf('echo printf grep egrep rg man which type cat ls find git make mkdir touch sed awk cd');
const SECRET_NOUN =
  /passw(?:or)?d|passphrase|secret|token|credential|(?<!pub|public.|foreign.|primary.)key(?!word|board|cloak|map)/;
const MAKES_OR_SHOWS =
  /create|gen|new|add|issue|mint|reset|rotate|renew|refresh|show|print|get|read|reveal|export|view/;
const READS_CODE =
  /^(?:head|tail|less|more|bat|nl|diff|wc|jq|yq|ag)\b|\b(?:test|pytest|jest|vitest|rspec|phpunit|eslint|tsc)\b/;
const KEYWORDS = setOf('if then else elif do ! { } &');
/** Forms of `pass`, which otherwise shows the entry that it is given. */
const PASS_HOUSEKEEPING = setOf('ls list find search init insert edit rm mv cp git sync version help -c --clip');
const LONGEST_COMMAND = 20_000;
const DEEPEST = 4;

const TOKEN =
  /\$\(|`|\|\||&&|\|&?|[;\n()]|\d?>&\d|[\d&]?>>?[ \t]*[^\s;|&()]*|&|#[^\n]*|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$(?!\()|[^\s'"\\;|&()`>$])+/gs;
/** Its lines are text, unless a shell reads them. */
const HERE_DOCUMENT = /^(?![^\n]*\b(?:ba|z|s)?sh\b(?<!\.sh))([^\n]*?)<<-?['"]?(\w+)['"]?([^\n]*)\n.*?^\t*\2$/gms;
const newStage = (): Stage => ({ words: [], isRedirected: false, captured: [] });

function pipelinesOf(command: string, depth = 0): Pipeline[] {
  const open: { pipelines: Pipeline[]; closer?: string }[] = [{ pipelines: [[newStage()]] }];
  const currentStage = (): Stage => open.at(-1)?.pipelines.at(-1)?.at(-1) as Stage;
  for (const [token] of command.replace(HERE_DOCUMENT, '$1$3').matchAll(TOKEN)) {
    const { pipelines, closer } = open.at(-1) as (typeof open)[number];
    const stage = currentStage();
    if (token === closer) {
      open.pop();
      currentStage().captured.push(...pipelines);
    } else if (token === '$(' || token === '`')
      open.push({ pipelines: [[newStage()]], closer: token === '`' ? '`' : ')' });
    else if (/^\|&?$/.test(token)) pipelines.at(-1)?.push(newStage());
    else if (/^(\|\||&&|[;\n()&])$/.test(token)) pipelines.push([newStage()]);
    else if (/^[\d&]?>/.test(token)) stage.isRedirected ||= /^[1&]?>(?!&|\s*\/dev\/(std|tty))/.test(token);
    else if (!token.startsWith('#')) {
      stage.words.push(token.replace(/['"]/g, ''));
      const inQuotes = /"[^"]*?(\$\(.*\))/s.exec(token)?.[1];
      if (inQuotes && depth < DEEPEST)
        stage.captured.push(
          ...pipelinesOf(inQuotes, depth + 1)
            .flat()
            .flatMap(({ captured }) => captured),
        );
    }
  }
  return open.flatMap(({ pipelines }) => pipelines);
}

const programName = (word = ''): string => word.toLowerCase().replace(/^.*[\\/]|\.(exe|cmd|bat)$|(?<=.)@[\w.]+$/g, '');

/** The words from the program on, without the variables set for it. */
function commandWords({ words }: Stage): string[] {
  const start = words.findIndex((word) => !/^\$?\w*=/.test(word) && !KEYWORDS.has(word));
  return start < 0 ? [] : words.slice(words[start + 1] === '=' ? words.length : start);
}

const programOf = (stage: Stage): string => programName(commandWords(stage)[0]);

const wordPattern = memoize(
  (word: string) =>
    new RegExp(
      `^(?:${word
        .split('|')
        .map((one) => one.split('*').map(escapeRegExp).join('.*'))
        .join('|')})$`,
      'is',
    ),
);

function hasForm(form: string, args: readonly string[]): boolean {
  let from = 0;
  return form.split(/\s+/).every((word) => {
    if (word === '$') return from === args.length;
    const pattern = wordPattern(word);
    // An option may stand anywhere.
    if (word.startsWith('-')) return args.some((arg) => pattern.test(arg));
    from = args.findIndex((arg, at) => at >= from && pattern.test(arg)) + 1;
    return from > 0;
  });
}

const rowsByProgram = once(() => COMMAND_SOURCES.flatMap((row) => row.programs.map((program) => ({ program, row }))));

function kindOfCommand([word, ...args]: readonly string[], mayBeAnyTool: boolean): Printing['kind'] | undefined {
  const name = programName(word);
  if (args.some((arg) => arg === '--help' || arg === '-h' || arg === '--version')) return undefined;
  const known = rowsByProgram().find(
    ({ program }) => program !== '*' && program.endsWith('*') && wordPattern(program).test(name),
  );
  const rows = rowsByProgram().filter(({ program }) => program === name || program === known?.program);
  const anyTool =
    mayBeAnyTool && rows.length === 0 && !TAKES_TEXT.has(name) && !WRAPPERS.has(name) && !args[0]?.startsWith('-');
  const chosen = (anyTool ? rowsByProgram().filter(({ program }) => program === '*') : rows).map(({ row }) => row);
  if (chosen.some(({ id }) => id === 'pass') && args.some((arg) => PASS_HOUSEKEEPING.has(arg))) return undefined;
  return (['bare', 'listing'] as const).find((kind) =>
    chosen.some((row) => row[kind].some((form) => hasForm(form, args))),
  );
}

/** `elasticsearch-reset-password`, `npm run token:create`, `php occ user:resetpassword`, `./genkey.sh`. */
function speaksOfSecret(words: readonly string[]): boolean {
  const text = words
    .filter((word) => word.length < 60 && !word.includes(' '))
    .map(programName)
    .join(' ');
  const name = programName(words[0]);
  const showsOtherText = TAKES_TEXT.has(name) || READS_CODE.test(text);
  return !showsOtherText && SECRET_NOUN.test(text) && MAKES_OR_SHOWS.test(text);
}

function kindOfStage(stage: Stage, depth: number): Printing['kind'] | undefined {
  const words = commandWords(stage);
  const own = kindOfCommand(words, true);
  if (own) return own;
  const likely = speaksOfSecret(words) ? 'likely' : undefined;
  if (!WRAPPERS.has(programName(words[0]))) return likely;
  for (let at = 1; at < Math.min(words.length, 40); at++) {
    const word = words[at] as string;
    const isScript = word.includes(' ') && depth < DEEPEST;
    // `pass` is too common a word to be taken for a program, unless its subcommand follows.
    if (word === 'pass' && words[at + 1] !== 'show') continue;
    const kind = isScript ? printingIn(word, depth + 1)?.kind : kindOfCommand(words.slice(at), false);
    if (kind) return kind;
  }
  return likely;
}

/** True where the stage shows what it captured: `echo $(…)`, or `X=$(…)` on a line that prints or traces `$X`. */
function showsCaptured(stage: Stage, command: string): boolean {
  if (PRINTERS.has(programOf(stage)) || /\bset -\w*x|sh -\w*x/.test(command)) return true;
  const name = /^(\w+)=/.exec(stage.words.findLast((word) => /^\w+=/.test(word)) ?? '')?.[1];
  return !!name && new RegExp(`\\b(echo|printf)\\b[^|;&\\n>]*\\$\\{?${name}\\b[^|;&\\n>]*([;&\\n]|$)`).test(command);
}

function kindOfPipeline(stages: Pipeline, command: string, depth: number): Printing['kind'] | undefined {
  for (const [at, stage] of stages.entries()) {
    const later = stages.slice(at + 1);
    const isShown =
      [stage, ...later].every((one) => !one.isRedirected) && later.every((one) => FILTERS.has(programOf(one)));
    const captured = showsCaptured(stage, command) ? stage.captured : [];
    const kind =
      isShown &&
      (kindOfStage(stage, depth) ?? captured.map((one) => kindOfPipeline(one, command, depth)).find(Boolean));
    // A filter can cut a value loose from its name.
    if (kind) return later.length > 0 && kind === 'listing' ? 'bare' : kind;
  }
  return undefined;
}

function printingIn(command: string, depth: number): Printing | undefined {
  const pipelines = pipelinesOf(command, depth).filter(
    ([first]) => first && first.words.length + first.captured.length > 0,
  );
  const kinds = pipelines.map((stages) => kindOfPipeline(stages, command, depth));
  const kind = (['bare', 'listing', 'likely'] as const).find((one) => kinds.includes(one));
  const isSilent = ([first]: Pipeline): boolean => {
    const words = commandWords(first as Stage);
    return words.length === 0 || SILENT.has(words[0] as string) || words.join(' ') === 'echo';
  };
  return kind && { kind, isAlone: pipelines.every((stages, at) => kinds[at] || isSilent(stages)) };
}

/** Undefined where no secret is printed, and where it is only captured, redirected, or piped into another program. */
export const printingOf = (command: string): Printing | undefined => printingIn(command.slice(0, LONGEST_COMMAND), 0);

/** True for the commands of the catalogue. A guess from a command's words is reason to mask, but not to refuse. */
export const printsSecret = (command: string): boolean => (printingOf(command)?.kind ?? 'likely') !== 'likely';
