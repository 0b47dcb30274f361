// The script at ~/.serein/bin, which finds a Node and the agent's guard, and fails closed when there is none.
import { AGENTS } from '../agents/setups';
import { shellWord } from '../core/text';
import { SH_CLIENT } from '../guard/transport/sh-client';

export interface Runtimes {
  /** A plain Node, as found at install. */
  readonly node?: string;
  /** The editor's executable, which acts as Node on request. Its path changes with updates. */
  readonly editor?: string;
}

/** What the agent is told when the hook cannot run. The batch file prints it, so it holds none of cmd's syntax. */
export const FAILURE =
  'Serein could not run, so it blocks this. Ask the user to run Serein: Protect secrets in the editor, ' +
  'or to delete the folder ~/.serein/bin, restart the agent and work unprotected.';

/** The agents for which exit status 2 does not block, each with the JSON that does. */
export const ownFailures = (): [id: string, answer: string][] =>
  AGENTS.flatMap(({ id, failure }) => (failure ? [[id, JSON.stringify(failure(FAILURE))]] : []));

const failureCases = (): string =>
  ownFailures()
    .map(([id, answer]) => `  ${id}) echo ${shellWord(answer)} ;;`)
    .join('\n');

export const posixLauncher = ({ node = '', editor = '' }: Runtimes): string => `#!/bin/sh
# Written by Serein. To remove all of it, run this file with the argument "unprotect".
# Where a shell reads this file with ".", $0 is that shell, and the runtime is the home's.
serein_runtime=\${0%/*}/../runtime
[ -f "$serein_runtime/runtime.json" ] || serein_runtime=$HOME/.serein/runtime

# "serein run" gives these back to its command.
export SEREIN_SAVED=1 SEREIN_NODE_OPTIONS="\${NODE_OPTIONS-}" SEREIN_ELECTRON_RUN_AS_NODE="\${ELECTRON_RUN_AS_NODE-}"
unset NODE_OPTIONS
serein_node=${shellWord(node)}
if [ ! -x "$serein_node" ]; then
  serein_node=${shellWord(editor)}
  if [ -x "$serein_node" ]; then export ELECTRON_RUN_AS_NODE=1; else serein_node=node; fi
fi

[ "\${1-}" = hook ] || exec "$serein_node" -- "$serein_runtime/launch.cjs" "$@"
shift
# Loading certificates would slow its start, and the guard uses no network.
unset NODE_EXTRA_CA_CERTS

${SH_CLIENT}

serein_hook "$@" 2>/dev/null && exit 0
case \${1-} in
${failureCases()}
  *) echo ${shellWord(FAILURE)} >&2; exit 2 ;;
esac
`;
