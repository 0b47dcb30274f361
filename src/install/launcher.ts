// The scripts at ~/.serein/bin, which find a Node at each call and fail closed when there is none.
import { AGENTS } from '../agents/setups';
import { shellWord } from '../core/text';

export interface Runtimes {
  /** A plain Node, as found at install. */
  readonly node?: string;
  /** The editor's executable, which acts as Node on request. Its path changes with updates. */
  readonly editor?: string;
}

export const FAILURE =
  'Serein could not run, so it blocks this. Ask the user to run Serein: Protect secrets in the editor, ' +
  'or to delete the folder ~/.serein/bin and work unprotected.';

/** A short run gains nothing from a new hash seed, or from compiling each regular expression twice. */
const QUICK_START = '--no-rehash-snapshot --no-regexp-tier-up';

export const ownFailures = (): [id: string, answer: string][] =>
  AGENTS.flatMap(({ id, failure }) => (failure ? [[id, JSON.stringify(failure(FAILURE))]] : []));

export const posixLauncher = ({ node = '', editor = '' }: Runtimes): string => `#!/bin/sh
# Written by Serein. To remove all of it, run this file with the argument "unprotect".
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

[ "\${1-}" = hook ] || exec "$serein_node" -- "$serein_runtime/cli.cjs" "$@"
shift
# Loading certificates would slow every call, and the hook uses no network.
unset NODE_EXTRA_CA_CERTS
"$serein_node" ${QUICK_START} -- "$serein_runtime/hook.cjs" "$@" 2>/dev/null && exit 0
# Status 9 is from a Node that does not know an option. It has read nothing yet.
[ $? = 9 ] && "$serein_node" -- "$serein_runtime/hook.cjs" "$@" 2>/dev/null && exit 0
rm -f "$serein_runtime/guard.cache" 2>/dev/null
case \${1-} in
${ownFailures()
  .map(([id, answer]) => `  ${id}) echo ${shellWord(answer)} ;;\n`)
  .join('')}  *) echo ${shellWord(FAILURE)} >&2; exit 2 ;;
esac
`;
