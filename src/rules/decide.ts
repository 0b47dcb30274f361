import { resolvePath } from '../platform/paths';
import type { ToolCall } from './call';
import { Judge, Refused } from './judge';
import { searchTool } from './search';
import { judgeCommand } from './shell/shell';
import type { Verdict } from './verdict';
import type { World } from './world';
import { judgeWrite } from './writing';

function judgeCall(call: ToolCall, judge: Judge): void {
  const at = (path: string): string => judge.path(judge.folder, path);
  switch (call.kind) {
    case 'shell':
      judgeCommand(judge, call.command, call.dialect);
      break;
    case 'read':
      for (const path of call.paths.map(at)) judge.show(judge.read(path));
      break;
    case 'search':
      judge.show(searchTool(judge, call));
      break;
    case 'write':
      for (const { path, content, replaces } of call.edits)
        judgeWrite(judge, at(path), { text: content }, { replaces });
      break;
    case 'other':
  }
}

export function decide(call: ToolCall, world: World): Verdict {
  try {
    judgeCall(call, new Judge(world, resolvePath(call.folder, '.'), call.kind === 'shell' ? call.command : ''));
    return { allowed: true };
  } catch (error) {
    if (error instanceof Refused) return error.verdict;
    throw error;
  }
}
