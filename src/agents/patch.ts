// Reads the patch format of Codex's apply_patch tool, which several other agents have taken over.
import type { FileEdit } from '../rules/call';

/** Where a file's section starts, as in `*** Update File: src/a.ts`. */
const SECTION_START = /^[ \t]*\*\*\* (?=(?:Add|Update|Delete) File: )/m;

/** The lines that a section adds (`+`) or removes (`-`). */
const linesMarked = (body: string, mark: '+' | '-'): string =>
  body
    .split('\n')
    .filter((line) => line.startsWith(mark))
    .map((line) => line.slice(1))
    .join('\n');

/** The edits of a patch in the `*** Begin Patch` format. */
export function patchEdits(patch: string): FileEdit[] {
  const [, ...sections] = patch.replaceAll('\r\n', '\n').split(SECTION_START);
  return sections.flatMap((section) => {
    const [, action, name = '', body = ''] = /^(\w+) File: (.*)\n?([\s\S]*)/.exec(section) ?? [];
    const path = name.trim();
    const content = linesMarked(body, '+');
    if (action !== 'Update') return [{ path, content }];
    const moved = /^\*\*\* Move to: (.*)/m.exec(body)?.[1]?.trim();
    return [{ path, content, replaces: linesMarked(body, '-') }, ...(moved ? [{ path: moved, content }] : [])];
  });
}
