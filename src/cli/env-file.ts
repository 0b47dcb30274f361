import { say, UserError } from '../core/message';
import { readText, statOf } from '../platform/files';

/** What `serein run` loads unasked, in order. Production keys live under other names. */
export const DEFAULT_FILES = ['.env', '.env.local'];

/** The text of an env file that the user named. */
export function requiredText(path: string): string {
  const text = readText(path);
  if (text !== undefined) return text;
  const stats = statOf(path);
  if (!stats) throw new UserError(say('{0} does not exist.', path));
  throw new UserError(
    stats.isFile()
      ? say('{0} could not be read.', path)
      : say('{0} is not a regular file, so Serein does not open it.', path),
  );
}
