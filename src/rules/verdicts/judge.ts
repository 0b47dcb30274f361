// Gives the verdict on each effect of a call.
import { unique } from '../../core/text';
import { fileSecrets } from '../../detect/file-secrets';
import { isInside, relativeTo } from '../../platform/paths';
import { activeEntries } from '../../sources/formats/dotenv';
import type { Dialect } from '../call';
import type { SereinRun, Trace, TracedEffect } from '../effects/trace';
import { texts, type Value } from '../effects/value';
import { UNKNOWN } from '../parse/syntax';
import type { World } from '../world';
import { judgeContent, judgeEscape, judgeShowing } from './exposure';
import { judgeOverwriting, judgeRemoval } from './loss';
import { judgeMasks } from './masks';
import { aboutFiles, type Objection } from './objection';
import { isOwnPath, judgeSwitchingOff } from './switching-off';

/** A tracked file may be staged again while it brings git no secret that git does not have. */
function bringsSecrets({ world, written }: Trace, path: string, isIndexed = false): boolean {
  const root = world.projectRoot();
  const textIn = (revision: string): string | undefined =>
    isInside(path, root) ? world.git(root, ['show', `${revision}:./${relativeTo(root, path)}`]) : undefined;
  const text = isIndexed ? textIn('') : world.text(path);
  if (text === undefined || (written.has(path) && !isIndexed)) return true;
  const committed = textIn('HEAD') ?? '';
  return fileSecrets(text, world.hints).some(({ value }) => !committed.includes(value));
}

/** A word for the shell inside `serein run`, with its variables left for that shell to expand. */
function respell({ text, unsetVariables: names = [] }: Value, dialect: Dialect): string {
  if (/^[\w=./-]+$/.test(text)) return text;
  const parts = text.split(UNKNOWN);
  if (parts.length !== names.length + 1) return 'ARGUMENT';
  const spelled = parts.flatMap((part, at) => {
    const [name, posix] = [names[at], dialect === 'posix'];
    const quoted = posix ? `"${part.replace(/["$`\\]/g, '\\$&')}"` : `'${part.replaceAll("'", "''")}'`;
    return [...(part || !text ? [quoted] : []), ...(name ? [posix ? `"$${name}"` : `$env:${name}`] : [])];
  });
  return dialect === 'posix' || spelled.length === 1 ? spelled.join('') : `(${spelled.join(' + ')})`;
}

function judgeSereinRun(world: World, { options, words, loads }: SereinRun, dialect: Dialect): Objection | undefined {
  if (world.isRestricted(texts(words))) return { rule: 'own-rules' };
  const unset = unique(words.flatMap(({ unsetVariables = [] }) => unsetVariables));
  const variables = unset.filter((name) => loads.some((path) => activeEntries(world.text(path) ?? '').has(name)));
  if (variables.length === 0) return undefined;
  const line = words.map((word) => respell(word, dialect)).join(' ');
  return { rule: 'unset-variable', variables, run: { options: texts(options), line } };
}

function judgeEffect(trace: Trace, effect: TracedEffect, dialect: Dialect): Objection | undefined {
  const { world } = trace;
  switch (effect.kind) {
    case 'show':
      return judgeShowing(world, effect.value);
    case 'send':
      return judgeEscape(world, 'send-secret', effect.value);
    case 'record':
      return judgeEscape(world, 'copy-out', effect.value);
    case 'stage':
      return aboutFiles('stage-secret', effect.paths, (path) => bringsSecrets(trace, path, effect.isIndexed));
    case 'write':
      return (
        judgeSwitchingOff(trace, effect) ??
        judgeMasks(trace, effect) ??
        (effect.isConditional ? undefined : judgeOverwriting(world, effect)) ??
        judgeContent(trace, effect)
      );
    case 'remove':
      return judgeSwitchingOff(trace, effect) ?? judgeRemoval(trace, effect);
    case 'touch':
      return aboutFiles('switch-off', effect.paths, (path) => isOwnPath(world, path));
    case 'switch-off':
      return { rule: 'switch-off', variables: [effect.command] };
    case 'serein-run':
      return judgeSereinRun(world, effect, dialect);
  }
}

/** The first objection to a call. With the hook layer off, only masks are guarded. */
export function judge(trace: Trace, dialect: Dialect): Objection | undefined {
  for (const effect of trace.effects) {
    const isWrite = effect.kind === 'write';
    const objection = trace.world.enforces ? judgeEffect(trace, effect, dialect) : isWrite && judgeMasks(trace, effect);
    if (objection) return { ...objection, program: effect.program };
  }
  return undefined;
}
