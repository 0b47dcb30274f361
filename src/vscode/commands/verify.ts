// "Verify protection": runs the user's agents against the scripted model, and tells the result.
import vscode = require('vscode');

import { exposedFiles, type Health } from '../../install/health';
import { isSatisfying, type Verification, verifyAgent } from '../../proof/verify';
import { verificationSummary } from '../../proof/wording';
import { actions } from '../actions';
import { inform, warn, withCancellableProgress } from '../dialogs';
import type { Monitor } from '../monitor';
import { allRepairs } from '../repairs';
import { describeExposure, listOf, translate } from '../text';
import type { Report } from './report';

function describeSuccess(verifications: readonly Verification[]): string {
  const namesWith = (result: Verification['result']): string =>
    listOf(verifications.filter((one) => one.result === result).map(({ health }) => health.agent.name));
  const [proven, configured] = [namesWith('proven'), namesWith('configured')];
  const sentences = [
    proven && vscode.l10n.t('No secret reached the model through {0}.', proven),
    configured && vscode.l10n.t('For {0}, only the settings and the hook could be checked.', configured),
  ];
  return sentences.filter(Boolean).join(' ');
}

function verifyEach(monitor: Monitor, onlyAgent: string | undefined): Thenable<Verification[] | undefined> {
  return withCancellableProgress(vscode.l10n.t('Verifying with made-up secrets'), async (progress, signal) => {
    await monitor.refresh();
    const enabled = monitor.health?.agents.filter((agent) => agent.enabled) ?? [];
    const agents = enabled.filter(({ agent }) => !onlyAgent || agent.id === onlyAgent);
    const done: Verification[] = [];
    for (const health of agents) {
      if (signal.aborted) break;
      progress.report({ message: health.agent.name, increment: done.length > 0 ? 100 / agents.length : 0 });
      done.push(await verifyAgent(health, signal));
    }
    await monitor.refresh();
    return done;
  });
}

function announce(verifications: readonly Verification[], health: Health, report: Report): void {
  const exposed = exposedFiles(health);
  const exposure = exposed.length > 0 ? describeExposure(exposed) : undefined;
  report.replace(verifications, exposure);
  const failed = verifications.find((verification) => !isSatisfying(verification));
  const trouble = failed ? translate(verificationSummary(failed)) : exposure;
  const repairs = allRepairs(health).filter(({ command }) => command !== 'serein.verify');
  if (trouble) warn(trouble, actions.showReport(), ...repairs.slice(0, 1));
  else inform(describeSuccess(verifications), actions.showReport());
}

export async function verify(monitor: Monitor, report: Report, onlyAgent?: string): Promise<void> {
  const verifications = await verifyEach(monitor, onlyAgent);
  const { health } = monitor;
  if (!verifications || !health) return;
  if (verifications.length > 0) return announce(verifications, health, report);
  const reason = health.problem ? translate(health.problem.message) : vscode.l10n.t('No agent was found to verify.');
  inform(reason, ...allRepairs(health).slice(0, 1));
}
