// Reads bash into the tree of syntax.ts. This is the only file that knows unbash.
import type * as Bash from 'unbash';
import { forEachChild, parse } from 'unbash';
import { expandBraces } from '../../core/braces';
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
  UNKNOWN,
  type Word,
} from './syntax';

const REDIRECTS: Record<string, Redirect['kind']> = {
  '<': 'read',
  '<>': 'read',
  '<&': 'join',
  '>>': 'append',
  '&>>': 'append',
};

/** `test -f .env`, `[ ! -f .env ]` and the like. */
function isTest(node: Bash.Statement['command']): boolean {
  if (node.type === 'Pipeline') return node.commands.every(isTest);
  return node.type === 'TestCommand' || (node.type === 'Command' && /^(test|\[)$/.test(node.name?.value ?? ''));
}

class Reader {
  partial = false;
  #depth = 0;

  script(script: Bash.ParsedScript | undefined): Node {
    // An error inside $(...) does not reach the root.
    if (!script || script.errors?.length) this.partial = true;
    return this.#list(script);
  }

  #list(list: { commands: readonly Bash.Statement[] } | undefined, subshell = false): Node {
    if (++this.#depth > MOST_NESTING) throw new TooComplex();
    const steps = (list?.commands ?? []).map(({ command }) => this.#node(command));
    this.#depth--;
    return { kind: 'sequence', steps, subshell };
  }

  #node(node: Bash.Statement['command'] | Bash.CompoundList): Node {
    switch (node.type) {
      case 'Command':
        return this.#redirected(this.#simple(node), node.redirects);
      case 'Redirected':
        return this.#redirected(this.#node(node.command), node.redirects);
      case 'Pipeline':
        return pipeline(...node.commands.map((stage) => this.#node(stage)));
      case 'AndOr': {
        const steps = node.commands.map((step) => this.#node(step));
        const test = node.commands.findIndex((step, at) => isTest(step) || node.operators[at] !== '&&');
        return sequence(...steps.slice(0, test + 1), conditional(...steps.slice(test + 1)));
      }
      case 'If': {
        const branches = [node, ...node.elif].flatMap((branch) => [this.#list(branch.clause), this.#list(branch.then)]);
        return conditional(...branches, this.#list(node.else));
      }
      case 'For':
      case 'Select':
        return {
          kind: 'loop',
          name: node.name.value,
          words: node.wordlist?.flatMap((word) => this.#words(word)) ?? [literal(UNKNOWN)],
          body: this.#list(node.body),
        };
      case 'While':
        return sequence(this.#list(node.clause), this.#list(node.body));
      case 'Case':
        return conditional(...node.items.map(({ body }) => this.#list(body)));
      case 'Function':
        return { kind: 'function', name: node.name.value, body: this.#node(node.body) };
      case 'Coproc':
        return this.#node(node.body);
      case 'CompoundList':
        return this.#list(node);
      case 'Subshell':
      case 'BraceGroup':
      case 'ArithmeticFor':
        return this.#list(node.body, node.type === 'Subshell');
      case 'TestCommand':
      case 'ArithmeticCommand':
        return simple([literal(':'), this.#commandsIn(node)]);
    }
  }

  /** A long arithmetic chain would overflow a recursive walk. */
  #commandsIn(root: Bash.SyntaxNode): Word {
    const pieces: Piece[] = [...literal(UNKNOWN)];
    const stack = [root];
    for (let node = stack.pop(); node; node = stack.pop()) {
      if (node.type === 'Script') pieces.push({ kind: 'command', body: this.script(node), quoted: true, opaque: true });
      else forEachChild(node, (child) => void stack.push(child));
    }
    return pieces;
  }

  #simple({ name, prefix, args }: Bash.Command): Node {
    const valueWords = ({ value }: Bash.Assignment): Word[] =>
      value.type === 'Word'
        ? [this.#word(value).map((piece) => ({ ...piece, quoted: true }))]
        : value.elements.flatMap((word) => this.#words(word));
    // `export NAME=VALUE` and its kin.
    const argument = (arg: Bash.CommandArgument): Word[] =>
      arg.type === 'Word' ? this.#words(arg) : [[...literal(`${arg.name}=`), ...valueWords(arg).flat()]];
    return {
      kind: 'simple',
      assignments: prefix
        .filter((item) => item.type === 'Assignment')
        .map((item) => ({ name: item.name, words: valueWords(item), isArray: item.value.type !== 'Word' })),
      words: name ? [name, ...args].flatMap(argument) : [],
      start: name?.pos ?? -1,
    };
  }

  #redirected(body: Node, redirections: readonly Bash.Redirection[]): Node {
    const redirects = redirections.flatMap((redirect): Redirect[] => {
      const given = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : undefined;
      if (redirect.type === 'HereDoc') {
        const { parts, text } = redirect.body;
        return [
          { kind: 'text', descriptor: 0, target: parts?.flatMap((part) => this.#pieces(part, true)) ?? literal(text) },
        ];
      }
      const target = this.#word(redirect.target);
      if (redirect.type === 'HereString') return [{ kind: 'text', descriptor: 0, target }];
      const { operator } = redirect;
      const kind =
        operator === '>&' && /^[\d-]+$/.test(redirect.target?.value ?? '') ? 'join' : (REDIRECTS[operator] ?? 'write');
      const both: Redirect[] = operator[0] === '&' ? [{ kind: 'join', descriptor: 2, target: literal('1') }] : [];
      return [{ kind, descriptor: given ?? (operator[0] === '<' ? 0 : 1), target }, ...both];
    });
    return redirects.length > 0 ? { kind: 'redirected', body, redirects } : body;
  }

  #word(word: Bash.Word | undefined): Word {
    return word?.parts?.flatMap((part) => this.#pieces(part, false)) ?? literal(word?.value ?? '');
  }

  #words(word: Bash.Word): Word[] {
    const braces = word.parts?.find((part) => part.type === 'BraceExpansion');
    if (!braces || !word.parts) return [this.#word(word)];
    return expandBraces(braces.text).map((choice) =>
      (word.parts ?? []).flatMap((part) =>
        part === braces ? literal(choice.replace(/["']/g, ''), false) : this.#pieces(part, false),
      ),
    );
  }

  #pieces(part: Bash.WordPart, quoted: boolean): Word {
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
        return [...literal(''), ...part.parts.flatMap((inner) => this.#pieces(inner, true))];
      case 'SimpleExpansion':
        return [{ kind: 'variable', name: part.text.slice(1), use: 'value', quoted }];
      case 'ParameterExpansion':
        return [this.#parameter(part, quoted)];
      case 'CommandExpansion':
      case 'ProcessSubstitution':
        return [
          { kind: 'command', body: this.script(part.script), quoted, asFile: part.type === 'ProcessSubstitution' },
        ];
      case 'ArithmeticExpansion':
        return this.#commandsIn(part);
    }
  }

  #parameter(part: Bash.ParameterExpansionPart, quoted: boolean): Piece {
    const { parameter: name, operation, text } = part;
    // zsh's flags, as in ${(f)"$(cmd)"}, are read without an error.
    if (operation?.type === 'Unknown' || text.startsWith('${(')) this.partial = true;
    if (++this.#depth > MOST_NESTING) throw new TooComplex();
    const fallback =
      operation?.type === 'Default' && !operation.operator.endsWith('?') ? this.#word(operation.operand) : undefined;
    this.#depth--;
    return { kind: 'variable', name, use: useOf(part), fallback, quoted };
  }
}

// As in ${URL##*@}, ${URL##*/}, ${URL%%:*} and ${KEY%%_*}.
const LEAVES_OUTLINE = /^(##?\*@|##\*\/|%%[:_-]\/*\*)$/;

function useOf({ prefix, operation }: Bash.ParameterExpansionPart): Extract<Piece, { kind: 'variable' }>['use'] {
  const isAlternative = operation?.type === 'Default' && operation.operator.endsWith('+');
  if (prefix === '#' || operation?.type === 'Names' || isAlternative) return 'presence';
  if (prefix) return 'indirect';
  if (operation?.type === 'Remove' && LEAVES_OUTLINE.test(operation.operator + operation.operand.value))
    return 'outline';
  return operation && operation.type !== 'Default' ? 'altered' : 'value';
}

export function parsePosix(source: string): Parsed {
  const reader = new Reader();
  const root = reader.script(parse(source));
  return { root, partial: reader.partial };
}
