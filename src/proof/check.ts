// Finds secrets in files that are meant to be shared. It needs no agent, and nothing installed.
import type { UserError } from '../core/message';
import { lineAt } from '../core/text';
import type { Hints } from '../detect/hints';
import { providerOf } from '../detect/providers';
import { type Secret, UNNAMED } from '../detect/secret';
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
import { projectRoot } from '../sources/walk';
import { listIndex, listStagedChanges, readFromDisk, readFromIndex } from './tracked-files';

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

const PRIVATE_KEY_HEADER = /-----BEGIN [A-Z\d ]*PRIVATE KEY/;
const SHORTEST_KEY_BODY = 60;

/** A token that only its provider could have made, or a private key. */
const isUnmistakable = ({ value }: Secret, text: string): boolean =>
  providerOf(value) !== undefined || (value.length >= SHORTEST_KEY_BODY && PRIVATE_KEY_HEADER.test(text));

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
  // Elsewhere a value is harmless because the template has it too. Here that is the very fault.
  const { secrets } = readBytes(path, bytes, role, { ...hints, templateValues: [] });
  const text = textOf(bytes);
  const tokens = secrets.filter((secret) => isRealToken(secret, text, hints));
  return findingsOf(path, bytes, tokens, 'template');
}

function realValuesIn(path: string, text: string, masker: Masker): Finding[] {
  return masker
    .find(text)
    .map(({ start, name }) => ({ path, line: lineAt(text, start), variable: name, reason: 'real-value' }));
}

function firstOfEachLine(findings: readonly Finding[]): Finding[] {
  const byLine = new Map<number, Finding>();
  for (const finding of findings) if (!byLine.has(finding.line)) byLine.set(finding.line, finding);
  return [...byLine.values()].sort((a, b) => a.line - b.line);
}

/** The real values and the real tokens in a project's env templates, tracked or not. */
export function checkTemplates(view: View): Finding[] {
  const masker = strongMasker(ownFiles(view).flatMap(({ secrets }) => secrets));
  return view.templates.flatMap((path) => {
    const text = readText(path) ?? '';
    return firstOfEachLine([
      ...realValuesIn(path, text, masker),
      ...tokensInTemplate(path, Buffer.from(text), view.hints),
    ]);
  });
}

const isTemplate = (path: string): boolean => isTemplateName(baseName(path)) && !isCodeName(baseName(path));

/** Undefined for a file that, by its name and place, is not meant to hold secrets. */
function roleOf(path: string, root: string, files: SecretFiles): Role | undefined {
  const source = files.sourceOf(path);
  if (source) return { source, contents: 'variables' };
  return isExample(root, path) ? undefined : catalogueRoleOf(relativeTo(root, path), () => false);
}

function secretsHeldBy(path: string, bytes: Buffer, role: Role | undefined, hints: Hints): Finding[] {
  if (!role) return isTemplate(path) ? tokensInTemplate(path, bytes, hints) : [];
  const text = textOf(bytes);
  // Committed settings often hold a password for development. Nothing could excuse one, so it is not reported.
  const isWorthReporting = (secret: Secret): boolean =>
    role.contents === 'variables'
      ? secret.kind !== 'weak'
      : secret.kind === 'random' && (role.contents === 'secrets' || isUnmistakable(secret, text));
  const secrets = readBytes(path, bytes, role, hints).secrets.filter(isWorthReporting);
  return findingsOf(path, bytes, secrets, 'secret-file');
}

function realValuesOf(view: View): Secret[] {
  const isPrivate = ({ isShared, treatment }: SourceFile): boolean => treatment === 'refused' || !isShared;
  return ownFiles(view)
    .filter(isPrivate)
    .flatMap(({ secrets }) => secrets);
}

/** The faults in each `.serein.json` that applies to the root, or is among the paths. */
function policyProblems(files: SecretFiles, root: string, paths: readonly string[]): UserError[] {
  const folders = [root, ...paths.filter((path) => baseName(path) === REPOSITORY_POLICY_NAME).map(parentOf)];
  const problems = new Map<string, UserError>();
  for (const { path, problem } of folders.flatMap((folder) => files.teamRulesFor(folder)))
    if (problem) problems.set(path, problem);
  return [...problems.values()];
}

/**
 * A user's exceptions do not count, so that everyone who checks a commit gets the same answer.
 * With `isStaged`, real values are sought only in the files that the commit changes, which keeps a hook quick.
 */
export async function checkRepository(
  machine: Machine,
  policy: Policy,
  folder: string,
  isStaged: boolean,
): Promise<Check> {
  const root = projectRoot(folder, machine.home);
  const [index, changes, view] = await Promise.all([
    listIndex(machine, root),
    isStaged ? listStagedChanges(machine, root) : undefined,
    viewWithoutExceptions(machine, { ...policy, homeCredentials: false }, folder),
  ]);
  const files = new SecretFiles(machine, policy);
  const realValues = realValuesOf(view);
  const masker = strongMasker(realValues);
  const mayHoldRealValue = (path: string): boolean => realValues.length > 0 && (changes?.has(path) ?? true);
  const wanted = index.filter(({ path }) => mayHoldRealValue(path) || isTemplate(path) || roleOf(path, root, files));

  const findings: Finding[] = [];
  const unread: string[] = [];
  for await (const { path, bytes } of (isStaged ? readFromIndex : readFromDisk)(machine, root, wanted)) {
    if (!bytes) {
      unread.push(path);
      continue;
    }
    const copied = realValuesIn(path, textOf(bytes), masker);
    const held = secretsHeldBy(path, bytes, roleOf(path, root, files), view.hints);
    findings.push(...firstOfEachLine(isTemplate(path) ? [...copied, ...held] : [...held, ...copied]));
  }
  const paths = index.map(({ path }) => path);
  return { root, findings, unread, problems: policyProblems(files, root, paths) };
}
