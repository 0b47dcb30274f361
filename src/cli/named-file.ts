// How commands read, and speak of, the files that the user names.
import { say, UserError } from '../core/message';
import { looksLikeValue } from '../detect/variable-names';
import { readText, statOf } from '../platform/files';
import { baseName, type Path } from '../platform/paths';
import type { ProjectContext } from './project-context';

/** Such as `.env.test`, `.dev.vars` and `secrets.yml`. */
const USUAL_NAME = /^\.(env|dev\.vars)[a-z.]*$|^[a-z._-]+\.(env|json|ya?ml|toml)$/;

/** How a message calls a file that does not exist. What was typed in its place can be a value. */
export const nameOfAbsentFile = (path: string): string =>
  USUAL_NAME.test(baseName(path)) && !looksLikeValue(baseName(path)) ? baseName(path) : 'That file';

/** Tells that a `.gitignore` was given a line for the file, if one was. */
export const ignoreFileNote = ({ relativePath }: ProjectContext, path: Path, ignoreFile: Path | undefined): string[] =>
  ignoreFile ? [`${relativePath(ignoreFile)} now names ${baseName(path)}, so that git leaves it out.`] : [];

/** Throws, with the cause, for anything but a regular file that can be read. */
export function readNamedFile(path: string): string {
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
