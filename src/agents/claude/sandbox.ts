// Claude Code hands deny rules on to its sandbox, without their exceptions. In there, programs can then load no env
// file, and git fails on `.env.example`. Linux's sandbox skips rules that start at the root, but those can have no
// exception for a template or a virtualenv. A mod cannot set a rule aside either.
import { dig } from '../../core/json';
import { say } from '../../core/message';
import { unique } from '../../core/text';
import { readJson } from '../../platform/files';
import { isWindows } from '../../platform/system';
import type { AgentConfig, Finding } from '../agent';
import { projectFiles } from '../settings-files';
import { managedPath } from './adapter';

const sandboxSetting = (path: string): unknown => dig(readJson(path), 'sandbox', 'enabled');

/** The user must choose, since the rules hold for every project and the sandbox may be on in one. */
export function checkSandbox(config: AgentConfig, userSettings: string, projects: readonly string[]): Finding[] {
  // There is no sandbox on Windows.
  if (isWindows(config.machine)) return [];
  const decidingFile = (inProjects: readonly string[]): string | undefined =>
    [
      managedPath(config.machine),
      ...projectFiles(config, inProjects, '.claude/settings.local.json', '.claude/settings.json'),
      userSettings,
    ].find((path) => sandboxSetting(path) !== undefined);
  const deciding = projects.length > 0 ? projects.map((project) => decidingFile([project])) : [decidingFile([])];
  return unique(deciding).flatMap((path): Finding[] => {
    if (!path || sandboxSetting(path) !== true) return [];
    const message = say(
      'Claude Code\'s sandbox is on in {0}. In it, the deny rules also stop programs from loading .env, and git from reading .env.example. Switch off "serein.layers.denyRules": the hook does their job.',
      path,
    );
    return [{ layers: ['denyRules'], fix: 'drop-rules', message }];
  });
}
