// The extension's entry point. Every feature draws itself from the monitor's Health value.

// With `import *`, the bundle would copy the whole API for each file, which takes a third of the time to load.
import vscode = require('vscode');

import { registerCommands } from './vscode/commands/register';
import { finishRemovals } from './vscode/commands/unprotect';
import { guardCopilotAttachments } from './vscode/copilot-attachments';
import { showCopiedValues } from './vscode/display/copied-values';
import { showNotices } from './vscode/display/notifier';
import { showShield } from './vscode/display/shield';
import { showTree } from './vscode/display/tree';
import { showWarnings } from './vscode/display/warnings';
import { showEnvFilesMasked } from './vscode/masked/masked-view';
import { Monitor } from './vscode/monitor';
import { Settings } from './vscode/settings';
import { watchForChanges } from './vscode/watching';

const FEATURES = [
  showEnvFilesMasked,
  guardCopilotAttachments,
  showShield,
  showWarnings,
  showCopiedValues,
  showNotices,
  showTree,
  finishRemovals,
  watchForChanges,
];

/** The result lets tests read what the shield is drawn from. */
export function activate(context: vscode.ExtensionContext): Pick<Monitor, 'health'> {
  const monitor = new Monitor(context);
  const settings = new Settings(monitor);
  const features: vscode.Disposable[] = FEATURES.map((start) => start(monitor));
  context.subscriptions.push(monitor, settings, ...features, registerCommands(monitor, settings));
  void monitor.start();
  return monitor;
}
