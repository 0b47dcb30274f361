import type { FileEdit } from '../rules/call';

const linesOf = (body: string, marks: string): string =>
  body
    .split('\n')
    .filter((line) => line && marks.includes(line.charAt(0)))
    .map((line) => line.slice(1))
    .join('\n');

/** The edits of a patch in the `*** Begin Patch` format. */
export function patchEdits(patch: string): FileEdit[] {
  const [, ...sections] = patch.replaceAll('\r\n', '\n').split(/^[ \t]*\*\*\* (?=(?:Add|Update|Delete) File: )/m);
  return sections.flatMap((section) => {
    const [, action, name = '', body = ''] = /^(\w+) File: (.*)\n?([\s\S]*)/.exec(section) ?? [];
    const path = name.trim();
    const content = linesOf(body, '+');
    if (action !== 'Update') return [{ path, content }];
    const moved = /^\*\*\* Move to: (.*)/m.exec(body)?.[1]?.trim();
    return [{ path, content, replaces: linesOf(body, '-') }, ...(moved ? [{ path: moved, content }] : [])];
  });
}
