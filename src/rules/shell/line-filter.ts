// Pipes the output of a whole bash line through the filter. No command of the line changes, so the user's rules for
// them still apply, and so does all that they write to files.
import { shellWord } from '../../core/text';
import { parsePosix } from '../parse/posix';
import { type Locate, locateInLine, mayRunLong, namesIn } from './long-running';
import { shownCommands } from './shown-commands';

/** The filter's script bears this name. `cut -b 1-` changes nothing, so an agent asks no approval for it. */
export const LINE_FILTER_NAME = 'cut';
/** It tells the filter which commands print. */
export const LINE_VARIABLE = 'SEREIN_LINE';

/** The pipeline gives the line's exit status, while the line's own pipelines work as ever. */
const OPENING = 'set -o pipefail; { set +o pipefail; ';
const CLOSING = '\n} 2>&1 | PATH=';
const FILTER = `${LINE_VARIABLE}=$BASH_EXECUTION_STRING ${LINE_FILTER_NAME} -b 1-`;

/** These wait, or run other commands. An empty name is one that is not plain text. */
const WAITS_OR_RUNS = new Set(['', ...namesIn('sleep wait exec command eval source .')]);
const RUNS_GIT_HOOKS = namesIn('commit push pull merge rebase am');
/** A substitution or a function, whose commands are not among those that are shown. */
const HIDES_COMMANDS = /\$\(|`|\(\) *\{/;

export function lineMayRunLong(line: string, locate: Locate): boolean {
  const { root, partial } = parsePosix(line);
  if (partial) return false;
  const isLong = (words: readonly string[]): boolean =>
    WAITS_OR_RUNS.has(words[0] ?? 'no program') ||
    (words[0] === 'git' && words.some((word) => RUNS_GIT_HOOKS.has(word))) ||
    // `env PATH="$HOME/bin:$PATH" npm test`.
    (words[0] === 'env' && words.includes('')) ||
    mayRunLong(words, locateInLine(line, locate));
  return HIDES_COMMANDS.test(line) || shownCommands(root).some(({ words }) => isLong(words));
}

/** `folder` holds the filter's script. */
export const withLineFilter = (line: string, folder: string): string =>
  `${OPENING}${line}${CLOSING}${shellWord(folder)}:"$PATH" ${FILTER}`;

/** The line as it was. A model that has seen the filter may write it itself. */
export const withoutLineFilter = (line: string): string =>
  line.startsWith(OPENING) && line.endsWith(FILTER) ? line.slice(OPENING.length, line.lastIndexOf(CLOSING)) : line;
