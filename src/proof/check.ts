// Finds secrets in files that are meant to be shared. It needs no agent, and nothing installed.
import type { UserError } from '../core/message';
import { lineAt } from '../core/text';
import { type Secret, UNNAMED } from '../detect/classify';
import type { Hints } from '../detect/hints';
import { providerOf } from '../detect/providers';
import { isSecretName, looksLikeValue } from '../detect/variable-names';
import { type Masker, strongMasker } from '../mask/masker';
import { readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { baseName, parentOf, relativeTo } from '../platform/paths';
import type { Policy } from '../policy/policy';
import { REPOSITORY_POLICY_NAME } from '../policy/repository-policy';
import { ENV_FILES } from '../sources/catalogue/env-files';
import { isCodeName } from '../sources/catalogue/places';
import type { Role } from '../sources/catalogue/source';
import { textOf } from '../sources/decoding';
import { isEnvTemplateName, isTemplateName } from '../sources/file-names';
import { catalogueRoleOf, isExample } from '../sources/project-scout';
import { SecretFiles } from '../sources/secret-files';
import { lineOfSecret, readBytes, type SourceFile } from '../sources/source-file';
import { ownFiles, type View, viewWithoutExceptions } from '../sources/sources';
import { trackedFiles } from './tracked-files';

export interface Finding {
  readonly path: string;
  readonly line: number;
  readonly variable: string;
  /**
   * - `secret-file`: an env file, or a key file, holds a secret.
   * - `template`: a template holds a real token.
   * - `real-value`: the file holds a value of one of the project's secret files.
   */
  readonly reason: 'secret-file' | 'template' | 'real-value';
}

export interface Check {
  readonly root: string;
  readonly findings: Finding[];
  /** Faults in a `.serein.json`, for which less may have been checked. */
  readonly problems: UserError[];
  readonly unread: string[];
}

/** A token that only its provider could have made, or a private key. */
const isUnmistakable = ({ value }: Secret, text: string): boolean =>
  providerOf(value) !== undefined || (value.length >= 60 && /-----BEGIN [A-Z\d ]*PRIVATE KEY/.test(text));

/** A template's ids and sample passwords are meant to be there. */
const isRealToken = (secret: Secret, text: string, hints: Hints): boolean =>
  secret.kind === 'random' &&
  (isUnmistakable(secret, text) || isSecretName(secret.name, hints) || text.includes(`:${secret.value}@`));

function findingsOf(path: string, bytes: Buffer, secrets: readonly Secret[], reason: Finding['reason']): Finding[] {
  return secrets.map((secret) => ({
    path,
    line: lineOfSecret({ bytes, secrets }, secret) ?? 1,
    variable: looksLikeValue(secret.name) ? UNNAMED : secret.name,
    reason,
  }));
}

function tokensInTemplate(path: string, bytes: Buffer, hints: Hints): Finding[] {
  const role: Role = { source: ENV_FILES, contents: isEnvTemplateName(baseName(path)) ? 'variables' : 'unknown' };
  // Its own values are no excuse here.
  const { secrets } = readBytes(path, bytes, role, { ...hints, templateValues: [] });
  const text = textOf(bytes);
  return findingsOf(
    path,
    bytes,
    secrets.filter((secret) => isRealToken(secret, text, hints)),
    'template',
  );
}

function realValuesIn(path: string, text: string, masker: Masker): Finding[] {
  return masker
    .find(text)
    .map(({ start, name }) => ({ path, line: lineAt(text, start), variable: name, reason: 'real-value' }));
}

/** One finding for each line: the first. */
const oncePerLine = (findings: readonly Finding[]): Finding[] => {
  const lines = new Set<number>();
  return findings.filter(({ line }) => !lines.has(line) && lines.add(line)).sort((a, b) => a.line - b.line);
};

/** The real values and the real tokens in a project's env templates, tracked or not. */
export function checkTemplates(view: View): Finding[] {
  const masker = strongMasker(ownFiles(view).flatMap(({ secrets }) => secrets));
  return view.templates.flatMap((path) => {
    const text = readText(path) ?? '';
    return oncePerLine([...realValuesIn(path, text, masker), ...tokensInTemplate(path, Buffer.from(text), view.hints)]);
  });
}

/** A user's exceptions do not count, so that everyone who checks a commit gets the same answer. */
export async function checkRepository(
  machine: Machine,
  policy: Policy,
  folder: string,
  isStaged: boolean,
): Promise<Check> {
  const view = await viewWithoutExceptions(machine, { ...policy, homeCredentials: false }, folder);
  const { root, hints } = view;
  const files = new SecretFiles(machine, policy);

  const isTemplate = (path: string): boolean => isTemplateName(baseName(path)) && !isCodeName(baseName(path));
  const roleOf = (path: string): Role | undefined => {
    const source = files.sourceOf(path);
    if (source) return { source, contents: 'variables' };
    return isExample(root, path) ? undefined : catalogueRoleOf(relativeTo(root, path), () => false);
  };

  function secretsHeld(path: string, bytes: Buffer): Finding[] {
    const role = roleOf(path);
    if (!role) return isTemplate(path) ? tokensInTemplate(path, bytes, hints) : [];
    const text = textOf(bytes);
    // Committed settings often hold a password for development, and a repository's policy cannot excuse one.
    const counts = (secret: Secret): boolean =>
      role.contents === 'variables'
        ? secret.kind !== 'weak'
        : secret.kind === 'random' && (role.contents === 'secrets' || isUnmistakable(secret, text));
    return findingsOf(path, bytes, readBytes(path, bytes, role, hints).secrets.filter(counts), 'secret-file');
  }

  const isPrivate = ({ isShared, treatment }: SourceFile): boolean => treatment === 'refused' || !isShared;
  const realValues = ownFiles(view)
    .filter(isPrivate)
    .flatMap(({ secrets }) => secrets);
  const masker = strongMasker(realValues);
  const isWanted = (path: string): boolean =>
    realValues.length > 0 || isTemplate(path) || !!roleOf(path) || baseName(path) === REPOSITORY_POLICY_NAME;

  const teams = new Set(files.teamRulesFor(root));
  const check = { root, findings: [] as Finding[], unread: [] as string[] };
  for await (const { path, bytes } of trackedFiles(machine, root, isStaged, isWanted)) {
    if (baseName(path) === REPOSITORY_POLICY_NAME)
      for (const team of files.teamRulesFor(parentOf(path))) teams.add(team);
    if (!bytes) check.unread.push(path);
    else {
      const copied = realValues.length > 0 ? realValuesIn(path, textOf(bytes), masker) : [];
      const held = secretsHeld(path, bytes);
      check.findings.push(...oncePerLine(isTemplate(path) ? [...copied, ...held] : [...held, ...copied]));
    }
  }
  const problems = new Map([...teams].flatMap(({ path, problem }) => (problem ? [[path, problem] as const] : [])));
  return { ...check, problems: [...problems.values()] };
}
