// What a change of policy gives up, in sentences, for the confirmation that it takes.
import vscode = require('vscode');

import { agentName } from '../install/wording';
import { type Policy, weakenedSettings } from '../policy/policy';
import { labelOfPattern } from './exception-list';
import { listOf } from './text';

type ListSetting = 'protectedFiles' | 'readableFiles' | 'harmlessFiles' | 'secretNames' | 'publicNames';

/** Empty when `next` protects no less than `current`. */
export function consequencesOf(current: Policy, next: Policy): string[] {
  const onlyIn = (policy: Policy, other: Policy, key: ListSetting): string =>
    listOf(policy[key].filter((item) => !other[key].includes(item)).map(labelOfPattern));
  const added = (key: ListSetting): string => onlyIn(next, current, key);
  const removed = (key: ListSetting): string => onlyIn(current, next, key);
  const sentences: Partial<Record<string, string>> = {
    'layers.denyRules': vscode.l10n.t('Nothing will guard your env files if an agent skips its hooks.'),
    'layers.hook': vscode.l10n.t('Commands that print, send or destroy secrets will no longer be refused.'),
    'layers.instructions': vscode.l10n.t('Agents will no longer be told how to use secrets without reading them.'),
    'layers.masking': vscode.l10n.t('A secret in the output of a command will reach the model.'),
    homeCredentials: vscode.l10n.t('The credentials in your home folder, such as ~/.aws, may reach the model.'),
    protectedFiles: vscode.l10n.t('Agents will be able to read {0}.', removed('protectedFiles')),
    readableFiles: vscode.l10n.t(
      'Agents will be able to read {0}, and its values will no longer be masked.',
      added('readableFiles'),
    ),
    harmlessFiles: vscode.l10n.t(
      'Agents will be able to read {0}. If it gains a secret, it is protected again.',
      added('harmlessFiles'),
    ),
    secretNames: vscode.l10n.t('The values of {0} may no longer be masked.', removed('secretNames')),
    publicNames: vscode.l10n.t('The values of {0} will reach the model unmasked.', added('publicNames')),
    maskInEditor: vscode.l10n.t(
      'Env files will open with their real values, which a selection or a completion can send to a provider.',
    ),
    warnUncoveredFiles: vscode.l10n.t(
      'Serein will no longer warn of files that agents can read, or that git would commit.',
    ),
  };
  return weakenedSettings(current, next).map((key) => {
    const [group, id = ''] = key.split('.');
    if (group !== 'agents') return sentences[key] ?? `serein.${key}`;
    return vscode.l10n.t(
      '{0} will be able to read your secrets, and the shield will no longer count it.',
      agentName(id),
    );
  });
}
