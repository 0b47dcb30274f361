// Adds an item to a list in a JSON file of a project. Editor settings may hold comments, which json.ts rejects.
import { applyEdits, modify, type ParseError, parse } from 'jsonc-parser';
import { dig, sameJson } from '../core/json';
import { say, UserError } from '../core/message';

const BYTE_ORDER_MARK = /^\uFEFF/;

function listIn(json: string, key: string): unknown[] {
  const errors: ParseError[] = [];
  const list = dig(parse(json, errors, { allowTrailingComma: true }), key) ?? [];
  if (errors.length > 0 || !Array.isArray(list)) throw new UserError(say('"{0}" in it cannot be read as a list', key));
  return list;
}

/** Throws a UserError where the text is broken, or `key` holds something other than a list. */
export function withListed(text: string, key: string, item: string): string {
  const json = text.replace(BYTE_ORDER_MARK, '');
  const list = listIn(json, key);
  if (list.includes(item)) return text;
  const indent = /^[ \t]+(?=")/m.exec(json)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent !== '\t', tabSize: indent.length };
  const changed = applyEdits(json, modify(json, [key, -1], item, { formattingOptions }));
  if (!sameJson(listIn(changed, key), [...list, item])) throw new Error('A JSON edit did not give the intended value.');
  return (BYTE_ORDER_MARK.exec(text)?.[0] ?? '') + changed;
}
