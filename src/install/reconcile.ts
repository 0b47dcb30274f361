// Brings the text of one file to the wanted parts, touching only what is Serein's. Removal is the case of no parts.
import type { Entries, Part } from '../agents/agent';
import { asList, dig, isObject, sameJson } from '../core/json';
import { addItems, includesJson, type JsonPath, parseStrict, prefixesOf, removeAll, withList } from '../edits/json';
import { withBlock, withoutBlock } from '../edits/markdown';
import { type ArrayItems, holdsHookCommand, type OwnedContent } from '../state/record';

/** What is Serein's in a file, for whichever agents. */
export type Ownership = Omit<OwnedContent, 'agents'>;

export interface Reconciled {
  readonly text: string | null;
  readonly owned: Ownership;
}

const isSereinHook = (value: unknown): boolean => isObject(value) && holdsHookCommand(JSON.stringify(value));
const entriesIn = (parts: readonly Part[]): Entries[] => parts.filter((part) => part.kind === 'entries');

/**
 * For a file with no record, as after a sync from another machine: if it has Serein's hook, its entries are
 * Serein's.
 */
export function presumedOwnership(text: string | null, parts: readonly Part[]): Ownership {
  const slots = holdsHookCommand(text) ? entriesIn(parts).map(({ at, values }) => ({ at, values })) : [];
  return { kind: parts[0]?.kind ?? 'file', slots, containers: slots.flatMap(({ at }) => prefixesOf(at)) };
}

/** Serein's items in a list. Of two equal items, the second is the user's. */
function ownedItems(items: unknown[], { at, values }: ArrayItems): { path: JsonPath; value: unknown }[] {
  const unclaimed = [...values];
  return items.flatMap((value, index) => {
    const claimed = unclaimed.findIndex((other) => sameJson(other, value));
    if (claimed >= 0) unclaimed.splice(claimed, 1);
    else if (!isSereinHook(value)) return [];
    // The user may have put a hook of their own into Serein's group.
    const handlers = asList(dig(value, 'hooks'));
    if (handlers.every(isSereinHook)) return [{ path: [...at, index], value }];
    return handlers.flatMap((handler, inner) =>
      isSereinHook(handler) ? [{ path: [...at, index, 'hooks', inner], value: handler }] : [],
    );
  });
}

/** Removes those of the objects and arrays that are empty, the innermost first. */
function withoutEmptyContainers(start: string, containers: Ownership['containers']): string {
  const isEmpty = (value: unknown): boolean =>
    (isObject(value) || Array.isArray(value)) && Object.keys(value).length === 0;
  let text = start;
  for (const path of containers.toSorted((a, b) => b.length - a.length)) {
    if (isEmpty(dig(parseStrict(text), ...path))) text = removeAll(text, [path]);
  }
  return text;
}

function reconcileEntries(start: string, owned: Ownership, parts: readonly Entries[]): Reconciled {
  let text = start;
  const ownedAfter: ArrayItems[] = [];
  const containers = [...owned.containers];
  const toEmpty = owned.slots
    .filter(({ at }) => !parts.some((part) => sameJson(part.at, at)))
    .map(({ at }) => ({ at, values: [], first: false }));

  for (const { at, values, first = false } of [...parts, ...toEmpty]) {
    const items = asList(dig(parseStrict(text), ...at));
    const ours = ownedItems(items, owned.slots.find((array) => sameJson(array.at, at)) ?? { at, values: [] });
    const current = ours.map(({ value }) => value);
    // An item that the user has written too is not added again, and stays theirs.
    const wanted = values.filter((value) => includesJson(current, value) || !includesJson(items, value));
    if (wanted.length > 0) ownedAfter.push({ at, values: wanted });
    if (sameJson(current, wanted)) continue;

    const oldPaths = ours.map(({ path }) => path);
    text = removeAll(text, oldPaths);
    if (wanted.length === 0) continue;
    const settings = parseStrict(text);
    const absent = prefixesOf(at).filter((path) => dig(settings, ...path) === undefined);
    containers.push(...absent.filter((path) => !includesJson(containers, path)));
    text = addItems(withList(text, at), at, wanted, first);
  }

  text = withoutEmptyContainers(text, containers);
  const settings = parseStrict(text);
  const remaining = containers.filter((path) => dig(settings, ...path) !== undefined);
  return { text, owned: { ...owned, slots: ownedAfter, containers: remaining } };
}

/** Throws a UserError for a file that the agent would reject. */
export function reconcile(text: string | null, owned: Ownership, parts: readonly Part[]): Reconciled {
  const [part] = parts;
  if (!part && text === null) return { text, owned };
  const content = part && part.kind !== 'entries' ? part.content : undefined;
  // Git on Windows changes the line ends of synced files, which changes nothing for the agent.
  if (owned.kind === 'file')
    return { text: text?.replaceAll('\r\n', '\n') === content ? text : (content ?? null), owned };

  const entries = entriesIn(parts);
  const blank = part?.initial ?? (owned.kind === 'block' ? '' : '{}\n');
  const started = text === null ? { ...owned, createdAs: blank } : owned;
  let result: Reconciled;
  if (owned.kind === 'block') {
    result = {
      text: content === undefined ? withoutBlock(text ?? '') : withBlock(text ?? blank, content),
      owned: started,
    };
  } else {
    const json = text?.trim() ? text : blank;
    entries[0]?.validate(json);
    result = reconcileEntries(json, started, entries);
    if (result.text === json && !part) result = { ...result, text };
  }
  // A file that Serein created goes again, unless the user has written in it.
  const isLeftBlank = !part && result.text?.trim() === started.createdAs?.trim();
  return isLeftBlank ? { ...result, text: null } : result;
}
