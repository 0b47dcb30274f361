// The files that a script or a patch writes, as far as its text tells. What it destroys is left to undo, so this
// looks only for a mask that would be written, a secret file that would be copied, and a change to Serein's own files.
import { unique } from '../../../core/text';
import { MASK } from '../../../mask/masker';
import { fullText } from '../secrets';
import type { Shell } from '../shell';
import { textsOf, type Value } from '../value';

const MOST_PIECES = 5000;
const LONGEST_PATH = 300;
const QUOTED = String.raw`['"\x60]([^'"\x60\n]+)['"\x60]`;
/** `shutil.copy('a', 'b')` or `fs.cpSync('a', 'b')`. */
const COPIES_FILE = new RegExp(String.raw`\b(?:copy\w*|cp(?:Sync)?)\(${QUOTED}, *${QUOTED}`, 'g');
/** `rmSync('x')`, `writeFile('x')`, `open('x', 'w')` or `Path('x').write_text`. */
const CHANGES_FILE = new RegExp(
  [
    String.raw`\b(?:unlink|rm|remove|rmtree|rename|delete|writeFile|File\.write|file_put_contents)(?:Sync)?\(${QUOTED}`,
    String.raw`\bopen\(${QUOTED}, *(?:mode=)?['"]w`,
    String.raw`\bPath\(${QUOTED}\)\.(?:unlink|rename|write_)`,
  ].join('|'),
  'g',
);
const PATCH_HEADER = /^\+\+\+ /m;
/** A writing call, a file mode such as `'w'`, a redirect, an editing program, or the `w` of ed. */
const MAY_WRITE = /write|append|dump|put_contents|['"][wa]b?['"]|>|\b(sed|perl|tee)\b|^w\b/im;
/** A file that may not be there yet: a quoted name with an extension, or the target of a patch. */
const NEW_FILE = /(?<=['"`])[\w./-]+\.[a-z]+(?=['"`])|(?<=^\+\+\+ (?:b\/)?)(?!b\/)\S+/gm;
const PIECE_BREAK = /[\s'"`(),;=<>]+/;

/** A path may carry a patch's `a/` or `b/`, or be put together from its parts, as in `join('config', 'app.ini')`. */
function possiblePaths(script: string): string[] {
  const pieces = script.split(PIECE_BREAK, MOST_PIECES).filter((piece) => piece !== '/');
  return pieces.flatMap((piece, at) => [
    piece.replace(/^[ab]\//, ''),
    ...[1, 2, 3].map((count) => pieces.slice(at, at + count).join('/')),
  ]);
}

/** A script or a patch that holds a mask may write it into any file that it, or the command, names. */
export function traceMaskWrites(shell: Shell, script: Value, args: readonly Value[] = []): void {
  const { world, trace } = shell;
  const text = fullText(world, script);
  const isPatch = PATCH_HEADER.test(text);
  if (!text.match(MASK) || !(isPatch || MAY_WRITE.test(text))) return;
  const names = unique([...textsOf(args), ...possiblePaths(text)]).filter((name) => name && name.length < LONGEST_PATH);
  const holdsValue = (name: string): boolean => world.maskedNames(world.text(shell.path(name)) ?? '').length > 0;
  const scriptFiles = script.copies ?? [];
  // A script of the project's may well spell a mask, so it counts only against files that hold real values.
  const newFiles = isPatch || scriptFiles.length === 0 ? (text.match(NEW_FILE) ?? []) : [];
  const paths = unique([...names.filter(holdsValue), ...newFiles].map((name) => shell.path(name)));
  for (const path of paths) if (!scriptFiles.includes(path)) trace.write(path, { text }, 'script');
}

export function traceFileCalls(shell: Shell, code: string): void {
  const { trace } = shell;
  for (const [, from = '', to = ''] of code.matchAll(COPIES_FILE))
    trace.write(shell.path(to), trace.read(shell.path(from)), 'copy');
  for (const [, ...paths] of code.matchAll(CHANGES_FILE))
    trace.write(shell.path(paths.find(Boolean) ?? ''), { text: code }, 'script');
}
