// A row for each agent, which opens on its repairs, its layers, its evidence and its known gaps.
import vscode = require('vscode');

import { type Health, safeguardsOff } from '../../../install/health';
import { type AgentHealth, type LayerState, passes } from '../../../install/inspect';
import { evidenceOf, layerState, SAFEGUARD_NAMES } from '../../../install/wording';
import { LAYERS } from '../../../policy/policy';
import { type Action, actions } from '../../actions';
import { repairsOfFindings, repairsOfLeftovers } from '../../repairs';
import { translate } from '../../text';
import { glanceAt } from '../glance';
import type { Row } from './row';

const LAYER_ICONS: Record<LayerState, string> = {
  on: 'check',
  off: 'circle-slash',
  lacking: 'dash',
  missing: 'close',
  broken: 'warning',
};

const repairRow = (action: Action): Row => ({
  label: action.title,
  description: action.detail,
  icon: 'warning',
  tone: 'warning',
  offers: ['fix'],
  action,
});

const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function detailRows(health: AgentHealth): Row[] {
  const { id, lacks, gaps } = health.agent;
  const layerRows = LAYERS.map((layer) => ({
    label: translate(SAFEGUARD_NAMES[layer]),
    description: translate(layerState(health, layer)),
    tooltip: lacks[layer] && translate(lacks[layer]),
    icon: LAYER_ICONS[health.layers[layer]],
  }));
  const evidenceRows = evidenceOf(health).map((evidence) => ({
    label: capitalise(translate(evidence)),
    icon: 'history',
  }));
  // The side bar cuts each sentence off, so the heading's tooltip has them all.
  const gapsRow = {
    id: `${id} gaps`,
    label: vscode.l10n.t('Known gaps'),
    description: String(gaps.length),
    tooltip: gaps.map(translate).join('\n\n'),
    icon: 'info',
    children: gaps.map((gap) => ({ label: translate(gap) })),
  };
  return [...layerRows, ...evidenceRows, ...(gaps.length > 0 ? [gapsRow] : [])];
}

function agentRow(health: AgentHealth): Row {
  const { agent, enabled, installed } = health;
  const { icon, text } = glanceAt(health);
  const repairs = [...repairsOfFindings(health), ...repairsOfLeftovers(health)];
  const children = [...repairs.map(repairRow), ...(enabled ? detailRows(health) : [])];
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
  ...(health.problem ? [repairRow(actions.mend(health.problem))] : []),
  ...safeguardsOff(health).map(
    (safeguard): Row => ({ ...repairRow(actions.switchSafeguardOn(safeguard)), icon: 'circle-slash' }),
  ),
  ...health.agents.map(agentRow),
  ...health.uncovered.map((label) => ({
    label,
    description: vscode.l10n.t('not covered by Serein'),
    icon: 'question',
  })),
];
