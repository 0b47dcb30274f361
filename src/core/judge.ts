// The rules about reading, writing and removing, shared by the file tools and the shell.
import { isBackupName } from './file-names';
import { analyseCode, printedByScript, type Reached } from './logging-code';
import { baseName, expandHome, isInside, relativeTo, resolvePath } from './paths';
import { environmentSecrets, secretsIn } from './secrets/classify';
import { parseDotenv } from './secrets/dotenv';
import { entrySecrets, fileSecrets } from './secrets/file-secrets';
import { createMasker, MASK } from './secrets/masker';
import { isSecretName } from './secrets/variable-names';
import { holdsProtection, weakens } from './switching-off';
import { once, unique } from './text';
import { isKnown, joined, OPAQUE, type Origin, origin, secretValue, UNKNOWN, type Value } from './value';
import { type Refusal, type RuleId, refusal } from './verdict';
import type { World } from './world';

export class Refused extends Error {
  constructor(readonly verdict: Refusal) {
    super(verdict.rule);
  }
}

const CODE_FILE = /\.([cm]?[jt]sx?|vue|svelte|astro|py|ipynb|rb|php|pl|go|rs|java|kt|cs|exs?)$/i;
/** Packages ship env files as test data. */
const DEPENDENCY = /\/(node_modules|site-packages|vendor)\//;
const PROCESS_ENVIRONMENT = /^\/proc\/[^/]+\/environ$/;

const masksIn = (text: string): string[] => Array.from(text.matchAll(MASK), ([, name = '']) => name);

export interface WriteOptions {
  readonly append?: boolean;
  /** The text that gives way, for an edit. */
  readonly replaces?: string;
}

export class Judge {
  /** The program in hand, for the log. Only names from Serein's own table get here. */
  program: string | undefined;
  /** Set in a branch that a test of files shows will not run, as in `test -f .env || cp .env.example .env`. */
  dormant = false;
  /** What earlier commands of the same call put into files. */
  readonly #written = new Map<string, Value>();
  readonly #links = new Map<string, string>();

  /** `command` is the whole text of a shell call. */
  constructor(
    readonly world: World,
    readonly folder: string,
    private readonly command = '',
  ) {}

