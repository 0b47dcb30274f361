// Asks Codex itself which hooks it would run: a trust entry in config.toml proves nothing, as its hash may be stale.
import { createInterface } from 'node:readline';
import { asList, dig, isObject, parseOrUndefined } from '../../core/json';
import { findProgram } from '../../platform/find-program';
import type { Machine } from '../../platform/machine';
import { startProgram } from '../../platform/programs';
import type { AgentConfig } from '../agent';
import { bundledProgram } from '../find';

export const CODEX_EXTENSION = 'openai.chatgpt';

/** So that a Codex which Serein starts calls no server, and leaves no daemon. */
export const OFFLINE_SETTINGS = [
  'check_for_update_on_startup=false',
  'analytics.enabled=false',
  'features.plugins=false',
  'features.apps=false',
  'features.daemon_auto_start=false',
].flatMap((setting) => ['-c', setting]);

export interface ListedHook {
  readonly key: string;
  readonly command?: string;
  readonly enabled: boolean;
  readonly trustStatus: string;
  readonly currentHash: string;
}

export const findCodex = (machine: Machine): string | undefined =>
  findProgram(machine, 'codex') ?? bundledProgram(machine, CODEX_EXTENSION, 'bin', 'codex');

const REQUEST_IDS = { initialize: 1, listHooks: 2 };

const hooksIn = (project: unknown): ListedHook[] =>
  asList(dig(project, 'hooks')).filter(isObject) as unknown as ListedHook[];

/** The hooks of each project, or undefined when Codex cannot be asked. */
export async function listHooks(
  { machine, folder }: AgentConfig,
  projects: readonly string[],
): Promise<ListedHook[][] | undefined> {
  const program = findCodex(machine);
  if (!program) return undefined;
  const server = startProgram([program, ...OFFLINE_SETTINGS, 'app-server'], {
    cwd: machine.home,
    env: { ...machine.env, CODEX_HOME: folder },
    stdio: ['pipe', 'pipe', 'ignore'],
    timeout: 15_000,
  });
  const { stdin, stdout } = server ?? {};
  if (!server || !stdin || !stdout) return undefined;
  // A server that fails gives no list, which says all that the caller needs.
  server.on('error', () => {});
  stdin.on('error', () => {});
  const send = (message: object): boolean => stdin.write(`${JSON.stringify(message)}\n`);
  const closed = new Promise((resolve) => server.on('close', resolve));
  send({
    id: REQUEST_IDS.initialize,
    method: 'initialize',
    params: { clientInfo: { name: 'serein', version: '1' }, capabilities: { experimentalApi: true } },
  });
  let listed: ListedHook[][] | undefined;
  for await (const line of createInterface({ input: stdout })) {
    const reply = parseOrUndefined(line);
    if (dig(reply, 'id') === REQUEST_IDS.initialize) {
      send({ method: 'initialized' });
      send({ id: REQUEST_IDS.listHooks, method: 'hooks/list', params: { cwds: projects } });
    } else if (dig(reply, 'id') === REQUEST_IDS.listHooks) {
      const byProject = dig(reply, 'result', 'data');
      if (byProject) listed = asList(byProject).map(hooksIn);
      stdin.end();
    }
  }
  await closed;
  return listed;
}
