import { type Path, resolvePath } from '../platform/paths';

export const workingFolder = (): Path => resolvePath(process.cwd(), '.');
