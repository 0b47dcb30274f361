// The commands that refusals recommend, spelled for the file and the shell at hand.
import { sereinCommand } from '../core/instruction';
import { shellWord } from '../core/text';
import { baseName } from '../platform/paths';
import type { Dialect } from './call';

/** What advice can be fitted to. Where something is not known, a word in capitals stands for it. */
export interface Particulars {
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

function quote(text: string, dialect: Dialect): string {
  if (dialect === 'posix') return shellWord(text);
  return /^[\w./][\w./=-]*$|^--[\w-]+$/.test(text) ? text : `'${text.replaceAll("'", "''")}'`;
}

const code = (command: string): string => `\`${command}\``;

/** Each command is given in backticks. */
export class Commands {
  readonly #dialect: Dialect;
  readonly #file: string;

  constructor(readonly about: Particulars) {
    this.#dialect = about.dialect ?? 'posix';
    this.#file = this.#quote(about.file?.replace(/^-/, './-') ?? 'FILE');
  }

  serein(words: string): string {
    return code(`${sereinCommand(this.#dialect)} ${words}`);
  }

  keys(): string {
    return this.serein(this.about.file ? `keys ${this.#file}` : 'keys');
  }

  init(): string {
    return this.serein(`init ${this.#file}`);
  }

  set(): string {
    const settings = this.about.settings?.length ? this.about.settings : ['NAME=VALUE'];
    return settings.map((setting) => this.serein(`set ${this.#quote(setting)} --file ${this.#file}`)).join(' and ');
  }

  unset(): string {
    return this.serein(`unset NAME --file ${this.#file}`);
  }

  runWithFile(): string {
    return this.serein(this.about.file ? `run --env-file ${this.#file} -- COMMAND` : 'run -- COMMAND');
  }

  runInShell(): string {
    const { options = [], line = 'COMMAND' } = this.about.run ?? {};
    return this.serein(['run', ...options.map((word) => this.#quote(word)), '--', this.#inShell(line)].join(' '));
  }

  /** PowerShell's own commands are no programs, so they need a shell around them. */
  runMasked(command = `cat ${this.#file}`): string {
    return this.serein(`run --no-env -- ${this.#either(command, this.#inShell(command))}`);
  }

  listVariables(): string {
    return code(this.#either("awk 'BEGIN { for (name in ENVIRON) print name }'", '(Get-ChildItem Env:).Name'));
  }

  /** A shell does not have what is only in an env file. */
  testPresence(): string {
    const name = this.about.inherited;
    return name ? code(this.#either(`test -n "$${name}" && echo set`, `[bool]$env:${name}`)) : this.keys();
  }

  untrack(): string {
    return code(`git rm --cached --force --ignore-unmatch ${this.#file}`);
  }

  /** The rule goes beside the file and after a line end, where no other can overrule it or run into it. */
  ignore(): string {
    const { file = 'FILE' } = this.about;
    const list = this.#quote(file.replace(/[^/]*$/, '.gitignore'));
    const rule = this.#quote(`/${baseName(file).replace(/[[\]*?\\]/g, '\\$&')}`);
    return code(this.#either(`printf '\\n%s\\n' ${rule} >> ${list}`, `Add-Content ${list} '', ${rule}`));
  }

  #inShell(line: string): string {
    return `${this.#either('sh -c', 'powershell -Command')} ${this.#quote(line)}`;
  }

  #either(posix: string, powerShell: string): string {
    return this.#dialect === 'posix' ? posix : powerShell;
  }

  #quote(text: string): string {
    return quote(text, this.#dialect);
  }
}
