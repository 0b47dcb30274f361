// Gathers the real values that an output in some folder could hold. They are read afresh each time, and never stored.
import { ancestorsOf, expandHome, isInside, parentOf, resolvePath } from '../core/paths';
import type { Policy } from '../core/policy';
import { environmentSecrets, type Secret } from '../core/secrets/classify';
import { createMasker, type Masker } from '../core/secrets/masker';
import { unique } from '../core/text';
import { statOf } from './files';
import type { Machine } from './machine';
import { indexedFiles } from './path-index';
import { SecretFiles, secretsOfFile } from './secret-files';
import { projectRoot } from './walk';

/** Folders walked for each call, to find files that are newer than the index. */
const FOLDER_CAP = 150;
const NAMED_PATHS_CAP = 60;

/** The words of a call that could be paths. */
function namedPaths(call: string, folder: string, home: string): string[] {
  const text = call.slice(0, 20_000).replace(/\$\{?HOME\}?/g, '~');
  const quoted = [...text.matchAll(/"([^"\n]+)"|'([^'\n]+)'|^(.+)$/gm)].map(
    (match) => match[1] ?? match[2] ?? match[3] ?? '',
  );
  const lines = [...text.matchAll(/["']([^"'\n]+)["']/g)].map(([, inside = '']) => inside);
  const words = text.split(/(?<!\\)[\s'"`=;&|<>(),]+/).map((word) => word.replaceAll('\\ ', ' '));
  const paths = unique([...words, ...lines, ...quoted]).filter((word) => word && word.length < 500 && word[0] !== '-');
  return paths.slice(0, 400).map((word) => resolvePath(folder, expandHome(word.replace(/[^/]*[*?].*/, ''), home)));
}

export class Sources {
  readonly files: SecretFiles;

  constructor(
    private readonly machine: Machine,
    policy: Policy,
  ) {
    this.files = new SecretFiles(machine, policy);
  }

  /** The secret files that matter to a call. `call` is its text: a command, or its arguments one to a line. */
  paths(folder: string, call = ''): string[] {
    const { files, machine } = this;
    const root = projectRoot(folder, machine.home);
    const near = [...files.above(folder), ...files.under(folder, FOLDER_CAP)];
    const indexed = indexedFiles(machine, files, root).filter((path) => files.isProtected(path));
    const named = unique(namedPaths(call, folder, machine.home)).filter(
      (path) => statOf(path) && parentOf(path) !== path,
    );
    const besideNamed = named.slice(0, NAMED_PATHS_CAP).flatMap((path) => this.#around(path, root));
    return unique([...near, ...indexed, ...besideNamed]);
  }

  /** A script in another project loads that project's files, which may be above it. */
  #around(path: string, root: string): string[] {
    const isFolder = statOf(path)?.isDirectory();
    const above = isInside(path, root)
      ? ancestorsOf(path).filter((folder) => isInside(folder, root))
      : ancestorsOf(path);
    const below = isFolder && path !== root ? this.files.under(path, FOLDER_CAP) : [];
    return [...below, ...above.slice(isFolder ? 0 : 1).flatMap((folder) => this.files.under(folder, 1))];
  }

  secrets(paths: readonly string[]): Secret[] {
    return [...paths.flatMap(secretsOfFile), ...environmentSecrets(this.machine.env)];
  }

  masker(secrets: readonly Secret[]): Masker {
    return createMasker(secrets, this.files.isProtectedName);
  }

  maskerFor(folder: string, call = ''): Masker {
    return this.masker(this.secrets(this.paths(folder, call)));
  }
}
