// Keeps one marked block in a Markdown file that is otherwise the user's.
import { say, UserError } from '../core/message';
import { lineAt, lineEndOf } from '../core/text';

const START = '<!-- serein:start -->';
const END = '<!-- serein:end -->';

/** A marker counts only alone on its line, so that a document can quote it. */
const MARKER_LINE = /(?<=^\uFEFF?)<!-- serein:(?:start|end) -->(?=[ \t]*$)/gm;

const markedBlock = (body: string): string => `${START}\n${body}\n${END}`;

function findBlock(text: string): { start: number; end: number } | undefined {
  const [first, second] = text.matchAll(MARKER_LINE);
  if (!first) return undefined;
  if (first[0] === START && second?.[0] === END) return { start: first.index, end: second.index + END.length };
  const line = lineAt(text, first.index);
  throw new UserError(say('the Serein marker on line {0} has lost its partner', line), line);
}

/** Replaces the block, or adds it at the end after a blank line. */
export function withBlock(text: string, body: string): string {
  const lineEnd = lineEndOf(text);
  const block = markedBlock(body).replaceAll('\n', lineEnd);
  const found = findBlock(text);
  if (found) return text.slice(0, found.start) + block + text.slice(found.end);
  if (/^\uFEFF?$/.test(text)) return text + block + lineEnd;
  // The file ends as it did before, which lets removal tell what was added.
  return text.endsWith('\n') ? text + lineEnd + block + lineEnd : text + lineEnd + lineEnd + block;
}

/** Takes every block out, with the line breaks that `withBlock` put around it. */
export function withoutBlock(text: string): string {
  const found = findBlock(text);
  if (!found) return text;
  const [before, after] = [text.slice(0, found.start), text.slice(found.end)];
  if (!after) return before.replace(/(\r?\n){1,2}$/, '');
  const withoutBlankLine = before.replace(/(?<=\n)\r?\n$/, '');
  const fromNextLine = after.replace(/^[ \t]*\r?\n/, '');
  return withoutBlock(withoutBlankLine + fromNextLine);
}

/** The block as it stands in the text, with its markers. */
export function blockIn(text: string): string | undefined {
  const found = findBlock(text);
  return found && text.slice(found.start, found.end);
}
