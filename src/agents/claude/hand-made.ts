// Recognises the widely copied set-up of four deny rules, a protect-env script and a passage in ~/AGENTS.md.
import { join } from 'node:path';
import { asList, asText, dig } from '../../core/json';
import { linesOf } from '../../core/text';
import { type JsonPath, parseStrict, removeAll } from '../../edits/json';
import { attempt, readText } from '../../platform/files';
import type { AgentConfig, HandMade } from '../agent';

/** The hook's script, such as `protect-env.sh` or `block_dotenv.sh`. */
const SCRIPT = /\b(protect|block|guard)[-_](dot)?env\w*\.sh\b/;
/** Read and Edit rules for `.env` and `.env.*` at any depth. */
const RULE = /^(Read|Edit)\(\*\*\/\.env(\.\*)?\)$/;

function scriptEntries(text: string): JsonPath[] {
  const at = ['hooks', 'PreToolUse'];
  return asList(dig(parseStrict(text), ...at)).flatMap((group, index) => {
    const handlers = asList(dig(group, 'hooks'));
    const paths = handlers.flatMap((handler, inner) =>
      SCRIPT.test(asText(dig(handler, 'command'))) ? [[...at, index, 'hooks', inner]] : [],
    );
    return paths.length > 0 && paths.length === handlers.length ? [[...at, index]] : paths;
  });
}

function withoutEntries(text: string): string {
  const at = ['permissions', 'deny'];
  const rules = asList(dig(parseStrict(text), ...at)).flatMap((rule, index) =>
    RULE.test(asText(rule)) ? [[...at, index]] : [],
  );
  return removeAll(text, [...rules, ...scriptEntries(text)]);
}

/** One point of the passage, in French or English. A bullet needs every `required` mark, and `typical` ones break a tie. */
interface Point {
  readonly required: readonly RegExp[];
  readonly typical: readonly RegExp[];
}

const BLOCKS = /bloqu|block/i;
const NEVER_READ: Point = {
  required: [/\.env\*/, /\b(lis|lit|lire|read)\b/i],
  typical: [/\.env\.example/, /JSON\.stringify/, /base64/],
};
const TEST_PRESENCE: Point = {
  required: [/process\.env/, /pr[ée]sence/i],
  typical: [/Boolean\(/, /valeur|value/i],
};
const NAMES_THE_SCRIPT: Point = {
  required: [SCRIPT, /bloqu|block|secret/i],
  typical: [/\.env\*/, /Bash/, /commit/],
};
const STOP_AND_ASK: Point = {
  // A point about a hook of git's is the user's own.
  required: [/hook/i, BLOCKS, /demande-moi|ask me/i, /^(?![\s\S]*(\bgit\b|commit|husky))/i],
  typical: [/secret/i, /permission/i, /--env-file/],
};

const BULLET = /^\uFEFF?([-*+•]|\d+[.)])\s/;
/** An indented line that starts no list of its own. */
const CONTINUATION = /^[ \t]+(?![-*+•] )\S/;
const HEADING = /^\uFEFF?#/;
/** Such as `## Secrets and environment variables`, in French too. */
const PASSAGE_TITLE = /^.{0,10}secrets?\b.{0,30}environ.{0,40}\s*$/i;

/** The numbers of a bullet's lines. */
type Bullet = number[];

/** The bullets of each list. Blank and indented lines do not end a list. */
function listsIn(lines: readonly string[]): Bullet[][] {
  const lists: Bullet[][] = [[]];
  for (const [at, line] of lines.entries()) {
    const list = lists.at(-1) as Bullet[];
    const bullet = list.at(-1);
    if (BULLET.test(line)) list.push([at]);
    else if (CONTINUATION.test(line) && bullet?.at(-1) === at - 1) bullet.push(at);
    else if (/^\S/.test(line)) lists.push([]);
  }
  return lists;
}

/** At most one bullet for each point, so that the user's own bullets on the same subject stay. */
function passageBullets(list: readonly Bullet[], lines: readonly string[]): Bullet[] {
  const marksIn = (bullet: Bullet, marks: readonly RegExp[]): number =>
    marks.filter((mark) => mark.test(bullet.map((at) => lines[at]).join(''))).length;
  const bestFor = ({ required, typical }: Point): Bullet | undefined =>
    list
      .filter((bullet) => marksIn(bullet, required) === required.length)
      .sort((a, b) => marksIn(b, typical) - marksIn(a, typical))[0];
  const script = bestFor(NAMES_THE_SCRIPT);
  const others = [NEVER_READ, TEST_PRESENCE, STOP_AND_ASK].map(bestFor).filter((bullet) => bullet !== undefined);
  return script && others.some((bullet) => bullet !== script) ? [...new Set([script, ...others])] : [];
}

/** The title above a list that goes as a whole, unless it also heads text that stays. */
function titleLines(list: readonly Bullet[], lines: readonly string[]): number[] {
  const [first = 0, last = 0] = [list[0]?.[0], list.at(-1)?.at(-1)];
  const titleAt = lines.slice(0, first).findLastIndex((line) => line.trim());
  const title = lines[titleAt] ?? '';
  const next = lines.slice(last + 1).find((line) => line.trim());
  const headsMore = HEADING.test(title) && next !== undefined && !HEADING.test(next);
  if (!PASSAGE_TITLE.test(title) || headsMore) return [];
  return Array.from({ length: first - titleAt }, (_, offset) => titleAt + offset);
}

function withoutPassage(text: string): string {
  const lines = linesOf(text);
  const dropped = listsIn(lines).flatMap((list) => {
    const bullets = passageBullets(list, lines);
    const isWholeList = bullets.length > 0 && bullets.length === list.length;
    return [...bullets.flat(), ...(isWholeList ? titleLines(list, lines) : [])];
  });
  return lines.filter((_, at) => !dropped.includes(at)).join('');
}

export function findHandMade({ machine, folder }: AgentConfig): HandMade[] {
  const [settings, instructions] = [join(folder, 'settings.json'), join(machine.home, 'AGENTS.md')];
  const hasHook = attempt(() => scriptEntries(readText(settings) ?? '{}').length > 0);
  const passage = readText(instructions) ?? '';
  const hasPassage = withoutPassage(passage) !== passage;
  return [
    ...(hasHook || (hasPassage && readText(settings)) ? [{ path: settings, without: withoutEntries }] : []),
    ...(hasPassage ? [{ path: instructions, without: withoutPassage }] : []),
  ];
}
