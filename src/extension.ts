// With `import *`, the bundle would copy the whole API for each file, which takes a third of the time to load.
import vscode = require('vscode');

import { finishRemovals } from './vscode/commands/protect';
import { registerCommands } from './vscode/commands/register';
import { warnOfCopiedValues } from './vscode/display/copied-values';
import { showNotices } from './vscode/display/notices';
import { showShield } from './vscode/display/shield';
import { showTree } from './vscode/display/tree';
import { showWarnings } from './vscode/display/warnings';
import { showEnvFilesMasked } from './vscode/masked/masked-view';
import { Monitor } from './vscode/monitor';
import { Settings } from './vscode/settings';
import { watch } from './vscode/watching';

/** The result lets tests read what the shield is drawn from. */
export function activate(context: vscode.ExtensionContext): Pick<Monitor, 'health'> {
  const monitor = new Monitor(context);
  const settings = new Settings(monitor);
  const features = [
    showEnvFilesMasked,
    showShield,
    showWarnings,
    warnOfCopiedValues,
    showNotices,
    showTree,
    finishRemovals,
    watch,
  ].map((start) => start(monitor));
  context.subscriptions.push(
    monitor,
    settings,
    vscode.Disposable.from(...features),
    registerCommands(monitor, settings),
  );
  void monitor.start();
  return monitor;
}
