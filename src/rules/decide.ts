// The rules' way in. A call is followed, without running it, to a list of effects, and each effect is judged.
import { isDotenvFile } from '../env-files/format';
import { relativeTo, resolvePath } from '../platform/paths';
import type { Dialect, ToolCall } from './call';
import { CommandFollower } from './effects/follow';
import { followSearch } from './effects/search';
import { secretsOf } from './effects/secrets';
import { Shell } from './effects/shell';
import { Trace } from './effects/trace';
import { joinValues, NOTHING, type Value } from './effects/value';
import { TooComplex, UNKNOWN } from './parse/syntax';
import { type Refusal, refusal, type Verdict } from './verdict';
import { explainDenial } from './verdicts/denied';
import { judge } from './verdicts/judge';
import type { Objection } from './verdicts/objection';
import type { World } from './world';

/** What the call would print. */
function follow(call: ToolCall, trace: Trace): Value {
  switch (call.kind) {
    case 'shell':
      return new Shell(trace, new CommandFollower()).runSource(call.command, NOTHING, call.dialect);
    case 'read':
    case 'search':
      trace.mention(trace.folder, call.paths);
      if (call.kind === 'search') return followSearch(trace, call);
      return joinValues(call.paths.map((path) => trace.read(trace.path(path))));
    case 'write':
      for (const { path, content, replaces } of call.edits)
        trace.add({ kind: 'write', path: trace.path(path), content: { text: content }, mode: 'replace', replaces });
      return NOTHING;
    case 'other':
      return NOTHING;
  }
}

/** The file that advice can name without leading to an error or to another refusal. */
function fileForAdvice(world: World, { rule, files = [], variables = [] }: Objection): string | undefined {
  const setsVariable = (path: string): boolean => secretsOf(world, path).some(({ name }) => name === variables[0]);
  if (rule === 'print-variable') return files[0] ?? world.secretFilesUnder(world.projectRoot()).find(setsVariable);
  if (rule === 'doubtful') return files.find((path) => world.kindOf(path) && !world.isProtected(path));
  // Advice to read a file needs one that is there, and not one that only git's history has.
  const mayBeNew = rule === 'stage-secret' || rule === 'denied-create' || rule === 'denied-write';
  return files.find((path) => !path.includes(UNKNOWN) && (mayBeNew || world.kindOf(path)));
}

function putIntoWords({ world, folder }: Trace, objection: Objection, dialect: Dialect): Refusal {
  const { rule, files = [], variables = [], program } = objection;
  const file = fileForAdvice(world, objection);
  const details = {
    ...objection,
    dialect,
    file: file && relativeTo(folder, file),
    isOtherFormat: file !== undefined && !isDotenvFile(file, world.text(file) ?? ''),
    inherited: variables.find((name) => world.env[name]),
  };
  const subjects = [...files.map((path) => relativeTo(folder, path)), ...variables];
  return { ...refusal(rule, subjects, details), files, variables, program };
}

function findRefusal(
  call: ToolCall,
  world: World,
  orElse?: (trace: Trace) => Objection | undefined,
): Refusal | undefined {
  const trace = new Trace(world, resolvePath(call.folder, '.'), call.kind === 'shell' ? call.command : '');
  const dialect = call.kind === 'shell' ? call.dialect : world.dialect;
  try {
    trace.add({ kind: 'show', value: follow(call, trace) });
  } catch (error) {
    // A RangeError is a stack that has overflowed.
    if (error instanceof TooComplex || error instanceof RangeError) return refusal('too-complex', []);
    throw error;
  }
  const objection = judge(trace, dialect) ?? orElse?.(trace);
  return objection && putIntoWords(trace, objection, dialect);
}

export const decide = (call: ToolCall, world: World): Verdict => findRefusal(call, world) ?? { allowed: true };

/** A way that works, for a call that the agent's own deny rules have stopped. Undefined if it names no protected file. */
export const adviceForDeniedCall = (call: ToolCall, world: World): Refusal | undefined =>
  findRefusal(call, world, explainDenial);
