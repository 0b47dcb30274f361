// The shell's own commands, and those that show the environment.

import { unique } from '../../../core/text';
import { baseName } from '../../../platform/paths';
import { isTemplateName } from '../../../sources/file-names';
import { doubtful, isKnown, joined, NOTHING, OPAQUE, secretValue, transformed, UNKNOWN, type Value } from '../../value';
import { fileContent } from '../expand';
import type { Shell } from '../shell';
import { named, Options, type Program, texts } from './invocation';

export const environmentOf = (shell: Shell): Value =>
  shell.inherits || shell.loaded.length > 0 ? secretValue({ environment: true, files: shell.loaded }) : OPAQUE;

export function load(shell: Shell, { secret, doubt, copies }: Value): void {
  shell.loaded = [...shell.loaded, ...((secret ?? (copies?.length ? undefined : doubt?.()))?.files ?? [])];
}

/** Takes `NAME=value`, or the text of a secret file that expands to such words. False for any other word. */
export function assignWord(shell: Shell, word: Value): boolean {
  const name = /^([A-Za-z_]\w*)=/.exec(word.text)?.[1];
  if (name) shell.assign(name, { ...word, text: word.text.slice(name.length + 1) });
  else if (word.secret || word.doubt) load(shell, word);
  else return false;
  return true;
}

const printf: Program = ({ shell, args }) => {
  const options = new Options(args, '-v', true);
  const [format = NOTHING, ...values] = options.operands;
  const plain = format.text.replaceAll('\\n', '\n');
  const holes = plain.split(/%[-\d.]*[sdbq]/).length - 1;
  let next = 0;
  const turns = Array.from({ length: holes ? Math.min(Math.ceil(values.length / holes) || 1, 2000) : 1 }, () =>
    plain.replace(/%[-\d.]*[sdbq]/g, () => values[next++]?.text ?? ''),
  );
  const output = { ...joined(options.operands), text: turns.join('') };
  const variable = options.value('-v');
  if (variable) shell.assign(variable, output);
  return variable ? NOTHING : output;
};

const declare: Program = ({ shell, name, args }) => {
  const options = new Options(args);
  if (options.has('-f -F')) return OPAQUE;
  if (options.operands.length === 0) return name === 'local' || name === 'readonly' ? OPAQUE : environmentOf(shell);
  if (options.has('-p'))
    return transformed(joined(texts(options.operands).map((variable) => shell.variable(variable))));
  for (const word of options.operands) assignWord(shell, word);
  return NOTHING;
};

const set: Program = ({ shell, args }) => {
  if (args.length === 0) return environmentOf(shell);
  const words = texts(args);
  const toggle = words.findLast((word, at) => /^[-+][a-z]*x/.test(word) || words[at + 1] === 'xtrace');
  if (toggle) shell.tracing = toggle[0] === '-';
  if (words[0] === '--') shell.setArguments(args.slice(1));
  return NOTHING;
};

function evaluated(shell: Shell, code: Value, input: Value): Value {
  load(shell, code);
  if (shell.tracing && code.secret) shell.judge.show(code);
  return code.text.replaceAll(UNKNOWN, '').trim() ? shell.runSource(code.text, input) : NOTHING;
}

const read: Program = ({ shell, args, input }) => {
  const options = new Options(args, '-d -p -n -t -u');
  const names = texts(options.operands);
  // A loop is followed for one line: the one that matters most.
  const lines = input.text.split('\n');
  const chosen =
    lines.find((line) => shell.judge.world.isProtected(shell.path(line))) ??
    lines.find((line) => isTemplateName(baseName(line))) ??
    (isKnown(input) ? lines[0] : undefined);
  const line = chosen === undefined ? transformed(input) : { text: chosen };
  // In `IFS== read name value`, the first field is a name.
  const splitsAtEquals = shell.variable('IFS').text === '=' && names.length > 1;
  for (const [at, name] of (names.length > 0 ? names : ['REPLY']).entries())
    shell.assign(name, splitsAtEquals && at === 0 ? doubtful(line) : line);
  return NOTHING;
};