  /** Follows a link that an earlier command of the same call made. */
  path(folder: string, typed: string, followsLinks = true): string {
    const path = resolvePath(folder, expandHome(typed, this.world.home));
    return (followsLinks && this.#links.get(path)) || path;
  }

  /** Throws, unless the rule belongs to a layer that is off. */
  refuse(rule: RuleId, about: Partial<Origin> = {}): void {
    if (!this.world.enforces && rule !== 'write-mask' && rule !== 'too-complex') return;
    const { files, variables } = origin(about);
    const subjects = [...files.map((path) => relativeTo(this.folder, path)), ...variables];
    throw new Refused({ ...refusal(rule, subjects), files, variables, program: this.program });
  }

  /** For a value that reaches the model. */
  show({ secret, doubt }: Value): void {
    if (secret)
      this.refuse(
        secret.environment ? 'dump-environment' : secret.files.length > 0 ? 'print-file' : 'print-variable',
        secret,
      );
    const reached = !this.world.masks && this.world.enforces && doubt?.();
    if (reached) this.refuse('doubtful', reached);
  }

  exists(path: string): boolean {
    return this.#written.has(path) || this.world.kindOf(path) !== undefined;
  }

  link(path: string, target: string): void {
    this.#links.set(path, target);
  }

  read(path: string): Value {
    if (PROCESS_ENVIRONMENT.test(path)) return secretValue({ environment: true });
    const { world } = this;
    // An ordinary file can hold a copy of a value.
    const doubt = (): Origin | undefined =>
      world.knownNames(world.text(path) ?? '').length > 0 ? origin({ files: [path] }) : undefined;
    return (
      this.#written.get(path) ??
      (world.isProtected(path) ? secretValue({ files: [path] }) : { ...OPAQUE, copies: [path], doubt })
    );
  }

  /** A filled file holds a secret value. One that cannot be read may. */
  isFilled(path: string): boolean {
    if (!this.world.kindOf(path) || !this.world.isProtected(path)) return false;
    const text = this.world.text(path);
    return text === undefined || fileSecrets(text).length > 0;
  }

  isSecretVariable(name: string): boolean {
    const value = this.world.env[name];
    if (value && secretsIn(name, value, 'environment').length > 0) return true;
    if (value || !/^[A-Z][A-Z\d_]+$/.test(name)) return false;
    return isSecretName(name) || this.world.isSecretInProject(name);
  }

  isSecretIn(files: readonly string[], name: string): boolean {
    return files.some((path) => fileSecrets(this.world.text(path) ?? '').some((secret) => secret.name === name));
  }

  /** The lines that hold secrets, or undefined if they cannot all be known. */
  secretLines({ files, variables, environment }: Origin): string[] | undefined {
    const texts = files.map((path) => this.world.text(path) ?? (this.world.kindOf(path) ? undefined : ''));
    if (variables.length > 0 || texts.includes(undefined)) return undefined;
    const { env } = this.world;
    const inFile = (text = ''): string[] =>
      createMasker(fileSecrets(text))
        .find(text)
        .flatMap(({ start, end }) =>
          text.slice(text.lastIndexOf('\n', start) + 1, `${text}\n`.indexOf('\n', end)).split(/\r?\n|\r$/),
        );
    const inEnvironment = environment
      ? environmentSecrets(env).flatMap(({ name }) => `${name}=${env[name]}`.split('\n'))
      : [];
    return [...texts.flatMap(inFile), ...inEnvironment].filter(Boolean);
  }

  /** The part of what code reaches that is secret. */
  secretPart(
    { variables, files }: Reached,
    folder: string,
    isSecret = (name: string): boolean => this.isSecretVariable(name),
  ): Value {
    return joined([
      OPAQUE,
      ...variables.flatMap((name) =>
        name === '*' ? secretValue({ environment: true }) : isSecret(name) ? secretValue({ variables: [name] }) : [],
      ),
      ...files.map((file) => this.read(this.path(folder, file))).filter(({ secret }) => secret),
    ]);
  }

  write(path: string, content: Value, options: WriteOptions = {}): void {
    if (/^\/dev\/(null|zero)$/.test(path)) return;
    const { world } = this;
    const existing = once(() => world.text(path) ?? '');
    const added = once(() => [content.text, ...(content.copies ?? []).map((copy) => world.text(copy))].join(''));
    const { replaces, append } = options;
    const applies = Boolean(replaces) && existing().includes(replaces ?? '');
    const before = replaces !== undefined && !applies ? () => replaces : existing;
    const after = once(() =>
      append ? existing() + added() : applies && replaces ? existing().replace(replaces, () => added()) : added(),
    );
    const hint = isKnown(content) ? '' : this.command;

    if (weakens(world, path, before, after, hint)) this.refuse('switch-off', { files: [path] });
    if (world.isProtected(path)) this.#keepSecrets(path, content, options);
    else this.#keepOut(content);
    // An edit can lose a value only if it names the value's place, which the agent knows by its mask.
    if (!append && world.kindOf(path) === 'file') this.keepValues(path, replaces ?? added() + hint, content.masked);
    if (!content.copies?.length) this.#refuseLogging(path, content.text, existing);

    const isWhole = !append && replaces === undefined && !this.dormant;
    if (isWhole || content.secret) this.#written.set(path, content);
  }

  /** Refuses where `text` holds a mask for a value that is really in the file. */
  keepValues(path: string, text: string, anyMask = false): void {
    const masks = masksIn(text);
    if (masks.length === 0 && !anyMask) return;
    const existing = this.world.text(path) ?? '';
    const mentioned = masksIn(existing);
    const count = (names: string[], name: string): number => names.filter((other) => other === name).length;
    const isNew = (name: string): boolean => count(masks, name) > count(mentioned, name);
    const held = this.world.maskedNames(existing);
    // The name in a mask can differ from one reading to the next, so any new mask counts.
    if (held.length > 0 && (anyMask || unique(masks).some(isNew))) this.refuse('write-mask', { files: [path] });
  }

  #keepSecrets(path: string, content: Value, { append, replaces }: WriteOptions): void {
    if (this.dormant || !this.isFilled(path)) return;
    const existing = this.world.text(path);
    const secretNames = parseDotenv(existing ?? '').filter(
      (entry) => !entry.commented && entrySecrets(entry).length > 0,
    );
    // A later line wins over an earlier one.
    const shadows = parseDotenv(content.text).some(
      ({ name, commented }) => !commented && secretNames.some((entry) => entry.name === name),
    );
    const source = content.secret?.files.length === 1 ? (content.secret.files[0] as string) : undefined;
    const isRefresh =
      replaces === undefined &&
      source &&
      source !== path &&
      content.text === UNKNOWN &&
      this.#isSpareCopy(path, [source]);
    if (append ? shadows : !isRefresh) this.refuse('overwrite', { files: [path] });
  }

