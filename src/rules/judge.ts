import { remembered } from '../core/text';
import { environmentSecrets, secretsIn } from '../detect/classify';
import { fileSecrets } from '../detect/file-secrets';
import { isSecretName } from '../detect/variable-names';
import { createMasker } from '../mask/masker';
import { expandHome, relativeTo, resolvePath } from '../platform/paths';
import type { Reached } from './logging-code';
import { joined, OPAQUE, type Origin, origin, secretValue, type Value } from './value';
import { type Refusal, type RuleId, refusal } from './verdict';
import type { World } from './world';

export class Refused extends Error {
  constructor(readonly verdict: Refusal) {
    super(verdict.rule);
  }
}

const PROCESS_ENVIRONMENT = /^\/proc\/[^/]+\/environ$/;

export class Judge {
  /** The program in hand, for the log. Only names from Serein's own table get here. */
  program: string | undefined;
  /** Set in a branch that a test of files shows will not run, as in `test -f .env || cp .env.example .env`. */
  dormant = false;
  /** What earlier commands of the same call put into files. */
  readonly written = new Map<string, Value>();
  readonly #links = new Map<string, string>();

  /** `command` is the whole text of a shell call. */
  constructor(
    readonly world: World,
    readonly folder: string,
    readonly command = '',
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
    if (secret?.environment) this.refuse('dump-environment', secret);
    else if (secret) this.refuse(secret.files.length > 0 ? 'print-file' : 'print-variable', secret);
    const reached = !this.world.masks && this.world.enforces && doubt?.();
    if (reached) this.refuse('doubtful', reached);
  }

  exists(path: string): boolean {
    return this.written.has(path) || this.world.kindOf(path) !== undefined;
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
      this.written.get(path) ??
      (world.isProtected(path) && !world.isException?.(path)
        ? { ...secretValue({ files: [path] }), keeps: [path] }
        : { ...OPAQUE, copies: [path], doubt })
    );
  }

  /** A value's text, then that of each ordinary file that it carries. */
  textsOf({ text, copies = [] }: Value): string[] {
    return [text, ...copies.map((path) => this.world.text(path) ?? '')];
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
  readonly secretLines = remembered(({ files, variables, environment }: Origin): readonly string[] | undefined => {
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
  });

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
}
