// What a refusal says: what the call would do, and a way that works in the shell at hand.
import { sereinCommand } from '../core/instruction';
import { printable, shellWord } from '../core/text';
import { baseName } from '../platform/paths';
import type { Dialect } from './call';

/** What advice can be fitted to. Where something is not known, a word in capitals stands for it. */
export interface Particulars {
  readonly dialect?: Dialect;
  /** The secret file in question, as it would be typed in the call's folder. */
  readonly file?: string;
  /** The variable in question, where the agent's own environment has it. */
  readonly inherited?: string;
  /** The `NAME=VALUE` entries that the call would write. */
  readonly settings?: readonly string[];
  /** The options of a `serein run`, and the command behind it as a line for a shell. */
  readonly run?: { readonly options: readonly string[]; readonly line: string };
}

/** Commands to quote in advice, each in backticks. */
function phrasebook({ dialect = 'posix', file, inherited, settings = [], run }: Particulars) {
  const isPosix = dialect === 'posix';
  const quote = (text: string): string =>
    isPosix || /^[\w=/-]+$|^[\w./]+$/.test(text) ? shellWord(text) : `'${text.replaceAll("'", "''")}'`;
  const serein = (words: string): string => `\`${sereinCommand(dialect)} ${words}\``;
  const named = file === undefined ? 'FILE' : quote(file.replace(/^-/, './-'));
  const inShell = (command: string): string => `${isPosix ? 'sh -c' : 'powershell -Command'} ${quote(command)}`;
  const ignoreFile = quote(`${file?.replace(/[^/]*$/, '') ?? ''}.gitignore`);
  const ignoreRule = quote(`/${baseName(file ?? 'FILE').replace(/[[\]*?\\]/g, '\\$&')}`);
  return {
    serein,
    keys: serein(file === undefined ? 'keys' : `keys ${named}`),
    init: serein(`init ${named}`),
    set: (settings.length > 0 ? settings : ['NAME=VALUE'])
      .map((setting) => serein(`set ${quote(setting)} --file ${named}`))
      .join(' and '),
    unset: serein(`unset NAME --file ${named}`),
    run: serein(`run ${file && /env|\.vars/i.test(file) ? `--env-file ${named} ` : ''}-- COMMAND`),
    runInShell: serein(['run', ...(run?.options ?? []).map(quote), '--', inShell(run?.line ?? 'COMMAND')].join(' ')),
    runMasked: (command: string): string => serein(`run --no-env -- ${isPosix ? command : inShell(command)}`),
    printFile: `cat ${named}`,
    listNames: isPosix ? "`awk 'BEGIN { for (name in ENVIRON) print name }'`" : '`(Get-ChildItem Env:).Name`',
    testPresence: inherited && (isPosix ? `\`test -n "$${inherited}" && echo set\`` : `\`[bool]$env:${inherited}\``),
    untrack: `\`git rm --cached --force --ignore-unmatch ${named}\``,
    ignore: isPosix
      ? `\`printf '\\n%s\\n' ${ignoreRule} >> ${ignoreFile}\``
      : `\`Add-Content ${ignoreFile} '', ${ignoreRule}\``,
  };
}

interface Wording {
  /** `{}` stands for the files or variables. */
  readonly reason: string;
  readonly advice: (way: ReturnType<typeof phrasebook>) => string;
}

const ASK = 'give the user the command to run in their own terminal';
const SECRET_SOURCES = "For a secret, put `NAME --generate`, `NAME --stdin` or `NAME='[serein:MASK]'` after `set`";

