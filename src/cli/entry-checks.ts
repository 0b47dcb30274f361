// The checks that `set` and `unset` share.
import { say, UserError } from '../core/message';
import { looksLikeValue } from '../detect/variable-names';
import { type EditableFile, openForEditing } from '../env-files/setting';
import { statOf } from '../platform/files';
import { baseName, type Path } from '../platform/paths';
import { isTemplateName } from '../sources/file-names';
import { nameOfAbsentFile } from './named-file';
import type { ProjectContext } from './project-context';
import { UsageError } from './usage-error';

/** What env file loaders take as a name: `PORT`, `spring.profile`, `my-key`. */
const VALID_NAME = /^[A-Za-z_][\w.-]*$/;
/** Short capital words joined by underscores, such as `S3_BUCKET_2`. No token looks like that. */
const CONVENTIONAL_NAME = /^[A-Z][A-Z\d]{0,15}(_[A-Z\d]{1,15})+$/;

/** Messages quote the name, so a value that was typed in its place must not pass for one. */
export function requireName(context: ProjectContext, name: string, usage: string): void {
  const isValue = (!CONVENTIONAL_NAME.test(name) && looksLikeValue(name)) || context.holdsKnownSecret(name);
  if (!VALID_NAME.test(name) || isValue) throw new UsageError(usage);
}

/** Throws for anything but a protected file, an exception, or an env template. */
export function openEnvFile({ files, relativePath }: ProjectContext, path: Path): EditableFile {
  const isTemplate = isTemplateName(baseName(path)) && /env|vars/i.test(baseName(path));
  if (files.isProtected(path) || files.isException(path) || isTemplate) return openForEditing(path);
  const name = statOf(path) ? relativePath(path) : nameOfAbsentFile(path);
  throw new UserError(say('{0} is not an env file. Edit it as usual.', name));
}
