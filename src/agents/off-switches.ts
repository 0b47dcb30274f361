// Settings that turn Serein off in an agent. The rules refuse to write them, and the status reports those that are set.
import { escapeRegExp } from '../core/text';
import type { JsonPath } from '../edits/json';
import type { Machine } from '../platform/machine';
import { HOOK_LAYERS, type Layer } from '../policy/policy';
import type { OffSwitch } from '../rules/world';

/** Where a switch is looked for: the agent's folder, and the open projects. */
export interface SwitchScope {
  readonly machine: Machine;
  readonly folder: string;
  readonly projects: readonly string[];
}

export interface Setting {
  readonly at: JsonPath;
  readonly isOff: (value: unknown, scope: SwitchScope) => boolean;
  readonly layers: readonly Layer[];
}

/** The rules see only a piece of text, so they go by `text`. The status reads the whole file, and goes by `setting`. */
export interface Switch extends OffSwitch {
  readonly setting?: Setting;
}

/** A setting that switches `layers` off when it is `off`. */
export const offSwitch = (file: RegExp, at: JsonPath, off: boolean, layers = HOOK_LAYERS): Switch => ({
  file,
  text: new RegExp(`${escapeRegExp(String(at.at(-1)))}\\W+${off}`, 'i'),
  setting: { at, layers, isOff: (value) => value === off },
});
