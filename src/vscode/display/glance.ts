// An agent's state in a few words, for the shield's tooltip and for its row in the view.
import vscode = require('vscode');

import { type AgentHealth, passes } from '../../install/inspect';
import { agentState } from '../../install/wording';
import { translate } from '../text';

export const isProven = ({ proof }: AgentHealth): boolean => Boolean(proof?.passed && !proof.stale);

export function glanceAt(health: AgentHealth): { icon: string; text: string } {
  if (!health.enabled) return { icon: 'circle-slash', text: translate(agentState(health)) };
  if (!passes(health)) return { icon: 'warning', text: translate(agentState(health)) };
  if (Object.values(health.layers).includes('off'))
    return { icon: 'workspace-unknown', text: vscode.l10n.t('partly protected') };
  if (health.layers.masking === 'lacking') return { icon: 'shield', text: vscode.l10n.t('protected, without masking') };
  return isProven(health)
    ? { icon: 'workspace-trusted', text: vscode.l10n.t('protected, and verified') }
    : { icon: 'shield', text: vscode.l10n.t('protected') };
}
