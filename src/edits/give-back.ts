// Undoes an earlier removal in a file that its owner may have edited since.
import { asList, dig, isObject, sameJson } from '../core/json';
import { lineEndOf, linesOf } from '../core/text';
import { addItems, includesJson, parseStrict, withList } from './json';

/** A file's text before and after some of its lines, or some items of its JSON lists, were taken out. */
export interface Removal {
  readonly before: string;
  readonly after: string;
}

/** Puts each removed line back below the nearest line that stood above it and is still there. */
export function giveLinesBack(current: string, { before, after }: Removal): string {
  if (current === after) return before;
  const trimmedLines = (text: string): string[] => linesOf(text).map((line) => line.trimEnd());
  const lines = linesOf(current);
  const kept = trimmedLines(after);
  const lineEnd = lineEndOf(current || before);
  const present = new Set(trimmedLines(current));
  const removed = trimmedLines(before).filter((line) => line && !kept.includes(line));
  if (removed.every((line) => present.has(line))) return current;

  let place = 0;
  let givesBack = false;
  for (const line of trimmedLines(before)) {
    const wasKept = line === kept[0];
    if (wasKept) kept.shift();
    const found = lines.findIndex((other, at) => at >= place && other.trimEnd() === line);
    // Blank lines are everywhere, so only one at this very place is the same line.
    const isThere = line ? found >= 0 : found === place;
    // A blank line comes back only below a line that does.
    const wasRemoved: boolean = line ? !wasKept && !present.has(line) : givesBack;
    givesBack = !isThere && wasRemoved;
    if (isThere) place = found + 1;
    else if (givesBack) lines.splice(place++, 0, line + lineEnd);
  }
  return lines.map((line, at) => (at < lines.length - 1 && !line.endsWith('\n') ? line + lineEnd : line)).join('');
}

/** The keys that lead to each list. */
function listPaths(value: unknown, at: string[] = []): string[][] {
  if (Array.isArray(value)) return [at];
  return isObject(value) ? Object.entries(value).flatMap(([key, inner]) => listPaths(inner, [...at, key])) : [];
}

/** The items that `others` lacks. Of a group of hooks, that is the group with the hooks that it lacks. */
function itemsMissingFrom(others: readonly unknown[], items: readonly unknown[]): unknown[] {
  const otherHooks = others.flatMap((group) => asList(dig(group, 'hooks')));
  return items.flatMap((item) => {
    if (!isObject(item) || !Array.isArray(item.hooks)) return includesJson(others, item) ? [] : [item];
    const hooks = item.hooks.filter((hook) => !includesJson(otherHooks, hook));
    return hooks.length > 0 ? [{ ...item, hooks }] : [];
  });
}

/** Puts the removed items back into their JSON lists. */
export function giveItemsBack(current: string, { before, after }: Removal): string {
  if (current === after) return before;
  const listAt = (text: string, path: readonly string[]): unknown[] => asList(dig(parseStrict(text), ...path));
  let text = current.trim() ? current : '{}\n';
  for (const path of listPaths(parseStrict(before))) {
    const original = listAt(before, path);
    const missing = itemsMissingFrom(listAt(text, path), itemsMissingFrom(listAt(after, path), original));
    if (missing.length === 0) continue;
    text = withList(text, path);
    // Order counts among deny rules: an exception that followed them has to follow them again.
    text = addItems(text, path, missing, !sameJson(original.at(-1), missing.at(-1)));
  }
  return text;
}
