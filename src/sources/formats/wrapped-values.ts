// Values that are written over several lines. Put on one, they are found by their label like any other.
import { followedBy, inSequence } from '../../detect/patterns';

/** `<<EOT`, one line and `EOT`, as in Terraform, Ruby and PHP. A longer block is a document, with labels of its own. */
const BLOCK_OF_ONE_LINE = /<<[<~-]?['"]?([A-Za-z_]\w{0,40})\b.{0,20}\n(.{1,4000})\n[ \t]*\1\b/g;
/** As in Java's properties. Where a space stands before the backslash, or more than one word follows, a command goes on. */
const CONTINUATION = inSequence([/(?<=[^\s\\]|[=:] )\\\n[ \t]*/, followedBy(/[^\s=]+=*\\?$/)], 'gm');
/** The end of one string and the start of the next, with a line break and at most a `+` or PHP's `.` between them. */
const JOINT_OF_STRINGS = /(?<!['"])(['"])[ \t]*(?:[+.][ \t]*)?\n[ \t]+(?:[+.][ \t]*)?\1(?!\1)/g;

/** A generated password can start with `<<` too, and goes on in both letter cases. */
const ONLY_BLOCK_START = /^<<[<~-]?['"]?(?:[A-Z_]+|eo[a-z])['"]?$/;

/** What a reader by line takes for the value of `name = <<EOT`. */
export const isBlockStart = (value: string): boolean => ONLY_BLOCK_START.test(value);

const unwrapped = (text: string): string =>
  text
    .replace(BLOCK_OF_ONE_LINE, (_, _word, line: string) => JSON.stringify(line.trim()))
    .replace(CONTINUATION, '')
    .replace(JOINT_OF_STRINGS, '');

/** The text, and the same with such values on one line. Which of the two a format means is not always known. */
export function withValuesUnwrapped(text: string): string[] {
  const withLineFeeds = text.replace(/\r\n?/g, '\n');
  const joined = unwrapped(withLineFeeds);
  return joined === withLineFeeds ? [text] : [text, joined];
}
