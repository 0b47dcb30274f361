// Reads PowerShell into the tree of syntax.ts. A bash parser would turn `.\app\.env` into `.app.env` without an error.
import { asPosixCommand } from './cmdlets';
import {
  conditional,
  ERRORS_TO_OUTPUT,
  literal,
  MOST_NESTING,
  type Node,
  type Parsed,
  type Piece,
  pipeline,
  plainCommand,
  type Redirect,
  sequence,
  simple,
  TooComplex,
  textOf,
  type Word,
} from './syntax';

/** Spaces, a continued line or a comment. */
const BLANK = /(?:[ \t\r]|`\r?\n|<#[\s\S]*?#>|#.*)+/y;
const SEPARATOR = /[;\n]|&&|\|\|/y;
const PIPE = /\|(?!\|)\s*/y;
const CLOSING_BRACKET = /[)}]/y;
/** `>`, `2>>`, `*>` or `2>&1`. */
const REDIRECT = /([\d*]?)(>>?)(&\d)?/y;
/** `$name`, `${env:NAME}` or `$name.Length`. */
const VARIABLE = /\$\{?((?:env:)?\w+)\}?(\.Length\b)?/iy;
/** `$name =` or `$env:NAME +=`. */
const ASSIGNMENT = /\$(?:env:)?(\w+) *\+?=(?!=)/iy;
const HERE_STRING = /@(['"])\r?\n([\s\S]*?)\r?\n\1@/y;
const SINGLE_QUOTED = /'((?:''|[^'])*)'?/y;
const BARE_TEXT = /[^\s;|&(){}'"$`>,]+|`.|[$`&]/sy;
const TEXT_IN_QUOTES = /[^"$`]+|`.|""|[$`]/sy;
const STARTS_EXPRESSION = /[$'"([!@-]/;
const CONTINUES_COMMAND = /[^;\n|)}]/;
const CONTINUES_WORD = /[^\s;|){},>]/;
/** The backslashes of `.\app\.env`, but not that of `\d+` in a pattern. */
const PATH_SEPARATOR = /\\(?=[\w*.]{2})/g;
/** Words that make an expression give a truth value, a count or names. */
const HIDES_VALUE = [
  /^(\[bool\]|\[string\]::isnullor|!|-not$)/i,
  /^-[ci]?(eq|ne|match|notmatch|like|contains|gt|lt)$/i,
  /\.(count|length|name|key)$/i,
];

class Reader {
  #at = 0;
  #depth = 0;

