import { say, UserError } from '../core/message';
import { looksLikeValue } from '../detect/variable-names';
import { readText, statOf } from '../platform/files';
import { baseName } from '../platform/paths';

const USUAL_NAME = /^\.(env|dev\.vars)[a-z.]*$|^[a-z._-]+\.(env|json|ya?ml|toml)$/;

/** How a message calls a file that does not exist. What was typed in its place can be a value. */
export const nameOfAbsentFile = (path: string): string =>
  USUAL_NAME.test(baseName(path)) && !looksLikeValue(baseName(path)) ? baseName(path) : 'That file';

/** The text of a file that the user named. */
export function requireRegularFile(path: string): string {
  const text = readText(path);
  if (text !== undefined) return text;
  const stats = statOf(path);
  if (!stats) throw new UserError(say('{0} does not exist.', nameOfAbsentFile(path)));
  throw new UserError(
    stats.isFile()
      ? say('{0} could not be read.', path)
      : say('{0} is not a regular file, so Serein does not open it.', path),
  );
}