const RULES = {
  'print-file': {
    reason: 'It would show secrets from {}.',
    advice: (way) =>
      `list names and ordinary settings with ${way.keys}. A command that does not load the file itself gets its values with ${way.run}`,
  },
  'print-variable': {
    reason: 'It would show the secret variable {}.',
    advice: (way) => `see whether it is set with ${way.testPresence ?? way.keys}`,
  },
  'dump-environment': {
    reason: 'It would show the whole environment, which holds secrets.',
    advice: (way) =>
      `print the one ordinary variable that you need, or list the names with ${way.listNames}. For env files, use ${way.keys}`,
  },
  doubtful: {
    reason: 'It may show secrets from {}, and output cannot be masked here.',
    advice: (way) => `have the output masked, with ${way.runMasked('COMMAND')} or ${way.runMasked(way.printFile)}`,
  },
  'send-secret': {
    reason: 'It would send {} to another machine.',
    advice: () =>
      `leave the secret files out, send a template, or ${ASK}. A variable may be used as a credential in a header`,
  },
  'copy-out': {
    reason: 'It would copy secrets from {} to a place that is not protected.',
    advice: (way) =>
      `leave secret files out of copies and archives, and write a template from the names that ${way.keys} lists. No backup is needed: ${way.serein('restore')} brings back what a change loses`,
  },
  'stage-secret': {
    reason: 'It would put the secrets of {} into git.',
    advice: (way) =>
      `stage the other files by name. Or keep each such file out of git, with ${way.untrack} and ${way.ignore}, then try again without naming or forcing it`,
  },
  overwrite: {
    reason: 'It would overwrite values in {}, which may exist nowhere else.',
    advice: (way) =>
      `change one entry with ${way.set}, adding \`--replace\` where it holds a secret, or remove one with ${way.unset}. For the whole file, ${ASK}`,
  },
  delete: {
    reason: 'It would remove {}, whose values may exist nowhere else.',
    advice: (way) =>
      `name only what should go, as in \`git clean -fdx dist\`, or use a plain \`git stash\`. Remove one entry with ${way.unset}. For the whole file, ${ASK}`,
  },
  'log-secret': {
    reason: 'The code would log {}.',
    advice: () => 'log presence only, as in `Boolean(process.env.NAME)`, or log the ordinary settings by name',
  },
  'write-mask': {
    reason: 'It would write a [serein:MASK] to {}. A mask only stands for a value, and does not work in its place.',
    advice: (way) =>
      `make a smaller edit that leaves out the lines with a mask, or move the real text with \`mv\` or \`cp\`. Or save the value with ${way.serein("set NAME='[serein:MASK]'")}, and have the code read that variable`,
  },
  'unset-variable': {
    reason: 'The shell would expand {} before `serein run` has loaded it, so the command would get no value.',
    advice: (way) => `leave the expansion to a shell inside, as in ${way.runInShell}`,
  },
  'switch-off': {
    reason: 'It would weaken Serein through {}, which only the user may do.',
    advice: () => "make any other change with a small edit that keeps Serein's entries, or ask the user",
  },
  'own-rules': {
    reason: "The user's own rules deny or ask about this command, and `serein run` would hide it from them.",
    advice: () => 'run the command without `serein run`, or ask the user',
  },
  'denied-look': {
    reason: "This agent's deny rules stop any call that names {}.",
    advice: (way) =>
      `see whether it is there, and what it sets, with ${way.keys}. No backup is needed: ${way.serein('restore')} brings back what a change loses`,
  },
  'denied-create': {
    reason: "This agent's deny rules stop any call that writes {}.",
    advice: (way) => `create it with ${way.init}, which copies its template and lists what is left to fill in`,
  },
  'denied-write': {
    reason: "This agent's deny rules stop any call that changes {}.",
    advice: (way) =>
      `write each entry with ${way.set}. ${SECRET_SOURCES}. Remove an entry with ${way.unset}. For anything else, ${ASK}`,
  },
  'too-complex': {
    reason: 'It is past the limits of what Serein checks (4 MB, 40 levels of nesting, 20,000 commands).',
    advice: () => 'split it into smaller commands, or save it as a script and run that',
  },
  failure: {
    reason: 'Serein could not check it. {}',
    advice: (way) => `ask the user to run ${way.serein('status')}, or to delete ~/.serein/bin and work unprotected`,
  },
} satisfies Record<string, Wording>;

export type RuleId = keyof typeof RULES;

export interface Refusal {
  readonly allowed: false;
  readonly rule: RuleId;
  readonly reason: string;
  readonly alternative: string;
  readonly files: readonly string[];
  readonly variables: readonly string[];
  readonly program?: string;
}

export type Verdict = { readonly allowed: true } | Refusal;

export function refusal(rule: RuleId, subjects: readonly string[], particulars: Particulars = {}): Refusal {
  const { reason, advice }: Wording = RULES[rule];
  const named = printable(subjects.slice(0, 4).join(', ').replaceAll('\0', '*')).slice(0, 400) || 'the environment';
  const alternative = printable(advice(phrasebook(particulars)));
  return { allowed: false, rule, reason: reason.replace('{}', () => named), alternative, files: [], variables: [] };
}

export const refusalText = ({ rule, reason, alternative }: Refusal): string =>
  `Serein refused this call (${rule}). ${reason} Instead, ${alternative}.`;
