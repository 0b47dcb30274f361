// `serein log`: what was refused, masked and kept.
import { minute } from '../install/wording';
import type { Machine } from '../platform/machine';
import { relativeTo } from '../platform/paths';
import { type Activity, readActivity } from '../state/activity';
import { print, printJson, table } from './output';

function summaryOf({ action, rule, program }: Activity): string {
  if (action === 'kept') return 'kept a copy (see "serein restore --list")';
  return `${action} (${program ? `${program}, ${rule}` : rule})`;
}

export function log(machine: Machine, options: { readonly json?: boolean }): number {
  const entries = readActivity(machine);
  const rows = entries.map((entry) => {
    const subjects = [...entry.files.map((path) => relativeTo(entry.project, path)), ...entry.variables];
    return [minute(entry.time), entry.agent, entry.project, summaryOf(entry), subjects.join(', ')];
  });
  if (options.json) printJson(entries);
  else print(...(rows.length > 0 ? table(rows, '') : ['Nothing was refused or masked yet.']));
  return 0;
}
