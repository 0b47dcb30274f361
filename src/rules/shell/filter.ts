// Puts the streaming filter in front of the simple commands that can print secrets while they still run.
// The rest of the line is left as it is, since agents judge a command line by its simple commands.
import { shellWord } from '../../core/text';
import { parsePosix } from '../parse/posix';
import { type Node, type Simple, textOf } from '../parse/syntax';
import { innerCommands } from './inner-commands';
import { isKnownProgram, programName } from './programs/table';

const RUNS_CODE =
  /^(npm|npx|pnpm|yarn|bunx?|node|nodemon|deno|tsx|ts-node|vite|next|jest|vitest|prisma|wrangler|vercel|dotenvx?|turbo|python|pytest|uv|poetry|pipenv|flask|uvicorn|gunicorn|alembic|ruby|bundle|rails|rake|php|composer|perl|go|cargo|dotnet|java|mvn|gradle|mix|make|just|task|sh|bash|zsh|docker|docker-compose|kubectl|terraform|psql|mysql|mongosh|redis-cli|aws|gcloud|az|helm|ansible-playbook|curl)$/;
const WRAPPER = /^(env|timeout|nohup|nice|stdbuf|cross-env)$/;
/** Version managers are shell functions too, which the filter would skip. The rest are quick wherever they are installed. */
const LEFT_ALONE =
  /^(serein|conda|(micro)?mamba|(py|rb|nod|j|go)env|rvm|asdf|mise|fnm|sleep|mkdir|touch|kill|which|whoami|id|seq|stat|uname|expr|date)$/;
const VIEWER = /^(cat|head|tail|grep|rg|sed|awk|cut|sort|uniq|tr|tee|jq|git (log|show|diff|grep))( |$)/;

interface FilterSetting {
  readonly launcher: string;
  /** Whether one of the user's own rules starts with these words. Such a command is left alone. */
  readonly hasRule: (words: readonly string[]) => boolean;
  /** Where PATH has a program. */
  readonly locate: (name: string) => string | undefined;
}

interface Place {
  readonly command: Simple;
  readonly words: string[];
  /** Which of its streams reach the agent as they are. Masks must not get into a file or another program's input. */
  readonly stdout: boolean;
  readonly stderr: boolean;
}

function places(node: Node | undefined, stdout: boolean, stderr: boolean): Place[] {
  const within = (...nodes: (Node | undefined)[]): Place[] => nodes.flatMap((inner) => places(inner, stdout, stderr));
  switch (node?.kind) {
    case 'simple': {
      // The filter would not pass on the descriptor of a <(...).
      const substitutesFile = node.words.flat().some((piece) => piece.kind === 'command' && piece.asFile);
      return node.start < 0 || substitutesFile
        ? []
        : [{ command: node, words: node.words.map((word) => textOf(word) ?? ''), stdout, stderr }];
    }
    case 'pipeline':
      return node.stages.flatMap((stage, at) => places(stage, stdout && at === node.stages.length - 1, stderr));
    case 'sequence':
      return within(...node.steps);
    case 'branch':
      return within(node.test, node.yes, node.no);
    case 'loop':
      return within(node.body);
    case 'redirected': {
      const shown = [false, stdout, stderr];
      for (const { kind, descriptor, target } of node.redirects) {
        if (descriptor > 2) return [];
        shown[descriptor] = kind === 'join' && (shown[Number(textOf(target))] ?? false);
      }
      return places(node.body, shown[1] === true, shown[2] === true);
    }
    default:
      return [];
  }
}

/** True for the project's code, and for any tool that the user installed and Serein does not know. */
function mayPrintSecrets([first = '', ...rest]: string[], locate: FilterSetting['locate']): boolean {
  const name = programName(first);
  if (WRAPPER.test(name)) return rest.some((word) => mayPrintSecrets([word], locate));
  if (RUNS_CODE.test(name)) return true;
  if (!/^[\w./-]+$/.test(first) || LEFT_ALONE.test(name)) return false;
  const path = first.includes('/') ? first : isKnownProgram(name) ? undefined : locate(first);
  return path !== undefined && !/^\/(usr\/)?s?bin\//.test(path);
}

const waits = ({ words }: Place): boolean =>
  words[0] === 'sleep' || (words[0] === 'tail' && words.some((word) => /^-(\w*[fF]|-follow)/.test(word)));

export function withFilter(source: string, { launcher, hasRule, locate }: FilterSetting): string {
  const { root, partial } = parsePosix(source);
  const all = partial ? [] : places(root, true, true);
  const printing = new Set(all.filter(({ words }) => mayPrintSecrets(words, locate)));
  if (printing.size === 0 && !all.some(waits)) return source;
  // The agent may look inside `bash -c`, and it has a check of its own for rm.
  const isJudged = ({ words }: Place): boolean =>
    innerCommands(words).some((inner) => inner[0] === 'rm' || inner[0] === 'sudo' || hasRule(inner));
  const viewersToo = !all.some(isJudged);
  const chosen = all.filter((place) =>
    printing.has(place)
      ? (place.stdout || place.stderr) && !isJudged(place)
      : viewersToo && place.stdout && VIEWER.test(place.words.join(' ')),
  );
  // A literal path: a variable would keep the agent from splitting the line into its commands.
  const filter = ({ stdout, stderr }: Place): string =>
    `${shellWord(launcher)} run --no-env ${stdout && stderr ? '' : stdout ? '--stdout-only ' : '--stderr-only '}-- `;
  return chosen
    .sort((a, b) => b.command.start - a.command.start)
    .reduce(
      (text, place) => text.slice(0, place.command.start) + filter(place) + text.slice(place.command.start),
      source,
    );
}
