// Gives the verdict on each effect of a call.
import type { Dialect } from '../call';
import type { Trace, TracedEffect } from '../effects/trace';
import { judgeContent, judgeEscape, judgeShowing } from './exposure';
import { judgeOverwriting, judgeRemoval } from './loss';
import { judgeMasks } from './masks';
import { type Objection, objectToFiles } from './objection';
import { judgeSereinRun } from './serein-run';
import { judgeStaging } from './staging';
import { isOwnPath, judgeSwitchingOff } from './switching-off';

function judgeEffect(trace: Trace, effect: TracedEffect, dialect: Dialect): Objection | undefined {
  const { world } = trace;
  // With the hook layer off, only masks are guarded.
  if (!world.enforces) return effect.kind === 'write' ? judgeMasks(trace, effect) : undefined;
  switch (effect.kind) {
    case 'show':
      return judgeShowing(world, effect.value);
    case 'send':
      return judgeEscape(world, 'send-secret', effect.value);
    case 'record':
      return judgeEscape(world, 'copy-out', effect.value);
    case 'stage':
      return judgeStaging(trace, effect);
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
      return objectToFiles('switch-off', effect.paths, (path) => isOwnPath(world, path));
    case 'switch-off':
      return { rule: 'switch-off', variables: [effect.command] };
    case 'serein-run':
      return judgeSereinRun(world, effect, dialect);
  }
}

/** The first objection to a call. */
export function judge(trace: Trace, dialect: Dialect): Objection | undefined {
  for (const effect of trace.effects) {
    const objection = judgeEffect(trace, effect, dialect);
    if (objection) return { ...objection, program: effect.program };
  }
  return undefined;
}
