// Values that are written over several lines. Put on one, they are found by their label like any other.
import { unique } from '../../core/text';

/** `<<EOT`, as Terraform, Ruby, PHP and shells start a block of text. The group is the word that ends it. */
const BLOCK_START = String.raw`<<[<~-]?['"]?([A-Za-z_]\w{0,40})['"]?`;
/** A longer block is a document, whose lines have labels of their own. */
const BLOCK_OF_ONE_LINE = new RegExp(String.raw`${BLOCK_START}.{0,20}\r?\n(.{1,4000})\r?\n[ \t]*\1\b`, 'g');
/** A backslash that ends a line, as in Java's properties. The next line's indent is no part of the value. */
const CONTINUATION = /(?<!\\)\\\r?\n[ \t]*/g;
/** The end of one string and the start of the next, with a line break and at most a `+` or PHP's `.` between them. */
const JOINT_OF_STRINGS = /(?<!['"])(['"])[ \t]*(?:[+.][ \t]*)?\r?\n[ \t]+(?:[+.][ \t]*)?\1(?!\1)/g;

const ONLY_BLOCK_START = new RegExp(`^${BLOCK_START}$`);

/** What a reader by line takes for the value of `name = <<EOT`. */
export const isBlockStart = (value: string): boolean => ONLY_BLOCK_START.test(value);

const unwrapped = (text: string): string =>
  text
    .replace(BLOCK_OF_ONE_LINE, (_, _word, line: string) => JSON.stringify(line.trim()))
    .replace(CONTINUATION, '')
    .replace(JOINT_OF_STRINGS, '');

/** The text, and the same with such values on one line. Which of the two a format means is not always known. */
export const withValuesUnwrapped = (text: string): string[] => unique([text, unwrapped(text)]);
