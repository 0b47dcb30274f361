import { inEnglish } from '../core/message';
import { activitySummary, minute } from '../install/wording';
import type { Machine } from '../platform/machine';
import { relativeTo } from '../platform/paths';
import { readActivity } from '../state/activity';
import { JSON_OPTION, parse } from './arguments';
import { print, printJson, table } from './output';

export function log(machine: Machine, args: string[]): number {
  const { values } = parse(args, JSON_OPTION);
  const entries = readActivity(machine);
  const rows = entries.map((entry) => {
    const subjects = [...entry.files.map((path) => relativeTo(entry.project, path)), ...entry.variables];
    return [minute(entry.time), entry.agent, entry.project, inEnglish(activitySummary(entry)), subjects.join(', ')];
  });
  if (values.json) printJson(entries);
  else print(...(rows.length > 0 ? table(rows, '') : ['Nothing was refused or masked yet.']));
  return 0;
}
