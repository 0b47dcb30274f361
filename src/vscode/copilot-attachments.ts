// Copilot puts the text of an attached file into its request, and tells no hook of it. With one of Copilot's own
// settings, its Agent mode sends the path instead. The agent then reads the file with a tool, which the hook does see.
import { hostname } from 'node:os';

import vscode = require('vscode');

import type { Health } from '../install/health';
import { warnOfUnwritableSettings } from './dialogs';
import type { Monitor } from './monitor';
import { TaskQueue } from './scheduling';

const SETTING = 'github.copilot.chat.agent.omitFileAttachmentContents';

const inspectSetting = () => vscode.workspace.getConfiguration().inspect<boolean>(SETTING);

/** False without Copilot's extension, and in versions of it that lack the setting. */
export const canOmitAttachments = (): boolean => inspectSetting()?.defaultValue !== undefined;

/** The hook's state is left out, so that a passing fault does not rewrite the user's settings. */
const isWanted = ({ agents, policy }: Health): boolean =>
  policy.layers.hook && agents.some(({ agent, enabled, installed }) => agent.id === 'copilot' && enabled && installed);

/** A value that the user chose is never changed. Settings are synced, so each machine takes out only its own. */
async function updateSetting(state: vscode.Memento, isOn: boolean): Promise<void> {
  const key = `addedAttachmentSetting ${hostname()}`;
  const present = inspectSetting()?.globalValue;
  const write = (value: true | undefined): Thenable<void> =>
    vscode.workspace.getConfiguration().update(SETTING, value, vscode.ConfigurationTarget.Global);
  if (isOn && present === undefined) {
    await state.update(key, true);
    await write(true);
  } else if (!isOn && state.get(key)) {
    if (present) await write(undefined);
    await state.update(key, undefined);
  }
}

export function guardCopilotAttachments(monitor: Monitor): vscode.Disposable {
  const queue = new TaskQueue();
  let wasOn: boolean | undefined;
  return monitor.onDidChange(() => {
    const { health, context } = monitor;
    // With a damaged policy or record, no agent is listed, which is no reason to take the setting out.
    if (!health || health.problem || !canOmitAttachments()) return;
    const isOn = isWanted(health);
    if (isOn !== wasOn) void queue.add(() => updateSetting(context.globalState, isOn).catch(warnOfUnwritableSettings));
    wasOn = isOn;
  });
}
