import { attempt } from '../platform/files';
import { type Path, resolvePath } from '../platform/paths';

/** A folder that was deleted has no name any more, but the shell remembers it. */
export const workingFolder = (): Path => resolvePath(attempt(() => process.cwd()) ?? process.env.PWD ?? '/', '.');
