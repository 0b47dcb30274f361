// Adds to and removes from strict JSON by splicing its text, so that all else stays byte for byte.
import { findNodeAtLocation, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { dig, isObject, type JsonObject, sameJson } from '../core/json';
import { say, UserError } from '../core/message';
import { lineAt, lineEndOf } from '../core/text';

export type JsonPath = readonly (string | number)[];

export const includesJson = (list: readonly unknown[], value: unknown): boolean =>
  list.some((item) => sameJson(item, value));

/** A space takes its place, which keeps the offsets. */
const withoutByteOrderMark = (text: string): string => text.replace(/^\uFEFF/, ' ');

function findRepeatedKey(node: Node): Node | undefined {
  const keys = node.type === 'object' ? (node.children ?? []).map((property) => property.children?.[0]) : [];
  const repeated = keys.find((key, at) => keys.findIndex((other) => other?.value === key?.value) < at);
  return repeated ?? node.children?.map(findRepeatedKey).find(Boolean);
}

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(withoutByteOrderMark(text), errors, { disallowComments: true, allowTrailingComma: false });
  if (errors[0] || tree?.type !== 'object') {
    const line = lineAt(text, errors[0]?.offset ?? 0);
    throw new UserError(say('line {0} is not valid JSON (comments and trailing commas are not allowed)', line), line);
  }
  const repeated = findRepeatedKey(tree);
  if (repeated) {
    const line = lineAt(text, repeated.offset);
    throw new UserError(say('line {0} repeats a key', line), line);
  }
  return tree;
}

/** Throws a UserError, with the line, for anything but one strict JSON object. */
export function parseStrict(text: string): JsonObject {
  treeOf(text);
  return JSON.parse(withoutByteOrderMark(text));
}

/** The error for a value of the wrong type. Where the value is absent, it has the line of its nearest parent. */
export function wrongType(text: string, path: JsonPath): UserError {
  const tree = treeOf(text);
  const nearest = path.map((_, cut) => findNodeAtLocation(tree, path.slice(0, path.length - cut))).find(Boolean);
  const line = lineAt(text, nearest?.offset ?? 0);
  return new UserError(say('"{0}" on line {1} has the wrong type', path.join('.'), line), line);
}

export const lineOf = (text: string, path: JsonPath): number =>
  lineAt(text, findNodeAtLocation(treeOf(text), [...path])?.offset ?? 0);

const FIRST_INDENT = /\n([ \t]+)\S/;

const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, from: number, to: number, insert = ''): string =>
  text.slice(0, from) + insert + text.slice(to);
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';

/** Puts one child, written by `write` for a given indentation step, first or last in a container. */
function withChild(text: string, container: Node, first: boolean, write: (step: string) => string): string {
  const lineEnd = lineEndOf(text);
  const step = FIRST_INDENT.exec(text)?.[1] ?? '  ';
  const indented = (indent: string): string => write(step).replaceAll('\n', lineEnd + indent);
  const neighbour = container.children?.at(first ? 0 : -1);
  if (!neighbour) {
    const outer = indentAt(text, container.offset);
    const inside = lineEnd + outer + step + indented(outer + step) + lineEnd + outer;
    return splice(text, container.offset + 1, endOf(container) - 1, inside);
  }
  const isOnOwnLine = /\n[ \t]*$/.test(text.slice(container.offset, neighbour.offset));
  const indent = indentAt(text, neighbour.offset);
  const [gap, child] = isOnOwnLine ? [lineEnd + indent, indented(indent)] : [' ', write('')];
  return first
    ? splice(text, neighbour.offset, neighbour.offset, `${child},${gap}`)
    : splice(text, endOf(neighbour), endOf(neighbour), `,${gap}${child}`);
}

/** Parses the spliced text again, and compares it with the same change made to the value. */
function confirmEdit(before: string, after: string, change: (value: JsonObject) => void): string {
  const intended = parseStrict(before);
  change(intended);
  if (!sameJson(parseStrict(after), intended)) throw new Error('A JSON edit did not give the intended value.');
  return after;
}

/** Adds a key that is absent to the object that holds `path`. */
function addProperty(text: string, path: readonly string[], value: unknown): string {
  const [parentPath, key = ''] = [path.slice(0, -1), path.at(-1)];
  const parent = findNodeAtLocation(treeOf(text), parentPath);
  if (parent?.type !== 'object') throw wrongType(text, parentPath);
  const after = withChild(
    text,
    parent,
    false,
    (step) => `${JSON.stringify(key)}: ${JSON.stringify(value, null, step)}`,
  );
  return confirmEdit(text, after, (root) => Object.assign(dig(root, ...parentPath) as JsonObject, { [key]: value }));
}

/** `['a', 'b']` gives `['a']` and `['a', 'b']`. */
export const prefixesOf = (path: readonly string[]): string[][] => path.map((_, index) => path.slice(0, index + 1));

/** Adds an empty list at `path`, and the objects around it, where they are absent. */
export function withList(start: string, path: readonly string[]): string {
  let text = start;
  for (const prefix of prefixesOf(path)) {
    if (dig(parseStrict(text), ...prefix) === undefined)
      text = addProperty(text, prefix, prefix.length === path.length ? [] : {});
  }
  return text;
}

/** Adds the values at the start or the end of the list at `path`. */
export function addItems(text: string, path: JsonPath, values: readonly unknown[], first: boolean): string {
  if (values.length === 0) return text;
  const list = findNodeAtLocation(treeOf(text), [...path]);
  if (list?.type !== 'array') throw wrongType(text, path);
  const write = (step: string): string =>
    values.map((value) => JSON.stringify(value, null, step)).join(step ? ',\n' : ', ');
  const after = withChild(text, list, first, write);
  return confirmEdit(text, after, (root) => {
    const items = dig(root, ...path) as unknown[];
    items.splice(first ? 0 : items.length, 0, ...values);
  });
}

/** Also takes the node out of its parent, so that the next removal sees the siblings that are left. */
function withoutNode(text: string, node: Node): string {
  const parent = node.parent as Node;
  const siblings = parent.children as Node[];
  const at = siblings.indexOf(node);
  siblings.splice(at, 1);
  const [previous, next] = [siblings[at - 1], siblings[at]];
  if (previous) return splice(text, endOf(previous), endOf(node));
  // Later nodes are already gone, so their offsets no longer hold.
  const rest = text.slice(endOf(node));
  if (next) return text.slice(0, node.offset) + rest.replace(/^\s*,\s*/, '');
  return text.slice(0, parent.offset + 1) + rest.trimStart();
}

/**
 * Removes items or properties, given in the order of the text, with the commas and spacing that were added for
 * them.
 */
export function removeAll(text: string, paths: readonly JsonPath[]): string {
  const tree = treeOf(text);
  const nodes = paths.flatMap((path) => {
    const value = findNodeAtLocation(tree, [...path]);
    return value?.parent?.type === 'property' ? value.parent : (value ?? []);
  });
  const after = nodes.sort((a, b) => b.offset - a.offset).reduce(withoutNode, text);
  return confirmEdit(text, after, (root) => {
    for (const path of paths.toReversed()) {
      const container = dig(root, ...path.slice(0, -1));
      if (isObject(container)) delete container[path.at(-1) as string];
      else (container as unknown[]).splice(path.at(-1) as number, 1);
    }
  });
}