const test: Program = ({ shell, args }) => {
  const words = texts(args).filter((word) => word !== ']');
  const negated = words[0] === '!';
  const [operator = '', path = UNKNOWN, ...more] = words.slice(negated ? 1 : 0);
  const isKnownTest = /^-[efsr]$/.test(operator) && more.length === 0 && !path.includes(UNKNOWN);
  return isKnownTest ? { ...NOTHING, succeeds: shell.judge.exists(shell.path(path)) !== negated } : NOTHING;
};

const envsubst: Program = ({ shell, args, input }) => {
  const template = shell.judge.textsOf(input).join('\n');
  const namesIn = (text: string): string[] => Array.from(text.matchAll(/\$\{?(\w+)/g), ([, name = '']) => name);
  const listed = args[0] && namesIn(args[0].text);
  const names = namesIn(template).filter((name) => !listed || listed.includes(name));
  return transformed(joined([input, ...unique(names).map((name) => shell.variable(name))]));
};

const pathPart =
  (part: (path: string, suffix?: string) => string): Program =>
  ({ args }) => {
    const [path = OPAQUE, suffix] = new Options(args).operands;
    return isKnown(path) ? { text: part(path.text.replace(/(?<=.)\/$/, ''), suffix?.text) } : doubtful(path);
  };

export const builtins: Record<string, Program> = {
  ...named('echo print', ({ args }) => {
    const words = args.slice(args.findIndex(({ text }) => !/^-[neEr]+$/.test(text)) >>> 0);
    const output = { ...joined([joined(words, ' '), { text: '\n' }]), succeeds: true };
    return /^-\w*e/.test(args[0]?.text ?? '') ? { ...output, text: output.text.replaceAll('\\n', '\n') } : output;
  }),
  printf,
  ...named('cd pushd', ({ shell, args }) => {
    const [target = { text: '~' }] = new Options(args).operands;
    const isNamed = isKnown(target) && target.text !== '-';
    const folder = isNamed ? shell.path(target.text) : shell.judge.world.projectRoot();
    // Where cd fails, what follows a semicolon runs in the old folder.
    const goesOn = shell.isFirstCommand && !/\bexit\b|\bset -\w*e/.test(shell.judge.command);
    if (goesOn && !shell.judge.exists(folder)) return { ...NOTHING, succeeds: false };
    shell.folder = folder;
    return NOTHING;
  }),
  popd: ({ shell }) => {
    shell.folder = shell.judge.folder;
    return NOTHING;
  },
  pwd: ({ shell }) => ({ text: `${shell.folder}\n` }),
  ...named('realpath readlink', ({ shell, args }) => ({
    text: texts(new Options(args).operands)
      .map((path) => shell.path(path))
      .join('\n'),
  })),
  dirname: pathPart((path) => (path.includes('/') ? path.slice(0, path.lastIndexOf('/')) || '/' : '.')),
  basename: pathPart((path, suffix) =>
    baseName(suffix && path.endsWith(suffix) ? path.slice(0, -suffix.length) : path),
  ),
  ...named('export declare typeset local readonly', declare),
  set,
  unset: ({ shell, args }) => {
    for (const name of texts(args)) shell.assign(name, NOTHING);
    return NOTHING;
  },
  shopt: ({ shell, args }) => {
    shell.dotGlob ||= texts(args).includes('dotglob');
    return NOTHING;
  },
  printenv: ({ shell, args }) => {
    const names = texts(new Options(args).operands);
    return names.length > 0
      ? joined(
          names.map((name) => shell.variable(name)),
          '\n',
        )
      : environmentOf(shell);
  },
  // BSD-style `e` adds each process's environment.
  ps: ({ shell, args }) =>
    /^([auxw]*e[auxw]*|-[a-z]*E[a-z]*)$/.test(args[0]?.text ?? '') ? environmentOf(shell) : OPAQUE,
  ...named('source .', ({ shell, args: [file = NOTHING], input }) => evaluated(shell, fileContent(shell, file), input)),
  eval: ({ shell, args, input }) => evaluated(shell, joined(args, ' '), input),
  ...named('read mapfile readarray', read),
  ...named('test [', test),
  envsubst,
};
