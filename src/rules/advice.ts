// The commands that refusals recommend, spelled for the file and the shell at hand.
import { escapeGlob } from '../core/glob';
import { sereinCommand } from '../core/instruction';
import { shellWord } from '../core/text';
import { baseName } from '../platform/paths';
import type { Dialect } from './call';

/** What advice can be fitted to. Where something is not known, a word in capitals stands for it. */
export interface AdviceDetails {
  readonly dialect?: Dialect;
  readonly program?: string;
  /** The file in question, as it would be typed in the call's folder. */
  readonly file?: string;
  /** It is JSON, a key or the like, which `set` and `run` do not take. */
  readonly isOtherFormat?: boolean;
  /** The variable in question, where the agent's own environment has it. */
  readonly inherited?: string;
  /** The `NAME=VALUE` entries that the call would write. */
  readonly settings?: readonly string[];
  /** The options of a `serein run`, and the command behind it as a line for a shell. */
  readonly run?: { readonly options: readonly string[]; readonly line: string };
}

/** PowerShell splits or expands a word with any other sign, such as `-a.b` or `a,b`. */
const PLAIN_POWERSHELL_WORD = /^[\w./][\w./=-]*$|^--[\w-]+$/;

export const quotePowerShell = (text: string): string => `'${text.replaceAll("'", "''")}'`;

function quote(text: string, dialect: Dialect): string {
  if (dialect === 'posix') return shellWord(text);
  return PLAIN_POWERSHELL_WORD.test(text) ? text : quotePowerShell(text);
}

const code = (command: string): string => `\`${command}\``;

/** Each command is given in backticks. */
export function commandsFor(details: AdviceDetails) {
  const { dialect = 'posix', file: path, inherited, run } = details;
  const either = (posix: string, powerShell: string): string => (dialect === 'posix' ? posix : powerShell);
  const word = (text: string): string => quote(text, dialect);
  const inShell = (line: string): string => `${either('sh -c', 'powershell -Command')} ${word(line)}`;
  const serein = (words: string): string => code(`${sereinCommand(dialect)} ${words}`);
  const file = word(path?.replace(/^-/, './-') ?? 'FILE');
  const keys = serein(path ? `keys ${file}` : 'keys');
  const settings = details.settings?.length ? details.settings : ['NAME=VALUE'];
  // The rule goes beside the file and after a line end, where no other can overrule it or run into it.
  const ignoreFile = word((path ?? '').replace(/[^/]*$/, '.gitignore'));
  const ignoreRule = word(`/${escapeGlob(baseName(path ?? 'FILE'))}`);

  return {
    details,
    serein,
    keys,
    init: serein(`init ${file}`),
    set: settings.map((setting) => serein(`set ${word(setting)} --file ${file}`)).join(' and '),
    unset: serein(`unset NAME --file ${file}`),
    runWithFile: serein(path ? `run --env-file ${file} -- COMMAND` : 'run -- COMMAND'),
    runInShell: serein(['run', ...(run?.options ?? []).map(word), '--', inShell(run?.line ?? 'COMMAND')].join(' ')),
    /** PowerShell's own commands are no programs, so they need a shell around them. */
    runMasked: (command = `cat ${file}`): string => serein(`run --no-env -- ${either(command, inShell(command))}`),
    listVariables: code(either("awk 'BEGIN { for (name in ENVIRON) print name }'", '(Get-ChildItem Env:).Name')),
    /** A shell does not have what is only in an env file. */
    testPresence: inherited ? code(either(`test -n "$${inherited}" && echo set`, `[bool]$env:${inherited}`)) : keys,
    untrack: code(`git rm --cached --force --ignore-unmatch ${file}`),
    ignore: code(
      either(`printf '\\n%s\\n' ${ignoreRule} >> ${ignoreFile}`, `Add-Content ${ignoreFile} '', ${ignoreRule}`),
    ),
  };
}

export type Commands = ReturnType<typeof commandsFor>;
