// The rules about secrets that would be shown, sent, copied out or logged.
import { once } from '../../core/text';
import type { Accesses } from '../effects/code/accesses';
import { analyseCode, printedByShellScript } from '../effects/code/printing';
import { holdsSecrets, isSecretVariable } from '../effects/secrets';
import type { Trace, Write } from '../effects/trace';
import type { Origin, Value } from '../effects/value';
import type { World } from '../world';
import { type Objection, objectToFiles } from './objection';

const CODE_FILE = /\.([cm]?[jt]sx?|vue|svelte|astro|py|ipynb|rb|php|pl|go|rs|java|kt|cs|exs?)$/i;
const SHELL_SCRIPT = /\.(ba|z)?sh$/;

const isOnlyFiles = ({ environment, variables }: Origin): boolean => !environment && variables.length === 0;

/** What is left once the files that the user lets agents read are taken out. This is all that an exception does. */
function withoutExceptions(world: World, secret: Origin | undefined): Origin | undefined {
  if (!secret?.files.length) return secret;
  const files = secret.files.filter((path) => !world.isException(path));
  return files.length === 0 && isOnlyFiles(secret) ? undefined : { ...secret, files };
}

export function judgeShowing(world: World, value: Value): Objection | undefined {
  const secret = withoutExceptions(world, value.secret);
  if (secret && !value.isUncertain) {
    if (secret.environment) return { rule: 'dump-environment', ...secret };
    return { rule: secret.files.length > 0 ? 'print-file' : 'print-variable', ...secret };
  }
  if (world.masks) return undefined;
  const doubt = secret ?? withoutExceptions(world, value.doubt?.());
  return doubt && { rule: 'doubtful', ...doubt };
}

/** For a place where nothing masks. A protected file that holds no secret may go there. */
export function judgeEscape(world: World, rule: 'send-secret' | 'copy-out', value: Value): Objection | undefined {
  const { secret } = value;
  if (!secret) return objectToFiles(rule, value.found?.()?.files ?? [], world.isProtected);
  const holdsNone = (path: string): boolean => world.kindOf(path) === 'file' && !holdsSecrets(world, path);
  return isOnlyFiles(secret) && secret.files.every(holdsNone) ? undefined : { rule, ...secret };
}

function judgeLogging(trace: Trace, { path, content, mode }: Write): Objection | undefined {
  const { world } = trace;
  const isNewText = mode !== 'script' && !content.copies?.length;
  if (!isNewText || !(SHELL_SCRIPT.test(path) || CODE_FILE.test(path))) return undefined;
  const printedBy = (code: string): Accesses =>
    SHELL_SCRIPT.test(path) ? printedByShellScript(code) : analyseCode(code).printed;
  const printed = printedBy(content.text);
  // What the file already logs is not the agent's doing.
  const old = once(() => printedBy(world.text(path) ?? ''));
  const names = printed.variables.filter((name) => !old().variables.includes(name));
  const variables = names.filter((name) => isSecretVariable(world, name));
  const paths = printed.files.filter((name) => !old().files.includes(name)).map((name) => trace.path(name));
  const files = paths.filter((file) => world.isProtected(file) && !world.isException(file));
  const logsSecret = names.includes('*') || variables.length > 0 || files.length > 0;
  return logsSecret ? { rule: 'log-secret', files, variables } : undefined;
}

/** What is written: a secret into a file that is not protected, or code that would log one. */
export function judgeContent(trace: Trace, effect: Write): Objection | undefined {
  if (trace.world.isProtected(effect.path)) return undefined;
  return judgeEscape(trace.world, 'copy-out', effect.content) ?? judgeLogging(trace, effect);
}
