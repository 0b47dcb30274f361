// The rows of the tree view, as plain data.
import vscode = require('vscode');

import type { FileHealth, Health } from '../install/health';
import { type AgentHealth, passes } from '../install/inspect';
import {
  activitySummary,
  agentState,
  evidenceOf,
  fileState,
  GIT_STATES,
  LAYER_NAMES,
  LAYER_STATES,
  minute,
} from '../install/wording';
import { baseName } from '../platform/paths';
import { LAYERS } from '../policy/policy';
import { isStillOpen, type Leak } from '../proof/scan';
import { agentName, leakSummary } from '../proof/wording';
import { SecretFiles } from '../sources/secret-files';
import { type Activity, readActivity } from '../state/activity';
import { coverFor, fixFor, type Subject } from './actions';
import type { Editor } from './editor';
import { LAYER_ICONS } from './shield';
import { shortPath, translate } from './text';

export interface Row extends Subject {
  readonly label: string;
  readonly description?: string;
  readonly tooltip?: string;
  readonly icon?: string;
  readonly warns?: boolean;
  /** Picks the inline actions in package.json. */
  readonly offers?: string;
  readonly children?: readonly Row[];
  readonly expanded?: boolean;
}

const RECENT = 15;

function agentRow(health: AgentHealth): Row {
  const { agent, enabled, installed, layers, findings } = health;
  const isWell = passes(health);
  const layerRows = LAYERS.map((layer) => ({
    label: translate(LAYER_NAMES[layer]),
    description: translate(LAYER_STATES[layers[layer]]),
    tooltip: agent.lacks[layer] && translate(agent.lacks[layer]),
    icon: LAYER_ICONS[layers[layer]],
  }));
  return {
    label: agent.name,
    description: [agentState(health), ...evidenceOf(health).slice(0, 1)].map(translate).join(' · '),
    icon: !enabled ? 'circle-slash' : isWell ? 'shield' : 'warning',
    warns: enabled && !isWell,
    agent: agent.id,
    offers: !enabled ? 'switchOn' : installed ? 'verify switchOff' : 'protect switchOff',
    expanded: findings.length > 0,
    children: enabled
      ? [
          ...findings.map((finding) => ({
            label: translate(finding.message),
            icon: 'warning',
            warns: true,
            offers: 'fix',
            action: fixFor(health, finding),
          })),
          ...layerRows,
          ...evidenceOf(health).map((evidence) => ({ label: translate(evidence), icon: 'history' })),
          ...agent.gaps.map((gap) => ({ label: translate(gap), icon: 'info' })),
        ]
      : undefined,
  };
}

function fileRow(file: FileHealth): Row {
  const { path, exposedTo, policy, git } = file;
  const isExposed = exposedTo.length > 0;
  const inGit = git && policy !== 'readable' ? git : undefined;
  return {
    label: shortPath(path),
    description: [fileState(file), ...(inGit ? [GIT_STATES[inGit]] : [])].map(translate).join(' · '),
    icon: isExposed || policy === 'readable' ? 'unlock' : 'lock',
    warns: isExposed || inGit !== undefined,
    path,
    action: isExposed ? coverFor(file) : undefined,
    offers: [
      'open',
      isExposed ? 'fix' : policy === 'readable' ? 'protectFile' : '',
      inGit === 'not-ignored' ? 'ignoreInGit' : '',
    ].join(' '),
  };
}

function activityRow(entry: Activity, files: SecretFiles): Row {
  const path = entry.action === 'refused' ? entry.files.find((file) => files.isProtected(file)) : undefined;
  const subjects = [...entry.files.map(shortPath), ...entry.variables].join(', ');
  const summary = translate(activitySummary(entry));
  return {
    label: subjects || summary,
    description: [
      ...(subjects ? [summary] : []),
      agentName(entry.agent),
      minute(entry.time),
      baseName(entry.project),
    ].join(' · '),
    icon: entry.action === 'refused' ? 'circle-slash' : 'eye-closed',
    path,
    offers: path && 'allowFile',
  };
}

const leakRow = (leak: Leak): Row => ({
  label: leak.variable,
  description: `${translate(leakSummary(leak))} · ${shortPath(leak.file)}`,
  icon: 'key',
  warns: leak.sent,
  path: leak.file,
  link: leak.provider?.rotateAt,
  offers: leak.provider ? 'open rotate' : 'open',
});

function section(label: string, children: Row[], whenEmpty: string, offers?: string): Row {
  return {
    label,
    expanded: true,
    offers,
    children: children.length > 0 ? children : [{ label: '', description: whenEmpty, offers }],
  };
}

export function rootRows({ machine, leaks }: Editor, health: Health): Row[] {
  const activity = readActivity(machine).slice(-RECENT).reverse();
  // The welcome text shows until there is something to tell.
  if (
    !health.problem &&
    !leaks &&
    activity.length === 0 &&
    health.agents.every(({ installed, enabled }) => enabled && !installed)
  )
    return [];
  const files = new SecretFiles(machine, health.policy);
  const others = health.uncovered.map((label) => ({
    label,
    description: vscode.l10n.t('not covered by Serein'),
    icon: 'question',
  }));
  const problem = health.problem
    ? [{ label: translate(health.problem), icon: 'warning', warns: true, offers: 'open' }]
    : [];
  return [
    section(
      vscode.l10n.t('Agents'),
      [...problem, ...health.agents.map(agentRow), ...others],
      vscode.l10n.t('None found'),
    ),
    section(vscode.l10n.t('Secret files'), health.files.map(fileRow), vscode.l10n.t('None found')),
    section(
      vscode.l10n.t('Keys to rotate'),
      (leaks ?? []).filter(isStillOpen).map(leakRow),
      leaks ? vscode.l10n.t('None found') : vscode.l10n.t('Not scanned yet'),
      'scan',
    ),
    section(
      vscode.l10n.t('Recent activity'),
      activity.map((entry) => activityRow(entry, files)),
      vscode.l10n.t('Nothing refused or masked yet'),
    ),
  ];
}
