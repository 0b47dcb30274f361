// Sends env files to the hand-over editor, so that the editor never loads their real text. A default editor in the
// manifest could not be switched off, so this is done in the user's settings, and only while masking is on.
import { hostname } from 'node:os';

import vscode = require('vscode');

import { sameJson } from '../../core/json';

export const HAND_OVER_EDITOR = 'serein.masked';

const SETTING = 'workbench.editorAssociations';
/** A pattern with a slash is matched against `scheme:path`, which leaves out masked documents and git's versions. */
const REAL_FILES = '{file,vscode-remote}:/**/';
const ENV_NAMES = '{.env,.env[._-]*,*.env,*.env.local,.envrc,.envrc.*,.dev.vars,.dev.vars.*,.flaskenv}';
const OTHER_ENDINGS = '{example,sample,template,dist,schema,tpl,tmpl,j2,js,cjs,mjs,ts,json,yaml,yml,md}';

/** The longer pattern wins, so templates and source files open as they always did. */
const OURS: Readonly<Record<string, string>> = {
  [`${REAL_FILES}${ENV_NAMES}`]: HAND_OVER_EDITOR,
  [`${REAL_FILES}{.env,.envrc,.dev.vars}{.,.*.}${OTHER_ENDINGS}`]: 'default',
};

/** Settings are synced between machines. One where masking is off takes out only what it has added itself. */
export async function setAssociations(state: vscode.Memento, isOn: boolean): Promise<void> {
  const key = `addedAssociations ${hostname()}`;
  if (!isOn && !state.get(key)) return;
  const settings = vscode.workspace.getConfiguration();
  const present = settings.inspect<Record<string, string>>(SETTING)?.globalValue ?? {};
  const others = Object.fromEntries(Object.entries(present).filter(([pattern]) => !(pattern in OURS)));
  const wanted = isOn ? { ...OURS, ...present } : others;
  if (isOn) await state.update(key, true);
  if (!sameJson(Object.keys(wanted).sort(), Object.keys(present).sort()))
    await settings.update(
      SETTING,
      Object.keys(wanted).length > 0 ? wanted : undefined,
      vscode.ConfigurationTarget.Global,
    );
  if (!isOn) await state.update(key, undefined);
}
