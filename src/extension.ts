// With `import *`, the bundle would copy the whole API for each file, which takes a third of the time to load.
import vscode = require('vscode');

import { registerCommands } from './vscode/commands';
import { warnOfCopiedValues } from './vscode/copied-values';
import { Editor } from './vscode/editor';
import { showEnvFilesMasked } from './vscode/masked/masked-view';
import { showNotices } from './vscode/notices';
import { finishRemovals } from './vscode/protect';
import { Settings } from './vscode/settings';
import { showShield } from './vscode/shield';
import { showTree } from './vscode/tree';
import { showWarnings } from './vscode/warnings';
import { watch } from './vscode/watching';

/** The result lets tests read what the shield is drawn from. */
export function activate(context: vscode.ExtensionContext): Pick<Editor, 'health'> {
  const editor = new Editor(context);
  const settings = new Settings(editor);
  const features = [
    showEnvFilesMasked,
    showShield,
    showWarnings,
    warnOfCopiedValues,
    showNotices,
    showTree,
    finishRemovals,
    watch,
  ].map((start) => start(editor));
  context.subscriptions.push(editor, settings, vscode.Disposable.from(...features), registerCommands(editor, settings));
  void editor.start();
  return editor;
}
