import vscode = require('vscode');

import { type Health, safeguardsOff } from '../../../install/health';
import { type AgentHealth, type LayerState, passes } from '../../../install/inspect';
import { evidenceOf, layerState, leftoverNote, SAFEGUARD_NAMES } from '../../../install/wording';
import { LAYERS } from '../../../policy/policy';
import { type Action, actionForFinding, mend, switchSafeguardOnAction } from '../../actions';
import { translate } from '../../text';
import { glanceAt } from '../shield';
import type { Row } from './row';

const LAYER_ICONS: Record<LayerState, string> = {
  on: 'check',
  off: 'circle-slash',
  lacking: 'dash',
  missing: 'close',
  broken: 'warning',
};

const repairRow = (action: Action): Row => ({
  label: action.detail ?? action.title,
  icon: 'warning',
  tone: 'warning',
  offers: ['fix'],
  action,
});

function agentRow(health: AgentHealth): Row {
  const { agent, enabled, installed, layers, findings, leftovers } = health;
  const { icon, text } = glanceAt(health);
  const repairs = [
    ...findings.map((finding) => actionForFinding(health, finding)),
    ...leftovers.map((path) => mend({ path, message: leftoverNote(path) })),
  ];
  const layerRows = LAYERS.map((layer) => ({
    label: translate(SAFEGUARD_NAMES[layer]),
    description: translate(layerState(health, layer)),
    tooltip: agent.lacks[layer] && translate(agent.lacks[layer]),
    icon: LAYER_ICONS[layers[layer]],
  }));
  const details = [
    ...layerRows,
    ...evidenceOf(health).map((evidence) => ({ label: translate(evidence), icon: 'history' })),
    ...agent.gaps.map((gap) => ({ label: translate(gap), icon: 'info' })),
  ];
  const children = [...repairs.map(repairRow), ...(enabled ? details : [])];
  return {
    id: agent.id,
    label: agent.name,
    description: text,
    icon,
    tone: enabled && !passes(health) ? 'warning' : undefined,
    agent: agent.id,
    offers: enabled ? [installed ? 'verify' : 'protect', 'switchOff'] : ['switchOn'],
    expanded: repairs.length > 0,
    children: children.length > 0 ? children : undefined,
  };
}

export const agentRows = (health: Health): Row[] => [
  ...(health.problem ? [repairRow(mend(health.problem))] : []),
  ...safeguardsOff(health).map(
    (safeguard): Row => ({ ...repairRow(switchSafeguardOnAction(safeguard)), icon: 'circle-slash' }),
  ),
  ...health.agents.map(agentRow),
  ...health.uncovered.map((label) => ({
    label,
    description: vscode.l10n.t('not covered by Serein'),
    icon: 'question',
  })),
];
