// Reads PowerShell into the tree of syntax.ts. A bash parser would turn `.\app\.env` into `.app.env` without an error.
import { asPosixCommand } from './cmdlets';
import {
  conditional,
  literal,
  MOST_NESTING,
  type Node,
  type Parsed,
  type Piece,
  pipeline,
  type Redirect,
  sequence,
  simple,
  TooComplex,
  textOf,
  type Word,
} from './syntax';

const BLANK = /(?:[ \t\r]|`\r?\n|<#[\s\S]*?#>|#.*)+/y;
const SEPARATOR = /[;\n]|&&|\|\|/y;
const REDIRECT = /([\d*]?)(>>?)(&\d)?/y;
const VARIABLE = /\$\{?((?:env:)?\w+)\}?(\.Length\b)?/iy;
const ASSIGNMENT = /\$(?:env:)?(\w+) *\+?=(?!=)/iy;
const HERE_STRING = /@(['"])\r?\n([\s\S]*?)\r?\n\1@/y;
const SINGLE_QUOTED = /'((?:''|[^'])*)'?/y;
const BARE = /[^\s;|&(){}'"$`>,]+|`.|[$`&]/sy;
const IN_QUOTES = /[^"$`]+|`.|""|[$`]/sy;
/** An expression that gives a truth value or a count. */
const TESTS =
  /^(\[bool\]|\[string\]::isnullor|!|-not$)|^-[ci]?(eq|ne|match|notmatch|like|contains|gt|lt)$|\.(count|length|name|key)$/i;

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

  #next(): string {
    this.#take(BLANK);
    return this.source.charAt(this.#at);
  }

  /** Statements, up to and including a closing bracket. */
  list(): Node {
    if (++this.#depth > MOST_NESTING) throw new TooComplex();
    const steps: Node[] = [];
    while (this.#next() && !(this.#take(/[)}]/y) && this.#depth > 1))
      if (!this.#take(SEPARATOR)) steps.push(this.#statement());
    this.#depth--;
    return sequence(...steps);
  }

  #statement(): Node {
    const name = this.#take(ASSIGNMENT)?.[1];
    const stages = [this.#command()];
    while (this.#next() && this.#take(/\|(?!\|)\s*/y)) stages.push(this.#command());
    const body = pipeline(...stages);
    if (!name) return body;
    const value: Word = [{ kind: 'command', body, quoted: true }];
    return { ...simple([]), assignments: [{ name: name.toUpperCase(), words: [value] }] };
  }

  #command(): Node {
    this.#next();
    const start = this.#at;
    const isCall = this.#take(/[&.] /y);
    const isExpression = !isCall && /[$'"([!@]|-/.test(this.#next());
    const args: Word[][] = [];
    const blocks: Node[] = [];
    const redirects: Redirect[] = [];
    while (/[^;\n|)}]/.test(this.#next()) && !this.source.startsWith('&&', this.#at)) {
      const redirect = this.#take(REDIRECT);
      if (redirect?.[3]) redirects.push({ kind: 'join', descriptor: 2, target: literal('1') });
      else if (redirect) {
        this.#next();
        const target = this.#take(/\$null\b/iy) ? literal('/dev/null') : this.#word();
        const descriptor = /[2-9]/.test(redirect[1] ?? '') ? 2 : 1;
        redirects.push({ kind: redirect[2] === '>' ? 'write' : 'append', descriptor, target });
      } else if (this.#take(/@?\{/y)) blocks.push(this.list());
      else if (this.#take(/,\s*/y)) args.at(-1)?.push(this.#word());
      else args.push([this.#word()]);
    }
    const words = args.flat();
    const command = isExpression ? expression(words) : asPosixCommand(args, isCall?.[0] === '. ' ? -1 : start);
    return { kind: 'redirected', redirects, body: blocks.length > 0 ? withBlocks(words, command, blocks) : command };
  }

  #expansion(): Word | undefined {
    if (this.#take(/\$\(/y)) return [{ kind: 'command', body: this.list(), quoted: true }];
    const [, name, length] = this.#take(VARIABLE) ?? [];
    if (!name) return undefined;
    const use = length ? 'presence' : 'value';
    return [{ kind: 'variable', name: name.replace(/^env:/i, '').toUpperCase(), use, quoted: true }];
  }

  #doubleQuoted(): Piece[] {
    const pieces: Piece[] = [...literal('')];
    const readText = (): string => (this.#take(IN_QUOTES)?.[0] ?? '').replace('`n', '\n').replace(/^`/, '');
    while (this.#at < this.source.length && !this.#take(/"(?!")/y))
      pieces.push(...(this.#expansion() ?? literal(readText())));
    return pieces;
  }

  #word(): Word {
    const pieces: Piece[] = [];
    while (/[^\s;|){},>]/.test(this.source.charAt(this.#at)) && !this.source.startsWith('&&', this.#at)) {
      const text = this.#take(HERE_STRING)?.[2] ?? this.#take(SINGLE_QUOTED)?.[1];
      if (text !== undefined) pieces.push(...literal(text));
      else if (this.#take(/"/y)) pieces.push(...this.#doubleQuoted());
      else if (this.#take(/@?\(/y)) pieces.push({ kind: 'command', body: this.list(), quoted: true });
      else pieces.push(...(this.#expansion() ?? literal(this.#take(BARE)?.[0] ?? '', false)));
    }
    // White space that BLANK does not know, such as a form feed.
    if (pieces.length === 0) this.#take(/[^\S\n]/y);
    return pieces.map((piece) =>
      piece.kind === 'text' && !piece.text.includes('\n')
        ? { ...piece, text: piece.text.replace(/\\(?=[\w*.]{2})/g, '/') }
        : piece,
    );
  }
}

/** PowerShell prints the value of an expression. */
function expression(words: Word[]): Node {
  const bare = words.flat().flatMap((piece) => (piece.kind === 'text' && !piece.quoted ? piece.text : []));
  const call = (program: string): Node =>
    simple([literal(program), ...words.map((word) => word.filter(({ kind }) => kind === 'command'))]);
  if (bare.some((text) => TESTS.test(text))) return call(':');
  const method = /::(\w+)$/.exec(bare[0] ?? '')?.[1]?.toLowerCase() ?? '';
  if (method === 'getenvironmentvariables') return simple([literal('printenv')]);
  if (method === 'getenvironmentvariable') return call('printenv');
  if (/^readall/.test(method)) return call('cat');
  return /^(set|write|exists)/.test(method) ? call(':') : simple([literal('echo'), ...words]);
}

function withBlocks(words: Word[], command: Node, blocks: Node[]): Node {
  const keyword = textOf(words[0])?.toLowerCase() ?? '';
  if (keyword === 'if') return conditional(command, ...blocks);
  if (/^(%|foreach)/.test(keyword)) return sequence(simple([literal('read'), literal('_')]), ...blocks);
  // Where-Object's block is a test, whose value is not printed. What passes it cannot be known.
  return /^(where|\?)/.test(keyword) ? simple([literal('shuf')]) : sequence(command, ...blocks);
}

export const parsePowerShell = (source: string): Parsed => ({ root: new Reader(source).list(), partial: false });
