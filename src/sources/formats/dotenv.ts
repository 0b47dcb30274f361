// Reads every assignment of an env file: a loader wants the winning value, but masking needs each candidate.
import { looksRandom } from '../../detect/randomness';

export interface Entry {
  readonly name: string;
  /** What a dotenv loader takes. */
  readonly value: string;
  /** What a shell, Compose or a person may take instead. */
  readonly otherReadings: readonly string[];
  readonly quote: string;
  readonly commented: boolean;
  /** Counted from 1. */
  readonly line: number;
  /** Where the line starts, and where the value as written starts and ends. */
  readonly lineStart: number;
  readonly start: number;
  readonly end: number;
}

/** `NAME=`, `export NAME = `, `NAME: ` and `# NAME=`, up to the value. */
const ASSIGNMENT = /^[ \t\uFEFF]*(#[# \t]*)?(?:export[ \t]+)?([\w.À-ɏ-]+)(?:[ \t]*=|:(?=[ \t]))[ \t]*/gm;
/** Nothing but a comment may follow a closing quote. */
const AFTER_QUOTE = /[ \t]*(?:[#;].*)?$/my;
const REST_OF_LINE = /.*/y;
/** In a shell, a comment starts only after a space. Straight after `=`, a `#` is part of the value. */
const SHELL_COMMENT = /\s#.*|^#\s.*/;
const COMMENT_AFTER_SPACE = /(^|\s)#.*/;
/** `; next command` or ` OTHER=value`. */
const NEXT_STATEMENT = /; .*| \w+=.*/;
/** A quote with no partner, a word processor's quotes, or a closing semicolon. */
const STRAY_ENDS = /^['"`‘“]|['"`;’”]$/g;
const PIECE_OF_SHELL_WORD = /'[^']*'|"[^"]*"|\\.|[^\s'"\\;]+/gy;
/** A private key that is pasted over several lines, with no quotes. */
const BARE_KEY = /-----BEGIN [A-Z\d ]+-----[^#]*?-----END [A-Z\d ]+-----/y;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** The last quote that can close the value: one that ends its line, with only escaped quotes before it. */
function closingQuote(text: string, start: number): number {
  const quote = text.charAt(start);
  let closing = -1;
  for (let at = text.indexOf(quote, start + 1); at >= 0; at = text.indexOf(quote, at + 1)) {
    if (matchAt(AFTER_QUOTE, text, at + 1) !== undefined) closing = at;
    if (text[at - 1] !== '\\') break;
  }
  return closing;
}

type Reading = Pick<Entry, 'value' | 'otherReadings' | 'quote' | 'end'>;

function readWritten(written: string, start: number): Reading {
  const quote = /^(['"`]).*\1$/s.exec(written)?.[1] ?? '';
  const inside = (quote ? written.slice(1, -1) : written).replace(/\r\n?/g, '\n');
  const value = written.startsWith('"') ? inside.replaceAll('\\n', '\n').replaceAll('\\r', '\r') : inside;
  const unescaped = value.replace(/\\(["$\\`'])|\$(\$)/g, '$1$2');
  return { value, otherReadings: [inside, unescaped], quote, end: start + written.length };
}

/** A shell joins the pieces of a word, as in `'it'\''s'` and `"a"b`. */
function asShellWord(line: string): string {
  const pieces = line.match(PIECE_OF_SHELL_WORD) ?? [];
  if (!pieces.some((piece) => /^['"\\]/.test(piece))) return '';
  return pieces.map((piece) => piece.replace(/^(['"])(.*)\1$|^\\/, '$2')).join('');
}

function readValue(text: string, start: number, commented: boolean): Reading {
  const line = matchAt(REST_OF_LINE, text, start) ?? '';
  const closing = /^['"`]/.test(line) ? closingQuote(text, start) : -1;
  // A comment ends with its line, so its quote cannot swallow the settings below.
  if (closing >= 0 && !(commented && closing > start + line.length)) {
    return readWritten(text.slice(start, closing + 1), start);
  }
  const reading = readWritten(matchAt(BARE_KEY, text, start) ?? line.replace(/#.*/, '').trimEnd(), start);
  // A shell ends the value with its statement. Other loaders read on to the comment.
  const keepingHash = line.replace(text[start - 1] === '=' ? SHELL_COMMENT : COMMENT_AFTER_SPACE, '');
  const others = [keepingHash, keepingHash.replace(NEXT_STATEMENT, '')].map((value) =>
    value.trim().replace(STRAY_ENDS, ''),
  );
  return { ...reading, otherReadings: [...reading.otherReadings, ...others, asShellWord(line)] };
}

/** The last line of a key ends in `=` or `==`, and so reads like an assignment. */
const isEndOfBase64 = (name: string, value: string): boolean =>
  (value === '' || value === '=') && /^\w+$/.test(name) && /[a-z]/.test(name) && looksRandom(name);

export function parseDotenv(text: string): Entry[] {
  const entries: Entry[] = [];
  let line = 1;
  let nextBreak = text.indexOf('\n');
  const assignment = new RegExp(ASSIGNMENT);
  for (let match = assignment.exec(text); match; match = assignment.exec(text)) {
    const name = match[2] ?? '';
    const start = assignment.lastIndex;
    if (isEndOfBase64(name, matchAt(REST_OF_LINE, text, start) ?? '')) continue;
    while (nextBreak >= 0 && nextBreak < match.index) {
      line++;
      nextBreak = text.indexOf('\n', nextBreak + 1);
    }
    const commented = match[1] !== undefined;
    const reading = readValue(text, start, commented);
    entries.push({ name, commented, line, lineStart: match.index, start, ...reading });
    assignment.lastIndex = reading.end;
  }
  return entries;
}

/** The entries that a loader uses: the last of each name. */
export const activeEntries = (text: string): Map<string, Entry> =>
  new Map(parseDotenv(text).flatMap((entry) => (entry.commented ? [] : [[entry.name, entry]])));
