// Reads find's expression, and works out which of its steps a file reaches.
import { globToRegExp, unescapeGlob } from '../../../core/glob';
import { baseName } from '../../../platform/paths';
import { compilePattern } from '../line-filter';
import type { Shell } from '../shell';
import { textsOf, type Value, valuesOf } from '../value';

/** Written as numbers, so that "and" is the lower of two answers, "or" the higher, and "not" what is left to YES. */
export type Answer = number;
export const NO = 0;
const MAYBE = 0.5;
export const YES = 1;

/** A test, an action or an operator. */
export interface Step {
  readonly name: string;
  readonly operands: readonly Value[];
}

/** A file or a folder that find comes to. */
export interface Entry {
  readonly path: string;
  /** The path as find prints it. */
  readonly text: string;
  readonly depth: number;
}

export const RUNS_COMMAND = /^-(exec|ok)(dir)?$/;
const OPERATORS = '( ) ! , -not -o -or -a -and';
const BARE_ACTIONS = '-print -print0 -ls -delete -prune -quit -depth -xdev -mount -follow -daystart -true';
const BARE_TESTS = '-empty -executable -readable -writable -nouser -nogroup -false';
const TAKES_NO_OPERAND = new Set(`${OPERATORS} ${BARE_ACTIONS} ${BARE_TESTS}`.split(' '));
const ALWAYS_TRUE = new Set(`${BARE_ACTIONS} -a -and -printf -maxdepth -mindepth -regextype -readable`.split(' '));
const BYTES_IN_UNIT: Record<string, number> = { c: 1, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };
const BYTES_IN_BLOCK = 512;
const MINUTES_IN_DAY = 24 * 60;

export function readSteps(words: readonly Value[]): Step[] {
  const steps: Step[] = [];
  for (let at = 0; at < words.length; at++) {
    const name = words[at]?.text ?? '';
    const first = at + 1;
    if (RUNS_COMMAND.test(name)) {
      while (at < words.length && !/^[;+]$/.test(words[at]?.text ?? '')) at++;
      steps.push({ name, operands: words.slice(first, at) });
    } else {
      if (!TAKES_NO_OPERAND.has(name)) at++;
      steps.push({ name, operands: words.slice(first, at + 1) });
    }
  }
  return steps;
}

/** `+3` is more than 3, and `-3` is less. */
function compare(amount: number, limit: string): boolean | undefined {
  const number = Math.abs(Number.parseFloat(limit));
  if (Number.isNaN(amount + number)) return undefined;
  if (limit.startsWith('+')) return amount > number;
  return limit.startsWith('-') ? amount < number : amount === number;
}

function matchesRegex(pattern: string, text: string): boolean | undefined {
  // find has many dialects. Escaped brackets and bars tell those in which the plain ones are no operators.
  const source = compilePattern(pattern, /\\[(|]/.test(pattern) ? 'basic' : 'extended')?.source;
  return source === undefined ? undefined : new RegExp(`^(?:${source})$`, 'i').test(text);
}

/** `-exec grep -q WORD {} ;` passes the files that `grep -l WORD` lists. Another command's answer is not known. */
function passesCommand(shell: Shell, command: readonly Value[], file: string): boolean | undefined {
  const words = textsOf(command).map((word) => (word === '{}' ? file : word.replace(/^(-\w*)q/, '$1l')));
  const listsFile = /^(e?grep|rg)$/.test(words[0] ?? '') && words.some((word) => /^-\w*l/.test(word));
  return listsFile ? shell.run(valuesOf(words)).text.split('\n').includes(file) : undefined;
}

/** Undefined where it cannot be known. */
function passesTest(shell: Shell, { name, operands }: Step, { path, text }: Entry): boolean | undefined {
  const { world } = shell;
  const operand = operands[0]?.text ?? '';
  const isFolder = (): boolean => world.kindOf(path) === 'folder';
  const size = (): number => (isFolder() ? 1 : (world.text(path)?.length ?? Number.NaN));
  const ageOf = (file: string): number => world.ageInMinutes(file) ?? Number.NaN;
  switch (name.replace(/^-i(?=name|path|regex|wholename)/, '-')) {
    case '-name':
      return globToRegExp(operand).test(baseName(text));
    case '-path':
    case '-wholename':
      return operand.includes('[') ? undefined : globToRegExp(unescapeGlob(operand), true).test(text);
    case '-regex':
      return matchesRegex(operand, text);
    case '-exec':
      return passesCommand(shell, operands, text);
    case '-type':
      return operand.includes(isFolder() ? 'd' : 'f');
    case '-empty':
      return size() === 0;
    case '-size':
      return compare(Math.ceil(size() / (BYTES_IN_UNIT[operand.slice(-1)] ?? BYTES_IN_BLOCK)), operand);
    case '-mmin':
      return compare(ageOf(path), operand);
    case '-mtime':
      return compare(Math.floor(ageOf(path) / MINUTES_IN_DAY), operand);
    case '-newer':
      return compare(ageOf(path), `-${ageOf(shell.path(operand))}`);
    case '-executable':
    case '-perm':
      // A search for programs, as with `-perm -u+x` or `-perm 755`, finds no file of settings.
      return isFolder() || /^[^x1357]+$/.test(operand) ? undefined : false;
    default:
      return ALWAYS_TRUE.has(name) || undefined;
  }
}

/** For each step, whether find comes to it for this entry. `isVisited` is whether it comes to the entry at all. */
export function stepsReached(shell: Shell, steps: readonly Step[], entry: Entry, isVisited: Answer): Map<Step, Answer> {
  const reached = new Map<Step, Answer>();
  let at = 0;
  const nextIs = (...names: string[]): boolean => names.includes(steps[at]?.name ?? ')');

  function readAlternatives(isReached: Answer): Answer {
    let answer = readSequence(isReached);
    while (nextIs('-o', '-or')) {
      at++;
      answer = Math.max(answer, readSequence(Math.min(isReached, YES - answer)));
    }
    return answer;
  }

  function readSequence(isReached: Answer): Answer {
    let answer = YES;
    while (!nextIs('-o', '-or', ')')) answer = Math.min(answer, readStep(Math.min(isReached, answer)));
    return answer;
  }

  function readStep(isReached: Answer): Answer {
    const step = steps[at++];
    if (!step) return NO;
    if (step.name === '!' || step.name === '-not') return YES - readStep(isReached);
    if (step.name === '(') {
      const answer = readAlternatives(isReached);
      at++;
      return answer;
    }
    if (isReached === NO) return NO;
    reached.set(step, isReached);
    const passes = passesTest(shell, step, entry);
    return passes === undefined ? MAYBE : Number(passes);
  }

  readAlternatives(isVisited);
  return reached;
}
