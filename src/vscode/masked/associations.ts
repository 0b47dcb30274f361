// Keeps the editor from loading the real text of an env file. Such files go to the "hand-over editor", an empty custom
// editor whose tab is at once replaced by the masked document. A default editor in the manifest could not be switched
// off, so the association is made in the user's settings, and only while masking is on.
import { hostname } from 'node:os';

import vscode = require('vscode');

import { sameJson } from '../../core/json';
import {
  CODE_NAMES,
  ENV_FOLDERS,
  ENV_NAMES,
  RARE_ENV_NAMES,
  TEMPLATE_ENDINGS,
  TEMPLATE_WORDS,
} from '../../sources/catalogue/env-files';

export const HAND_OVER_EDITOR = 'serein.masked';

const SETTING = 'workbench.editorAssociations';
/** A pattern with a slash is matched against `scheme:path`, which leaves out masked documents and git's versions. */
const REAL_FILES = '{file,vscode-remote}:/**/';
const ENV_FILES = `${REAL_FILES}{${[...ENV_NAMES, ...RARE_ENV_NAMES, ...ENV_FOLDERS.map((name) => `${name}/**`)]}}`;
const OTHER_ENDINGS = [...TEMPLATE_WORDS, ...TEMPLATE_ENDINGS, ...CODE_NAMES.map((glob) => glob.slice(2)), 'json'];

/** The longer pattern wins, so templates and source files open as they always did. */
const ASSOCIATIONS = { [ENV_FILES]: HAND_OVER_EDITOR, [`${ENV_FILES}.{${OTHER_ENDINGS}}`]: 'default' };

/** Also true for the patterns of another version, whose list of names may differ. */
const isOurs = (pattern: string): boolean => pattern.startsWith(`${REAL_FILES}{.env,`);

/** Settings are synced between machines. One where masking is off takes out only what it has added itself. */
export async function setAssociations(state: vscode.Memento, isOn: boolean): Promise<void> {
  const key = `addedAssociations ${hostname()}`;
  if (!isOn && !state.get(key)) return;
  const settings = vscode.workspace.getConfiguration();
  const present = settings.inspect<Record<string, string>>(SETTING)?.globalValue ?? {};
  const others = Object.fromEntries(Object.entries(present).filter(([pattern]) => !isOurs(pattern)));
  const wanted = isOn ? { ...others, ...ASSOCIATIONS } : others;
  if (isOn) await state.update(key, true);
  if (!sameJson(Object.keys(wanted).sort(), Object.keys(present).sort()))
    await settings.update(
      SETTING,
      Object.keys(wanted).length > 0 ? wanted : undefined,
      vscode.ConfigurationTarget.Global,
    );
  if (!isOn) await state.update(key, undefined);
}
