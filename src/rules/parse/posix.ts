// Reads bash into the tree of syntax.ts. This is the only file that knows unbash.
import type * as Bash from 'unbash';
import { forEachChild, parse } from 'unbash';
import { expandBraces } from '../../core/braces';
import {
  conditional,
  ERRORS_TO_OUTPUT,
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
  UNKNOWN,
  type VariableUse,
  type Word,
} from './syntax';

const REDIRECTS: Record<string, Redirect['kind']> = {
  '<': 'read',
  '<>': 'read',
  '<&': 'join',
  '>>': 'append',
  '&>>': 'append',
};

const MOST_BRACE_WORDS = 256;

/** `test -f .env`, `[ ! -f .env ]` and the like. */
function isTest(node: Bash.Statement['command']): boolean {
  if (node.type === 'Pipeline') return node.commands.every(isTest);
  return node.type === 'TestCommand' || (node.type === 'Command' && /^(test|\[)$/.test(node.name?.value ?? ''));
}

const braceChoices = (braces: string): Word[] =>
  expandBraces(braces).map((choice) => literal(choice.replace(/["']/g, ''), false));

class Reader {
  partial = false;
  #depth = 0;

  readScript(script: Bash.ParsedScript | undefined): Node {
    // An error inside $(...) does not reach the root.
    if (!script || script.errors?.length) this.partial = true;
    return this.#readList(script);
  }

  #readList(list: { commands: readonly Bash.Statement[] } | undefined, subshell = false): Node {
    if (++this.#depth > MOST_NESTING) throw new TooComplex();
    const steps = (list?.commands ?? []).map(({ command }) => this.#readNode(command));
    this.#depth--;
    return { kind: 'sequence', steps, subshell };
  }

  #readNode(node: Bash.Statement['command'] | Bash.CompoundList): Node {
    switch (node.type) {
      case 'Command':
        return this.#readRedirected(this.#readSimple(node), node.redirects);
      case 'Redirected':
        return this.#readRedirected(this.#readNode(node.command), node.redirects);
      case 'Pipeline':
        return pipeline(...node.commands.map((stage) => this.#readNode(stage)));
      case 'AndOr': {
        const steps = node.commands.map((step) => this.#readNode(step));
        // What follows a test or a `||` may well not run. What follows another command and `&&` most often does.
        const test = node.commands.findIndex((step, at) => isTest(step) || node.operators[at] !== '&&');
        return sequence(...steps.slice(0, test + 1), conditional(...steps.slice(test + 1)));
      }
      case 'If': {
        const branches = [node, ...node.elif].flatMap((branch) => [
          this.#readList(branch.clause),
          this.#readList(branch.then),
        ]);
        return conditional(...branches, this.#readList(node.else));
      }
      case 'For':
      case 'Select':
        return {
          kind: 'loop',
          name: node.name.value,
          words: node.wordlist?.flatMap((word) => this.#readWords(word)) ?? [literal(UNKNOWN)],
          body: this.#readList(node.body),
        };
      case 'While':
        return sequence(this.#readList(node.clause), this.#readList(node.body));
      case 'Case':
        return conditional(...node.items.map(({ body }) => this.#readList(body)));
      case 'Function':
        return { kind: 'function', name: node.name.value, body: this.#readNode(node.body) };
      case 'Coproc':
        return this.#readNode(node.body);
      case 'CompoundList':
        return this.#readList(node);
      case 'Subshell':
      case 'BraceGroup':
      case 'ArithmeticFor':
        return this.#readList(node.body, node.type === 'Subshell');
      case 'TestCommand':
      case 'ArithmeticCommand':
        return simple([literal(':'), this.#readCommandsIn(node)]);
    }
  }

  /** The commands inside arithmetic or a test. A long chain of terms would overflow a recursive walk. */
  #readCommandsIn(root: Bash.SyntaxNode): Word {
    const pieces: Piece[] = [...literal(UNKNOWN)];
    const stack = [root];
    for (let node = stack.pop(); node; node = stack.pop()) {
      if (node.type === 'Script')
        pieces.push({ kind: 'command', body: this.readScript(node), quoted: true, isConsumed: true });
      else forEachChild(node, (child) => void stack.push(child));
    }
    return pieces;
  }

  #readSimple({ name, prefix, args }: Bash.Command): Node {
    const valueWords = ({ value }: Bash.Assignment): Word[] =>
      value.type === 'Word'
        ? [this.#readWord(value).map((piece) => ({ ...piece, quoted: true }))]
        : value.elements.flatMap((word) => this.#readWords(word));
    // `export NAME=VALUE` and its kin.
    const argument = (arg: Bash.CommandArgument): Word[] =>
      arg.type === 'Word' ? this.#readWords(arg) : [[...literal(`${arg.name}=`), ...valueWords(arg).flat()]];
    return {
      kind: 'simple',
      assignments: prefix
        .filter((item) => item.type === 'Assignment')
        .map((item) => ({ name: item.name, words: valueWords(item), isArray: item.value.type !== 'Word' })),
      words: name ? [name, ...args].flatMap(argument) : [],
      start: name?.pos ?? -1,
    };
  }

  #readRedirected(body: Node, redirections: readonly Bash.Redirection[]): Node {
    const redirects = redirections.flatMap((redirection) => this.#readRedirects(redirection));
    return redirects.length > 0 ? { kind: 'redirected', body, redirects } : body;
  }

  #readRedirects(redirection: Bash.Redirection): Redirect[] {
    if (redirection.type === 'HereDoc') {
      const { parts, text } = redirection.body;
      const body = parts?.flatMap((part) => this.#readPieces(part, true)) ?? literal(text);
      return [{ kind: 'text', descriptor: 0, target: body }];
    }
    const target = this.#readWord(redirection.target);
    if (redirection.type === 'HereString') return [{ kind: 'text', descriptor: 0, target }];
    const { operator } = redirection;
    const given = redirection.descriptor?.type === 'FileDescriptor' ? redirection.descriptor.value : undefined;
    const descriptor = given ?? (operator.startsWith('<') ? 0 : 1);
    // `>&2` names a descriptor, and `>&log` a file.
    const joins = operator === '>&' && /^[\d-]+$/.test(redirection.target?.value ?? '');
    const redirect: Redirect = { kind: joins ? 'join' : (REDIRECTS[operator] ?? 'write'), descriptor, target };
    return operator.startsWith('&') ? [redirect, ERRORS_TO_OUTPUT] : [redirect];
  }

  #readWord(word: Bash.Word | undefined): Word {
    return word?.parts?.flatMap((part) => this.#readPieces(part, false)) ?? literal(word?.value ?? '');
  }

  /** A word with braces stands for several. */
  #readWords(word: Bash.Word): Word[] {
    if (!word.parts?.some(({ type }) => type === 'BraceExpansion')) return [this.#readWord(word)];
    let words: Word[] = [[]];
    for (const part of word.parts) {
      const choices = part.type === 'BraceExpansion' ? braceChoices(part.text) : [this.#readPieces(part, false)];
      words = words.flatMap((start) => choices.map((choice) => [...start, ...choice])).slice(0, MOST_BRACE_WORDS);
    }
    return words;
  }

  #readPieces(part: Bash.WordPart, quoted: boolean): Word {
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return literal(part.value);
      case 'Glob':
      case 'BraceExpansion':
        return literal(part.text, quoted);
      case 'ExtendedGlob':
        return literal('*', false);
      case 'DoubleQuoted':
      case 'LocaleString':
        return [...literal(''), ...part.parts.flatMap((inner) => this.#readPieces(inner, true))];
      case 'SimpleExpansion':
        return [{ kind: 'variable', name: part.text.slice(1), use: 'value', quoted }];
      case 'ParameterExpansion':
        return [this.#readParameter(part, quoted)];
      case 'CommandExpansion':
      case 'ProcessSubstitution':
        return [
          { kind: 'command', body: this.readScript(part.script), quoted, asFile: part.type === 'ProcessSubstitution' },
        ];
      case 'ArithmeticExpansion':
        return this.#readCommandsIn(part);
    }
  }

  #readParameter(part: Bash.ParameterExpansionPart, quoted: boolean): Piece {
    const { parameter: name, operation, text } = part;
    // zsh's flags, as in ${(f)"$(cmd)"}, are read without an error.
    if (operation?.type === 'Unknown' || text.startsWith('${(')) this.partial = true;
    if (++this.#depth > MOST_NESTING) throw new TooComplex();
    // The text of ${NAME:?text} is an error message, and no value.
    const hasFallback = operation?.type === 'Default' && !operation.operator.endsWith('?');
    const fallback = hasFallback ? this.#readWord(operation.operand) : undefined;
    this.#depth--;
    return { kind: 'variable', name, use: useOf(part), fallback, quoted };
  }
}

/** As in `${URL##*@}` and `${KEY%%_*}`, which leave the host, the path, the scheme or a token's prefix. */
const LEAVES_OUTLINE = /^(##?\*@|##\*\/|%%[:_-]\/*\*)$/;

function useOf({ prefix, operation }: Bash.ParameterExpansionPart): VariableUse {
  const isAlternative = operation?.type === 'Default' && operation.operator.endsWith('+');
  if (prefix === '#' || operation?.type === 'Names' || isAlternative) return 'presence';
  if (prefix) return 'indirect';
  if (operation?.type === 'Remove' && LEAVES_OUTLINE.test(operation.operator + operation.operand.value))
    return 'outline';
  return operation && operation.type !== 'Default' ? 'altered' : 'value';
}

export function parsePosix(source: string): Parsed {
  const reader = new Reader();
  const root = reader.readScript(parse(source));
  return { root, partial: reader.partial };
}
