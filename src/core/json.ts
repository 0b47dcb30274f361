// Reading JSON whose shape is not known, and comparing and writing it.

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isTextList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');

export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The value at a path of keys, or undefined where the path ends early. */
export const dig = (value: unknown, ...path: (string | number)[]): unknown =>
  path.reduce((inner, key) => (inner as JsonObject | null | undefined)?.[key], value);

export function parseOrUndefined(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}

const sortKeys = (_: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** The same for any order of keys: agents reorder them when they save their settings. */
export const canonicalJson = (value: unknown): string => JSON.stringify(value, sortKeys);

export const sameJson = (a: unknown, b: unknown): boolean => canonicalJson(a) === canonicalJson(b);

export const jsonFile = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
