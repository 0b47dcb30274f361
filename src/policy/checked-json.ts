// Reads a JSON settings file against a schema, and says on which line it is wrong.
import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import * as v from 'valibot';
import { isObject, parseOrUndefined } from '../core/json';
import { say, UserError } from '../core/message';
import { lineAt } from '../core/text';

/** The line of the value at a path of keys. */
export function lineOfKey(text: string, keys: (string | number)[]): number {
  const tree = parseTree(text);
  return lineAt(text, (tree && findNodeAtLocation(tree, keys)?.offset) ?? 0);
}

function syntaxError(text: string, fileName: string): UserError {
  const errors: ParseError[] = [];
  parseTree(text, errors, { disallowComments: true });
  const offset = errors[0]?.offset ?? 0;
  const before = text.slice(0, offset).trimEnd();
  if (before.endsWith(',') && /^[\]}]/.test(text.slice(offset))) {
    const line = lineAt(text, before.length - 1);
    return new UserError(say('{0} has a comma too many on line {1}. Take it out.', fileName, line), line);
  }
  const line = lineAt(text, offset);
  if (errors[0] && printParseErrorCode(errors[0].error) === 'InvalidCommentToken')
    return new UserError(
      say('{0} has a comment on line {1}, which JSON does not allow. Take it out.', fileName, line),
      line,
    );
  return new UserError(
    say('{0} is damaged on line {1}. Mend it, or delete it to get the defaults.', fileName, line),
    line,
  );
}

/** Throws a UserError with the line of the first fault. `fileName` is how the message calls the file. */
export function parseChecked<T>(text: string, schema: v.GenericSchema<unknown, T>, fileName: string): T {
  const stored = parseOrUndefined(text);
  if (!isObject(stored)) throw syntaxError(text, fileName);
  if (typeof stored.version === 'number' && stored.version > 1) {
    const reason = say('{0} comes from a newer Serein. Update Serein.', fileName);
    throw new UserError(reason, lineOfKey(text, ['version']));
  }
  const result = v.safeParse(schema, stored, { abortEarly: true });
  if (result.success) return result.output;
  const keys = (result.issues[0].path ?? []).map(({ key }) => key as string | number);
  const line = lineOfKey(text, keys);
  const setting = keys.filter((key) => typeof key === 'string').join('.');
  throw new UserError(say('"{0}" in {1} has the wrong type, on line {2}.', setting, fileName, line), line);
}

/** A misspelt key does nothing, while its author believes that it protects. */
export function unknownKeyError(text: string, known: readonly string[], fileName: string): UserError | undefined {
  const key = Object.keys(parseOrUndefined(text) ?? {}).find((one) => !known.includes(one) && one !== '$schema');
  if (key === undefined) return undefined;
  const line = lineOfKey(text, [key]);
  return new UserError(
    say('"{0}" in {1} is no setting, on line {2}. Correct it, or take it out.', key, fileName, line),
    line,
  );
}
