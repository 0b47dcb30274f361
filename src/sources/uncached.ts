// Gathers the real values that an output in some folder could hold. They are read afresh each time, and never stored.

import { unique } from '../core/text';
import { environmentSecrets, type Secret } from '../detect/classify';
import { discoverSecrets } from '../detect/discover';
import { createMasker, type Masker } from '../mask/masker';
import { isFolder, statOf } from '../platform/files';
import { gitOutput } from '../platform/lookups';
import type { Machine } from '../platform/machine';
import { ancestorsOf, baseName, expandHome, isInside, parentOf, resolvePath } from '../platform/paths';
import type { Policy } from '../policy/policy';
import { isTemplateName } from './file-names';
import { indexedFiles } from './path-index';
import { SecretFiles, secretsOfFile } from './secret-files';
import { projectRoot, visit } from './walk';

/** Folders walked for each call, to find files that are newer than the index. */
const FOLDER_CAP = 100;
const NAMED_PATHS_CAP = 60;
const LONGEST_CALL = 20_000;
const LOADED_FILE = /--env-file(?:-if-exists)?[= ]['"]?([^\s'";&|]+)/g;
/** Commands that show old files without the diff headers by which the masker tells an env file's lines. */
const SCRAMBLES_HISTORY =
  /\bgit\b[^|;&\n]{0,200}\b(cat-file|archive|rev-list|(show|diff|format-patch|log\b[^|;&\n]{0,200} (-p|--patch))\b[^|;&\n]{0,200}(--word-diff|--color-words|\|(?!\|| *(head|cat|less|wc)\b[^|]{0,200}$)))/m;
const HISTORY_MILLISECONDS = 1000;

/** The words of a call that could be paths. */
function namedPaths(call: string, folder: string, home: string): string[] {
  const text = call.replace(/\$\{?HOME\}?/g, '~');
  const quoted = text.split(/["'\n]/);
  const words = text.split(/(?<!\\)[\s'"`=;&|<>(),]+/).map((word) => word.replaceAll('\\ ', ' '));
  const paths = unique([...words, ...quoted, ...text.split('\n')]).filter(
    (word) => word && word.length < 500 && word[0] !== '-',
  );
  return paths.slice(0, 400).map((word) => resolvePath(folder, expandHome(word.replace(/[^/]*[*?].*/, ''), home)));
}

export class UncachedSources {
  readonly files: SecretFiles;

  constructor(
    protected readonly machine: Machine,
    policy: Policy,
  ) {
    this.files = new SecretFiles(machine, policy);
  }

  #paths(folder: string, call: string): string[] {
    const { files, machine } = this;
    const root = projectRoot(folder, machine.home);
    const near = [...files.above(folder), ...files.under(folder, FOLDER_CAP)];
    const indexed = indexedFiles(machine, files, root).filter(
      (path) => files.isProtectedName(path) || files.isProtected(path),
    );
    const named = unique(namedPaths(call, folder, machine.home)).filter(
      (path) => statOf(path) && parentOf(path) !== path,
    );
    // What a call loads as an env file is one, whatever it is called.
    const loaded = Array.from(call.matchAll(LOADED_FILE), ([, file = '']) => resolvePath(folder, file));
    return unique([
      ...near,
      ...indexed,
      ...this.#around(named.slice(0, NAMED_PATHS_CAP), root),
      ...loaded.filter((path) => !isTemplateName(baseName(path)) && !files.isException(path)),
    ]);
  }

  /** A script in another project loads that project's files, which may be above it. */
  #around(paths: string[], root: string): string[] {
    const above = paths.flatMap((path) =>
      ancestorsOf(parentOf(path)).filter((folder) => isInside(folder, root) || !isInside(path, root)),
    );
    return [
      ...paths.filter((path) => path !== root && isFolder(path)).flatMap((path) => this.files.under(path, FOLDER_CAP)),
      ...unique(above).flatMap((folder) => this.files.among(visit(folder))),
    ];
  }

  #inHistory(folder: string): Secret[] {
    const log = [
      'log',
      '--all',
      '--patch',
      '--format=',
      '--no-ext-diff',
      '--no-textconv',
      '--no-color',
      '--no-renames',
    ];
    const paths = ['*.env', '.env*', '.dev.vars*'].map((glob) => `:(top,glob,icase)**/${glob}`);
    return discoverSecrets(
      gitOutput(this.machine, folder, [...log, '--', ...paths], HISTORY_MILLISECONDS),
      this.files.isProtectedName,
    );
  }

  /** `call` is the text of a tool call: a command, or its arguments one to a line. */
  secrets(folder: string, call = ''): Secret[] {
    const text = call.slice(0, LONGEST_CALL);
    return [
      ...this.#paths(folder, text).flatMap((path) => secretsOfFile(path)),
      ...environmentSecrets(this.machine.env),
      ...(SCRAMBLES_HISTORY.test(text) ? this.#inHistory(folder) : []),
    ];
  }

  masker(secrets: readonly Secret[]): Masker {
    return createMasker(secrets, this.files.isProtectedName);
  }

  maskerFor(folder: string, call = ''): Masker {
    return this.masker(this.secrets(folder, call));
  }
}