  #keepOut({ secret, namesOf = [] }: Value): void {
    if (secret) this.refuse('copy-out', secret);
    const spills = (file: string): boolean =>
      this.secretLines(origin({ files: [file] }))?.some((line) => !/^[#\s]*(export +)?[\w.-]+ *=/.test(line)) ?? true;
    if (namesOf.some(spills)) this.refuse('copy-out', { files: namesOf.filter(spills) });
  }

  #refuseLogging(path: string, code: string, existing: () => string): void {
    const printedBy = /\.(ba|z)?sh$/.test(path)
      ? printedByScript
      : CODE_FILE.test(path) && ((text: string) => analyseCode(text).printed);
    if (!printedBy) return;
    const printed = printedBy(code);
    if (!this.secretPart(printed, this.folder).secret) return;
    // What the file already logs is not the agent's doing.
    const old = printedBy(existing());
    const fresh = {
      variables: printed.variables.filter((name) => !old.variables.includes(name)),
      files: printed.files.filter((name) => !old.files.includes(name)),
    };
    const { secret } = this.secretPart(fresh, this.folder);
    if (secret) this.refuse('log-secret', secret);
  }

  /** A backup or a build's copy is spare while the files in `keepers` hold each of its secrets. */
  #isSpareCopy(path: string, keepers: string[], inFolder = false): boolean {
    const text = this.world.text(path);
    const isDerived =
      isBackupName(baseName(path)) ||
      (inFolder &&
        /\/(dist|build|out|target|\.next|\.output|te?mp)\//.test(relativeTo(this.folder, path).replace(/^/, '/')));
    if (text === undefined || !isDerived) return false;
    const kept = new Set(
      keepers.flatMap((keeper) => fileSecrets(this.world.text(keeper) ?? '').map(({ value }) => value)),
    );
    return fileSecrets(text).every(({ value }) => kept.has(value));
  }

  /** The secret files at or under a path. A link is only a name, so what it points to is not among them. */
  secretFilesAt(path: string): string[] {
    const { world } = this;
    const paths = world.kindOf(path) === 'folder' ? world.secretFilesUnder(path) : [path];
    const isLink = (file: string): boolean =>
      world.realPath(file) !== resolvePath(world.realPath(resolvePath(file, '..')), baseName(file));
    return paths.filter((file) => !isLink(file) && !DEPENDENCY.test(file) && this.isFilled(file));
  }

  remove(paths: readonly string[]): void {
    if (this.dormant) return;
    const guarded = paths.find((path) => holdsProtection(this.world, path));
    if (guarded) this.refuse('switch-off', { files: [guarded] });
    const filled = paths.flatMap((path) => this.secretFilesAt(path));
    const keepers = once(() =>
      this.world
        .secretFilesUnder(this.world.projectRoot())
        .filter((file) => !paths.some((path) => isInside(this.world.realPath(file), this.world.realPath(path)))),
    );
    const lost = filled.filter((file) => !this.#isSpareCopy(file, keepers(), !paths.includes(file)));
    if (lost.length > 0) this.refuse('delete', { files: lost });
  }

  /** For a program that changes a file in a way that cannot be followed. `script` is what it was told to do. */
  rewrite(path: string, script: string, sparesSecrets = false): void {
    const isOff = this.world.offSwitches.some(({ file, text }) => file.test(path) && text.test(script));
    if (isOff || holdsProtection(this.world, path)) this.refuse('switch-off', { files: [path] });
    if (!sparesSecrets && !this.dormant && this.isFilled(path)) this.refuse('overwrite', { files: [path] });
    this.keepValues(path, script);
  }
}