  constructor(private readonly source: string) {}

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.source);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  /** Skips blanks, and gives the next character. */
  #peek(): string {
    this.#take(BLANK);
    return this.source.charAt(this.#at);
  }

  #continuesWith(pattern: RegExp): boolean {
    return pattern.test(this.source.charAt(this.#at)) && !this.source.startsWith('&&', this.#at);
  }

  /** Statements, up to and including a closing bracket. One that closes nothing is passed over. */
  readList(): Node {
    if (++this.#depth > MOST_NESTING) throw new TooComplex();
    const steps: Node[] = [];
    while (this.#peek()) {
      if (this.#take(CLOSING_BRACKET) && this.#depth > 1) break;
      if (!this.#take(SEPARATOR)) steps.push(this.#readStatement());
    }
    this.#depth--;
    return sequence(...steps);
  }

  #readStatement(): Node {
    const name = this.#take(ASSIGNMENT)?.[1];
    const stages = [this.#readCommand()];
    while (this.#peek() && this.#take(PIPE)) stages.push(this.#readCommand());
    const body = pipeline(...stages);
    if (!name) return body;
    const value: Word = [{ kind: 'command', body, quoted: true }];
    return { ...simple([]), assignments: [{ name: name.toUpperCase(), words: [value] }] };
  }

  #readCommand(): Node {
    this.#peek();
    const start = this.#at;
    const callOperator = this.#take(/[&.] /y)?.[0];
    const isExpression = !callOperator && STARTS_EXPRESSION.test(this.#peek());
    const args: Word[][] = [];
    const blocks: Node[] = [];
    const redirects: Redirect[] = [];
    while (this.#peek() && this.#continuesWith(CONTINUES_COMMAND)) {
      const redirect = this.#readRedirect();
      if (redirect) redirects.push(redirect);
      else if (this.#take(/@?\{/y)) blocks.push(this.readList());
      else if (this.#take(/,\s*/y)) args.at(-1)?.push(this.#readWord());
      else args.push([this.#readWord()]);
    }
    const words = args.flat();
    // A script after `. ` runs in the shell itself, so nothing may be put in front of it.
    const command = isExpression
      ? expressionAsCommand(words)
      : asPosixCommand(args, callOperator === '. ' ? -1 : start);
    return { kind: 'redirected', redirects, body: blocks.length > 0 ? withBlocks(words, command, blocks) : command };
  }

  #readRedirect(): Redirect | undefined {
    const [, stream = '', operator, joins] = this.#take(REDIRECT) ?? [];
    if (!operator) return undefined;
    if (joins) return ERRORS_TO_OUTPUT;
    this.#peek();
    const target = this.#take(/\$null\b/iy) ? literal('/dev/null') : this.#readWord();
    return { kind: operator === '>' ? 'write' : 'append', descriptor: /[2-9]/.test(stream) ? 2 : 1, target };
  }

  #readExpansion(): Word | undefined {
    if (this.#take(/\$\(/y)) return [{ kind: 'command', body: this.readList(), quoted: true }];
    const [, name, length] = this.#take(VARIABLE) ?? [];
    if (!name) return undefined;
    const use = length ? 'presence' : 'value';
    return [{ kind: 'variable', name: name.replace(/^env:/i, '').toUpperCase(), use, quoted: true }];
  }

  #readDoubleQuoted(): Piece[] {
    const pieces: Piece[] = [...literal('')];
    const readText = (): string => (this.#take(TEXT_IN_QUOTES)?.[0] ?? '').replace('`n', '\n').replace(/^`/, '');
    while (this.#at < this.source.length && !this.#take(/"(?!")/y))
      pieces.push(...(this.#readExpansion() ?? literal(readText())));
    return pieces;
  }

  #readWord(): Word {
    const pieces: Piece[] = [];
    while (this.#continuesWith(CONTINUES_WORD)) {
      const text = this.#take(HERE_STRING)?.[2] ?? this.#take(SINGLE_QUOTED)?.[1];
      if (text !== undefined) pieces.push(...literal(text));
      else if (this.#take(/"/y)) pieces.push(...this.#readDoubleQuoted());
      else if (this.#take(/@?\(/y)) pieces.push({ kind: 'command', body: this.readList(), quoted: true });
      else pieces.push(...(this.#readExpansion() ?? literal(this.#take(BARE_TEXT)?.[0] ?? '', false)));
    }
    // White space that BLANK does not know, such as a form feed.
    if (pieces.length === 0) this.#take(/[^\S\n]/y);
    return pieces.map(withForwardSlashes);
  }
}

function withForwardSlashes(piece: Piece): Piece {
  const mayBePath = piece.kind === 'text' && !piece.text.includes('\n');
  return mayBePath ? { ...piece, text: piece.text.replace(PATH_SEPARATOR, '/') } : piece;
}

/** PowerShell prints the value of an expression. */
function expressionAsCommand(words: Word[]): Node {
  const bare = words.flat().flatMap((piece) => (piece.kind === 'text' && !piece.quoted ? piece.text : []));
  // A method's arguments are what stands in brackets.
  const call = (program: string): Node =>
    simple([literal(program), ...words.map((word) => word.filter(({ kind }) => kind === 'command'))]);
  if (bare.some((text) => HIDES_VALUE.some((pattern) => pattern.test(text)))) return call(':');
  const method = /::(\w+)$/.exec(bare[0] ?? '')?.[1]?.toLowerCase() ?? '';
  if (method === 'getenvironmentvariables') return plainCommand('printenv');
  if (method === 'getenvironmentvariable') return call('printenv');
  if (/^readall/.test(method)) return call('cat');
  return /^(set|write|exists)/.test(method) ? call(':') : simple([literal('echo'), ...words]);
}

function withBlocks(words: Word[], command: Node, blocks: Node[]): Node {
  const keyword = textOf(words[0])?.toLowerCase() ?? '';
  if (keyword === 'if') return conditional(command, ...blocks);
  if (/^(%|foreach)/.test(keyword)) return sequence(plainCommand('read', '_'), ...blocks);
  // Where-Object's block is a test, whose value is not printed. As with shuf, any line of the input may come out.
  return /^(where|\?)/.test(keyword) ? plainCommand('shuf') : sequence(command, ...blocks);
}

export const parsePowerShell = (source: string): Parsed => ({ root: new Reader(source).readList(), partial: false });
