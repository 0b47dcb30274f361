import { isObject } from '../json';
import type { Masker } from './masker';

/** Providers reject a signed reasoning block that was changed, and pictures hold no text. */
const OPAQUE_TYPES = new Set([
  'thinking',
  'redacted_thinking',
  'reasoning',
  'image',
  'image_url',
  'input_image',
  'base64',
]);
const OPAQUE_KEYS = new Set(['thoughtSignature', 'thinkingSignature', 'encrypted_content', 'inlineData']);

/** Changes each text in a JSON value. What holds no changed text is returned as the same object. */
function mapTexts<T>(value: T, change: (text: string, key: string) => string, key = ''): T {
  if (typeof value === 'string') return change(value, key) as T;
  if (typeof value !== 'object' || !value || ArrayBuffer.isView(value)) return value;
  if (OPAQUE_KEYS.has(key) || (isObject(value) && OPAQUE_TYPES.has(value.type as string))) return value;
  const entries = Object.entries(value);
  const changed = entries.map(([inner, item]) => [inner, mapTexts(item, change, inner)] as const);
  if (changed.every(([, item], at) => Object.is(item, entries[at]?.[1]))) return value;
  return (Array.isArray(value) ? changed.map(([, item]) => item) : Object.fromEntries(changed)) as T;
}

export interface MaskedValue<T> {
  readonly value: T;
  readonly names: readonly string[];
}

export function maskDeep<T>(value: T, masker: Masker): MaskedValue<T> {
  const names = new Set<string>();
  const masked = mapTexts(value, (text) => {
    const result = masker.mask(text);
    for (const name of result.names) names.add(name);
    return result.text;
  });
  return { value: masked, names: [...names] };
}

/** Replaces every text but the tags that give the value its shape: an agent ignores a replacement of another shape. */
export const withheld = <T>(value: T, notice: string): T =>
  mapTexts(value, (text, key) => (!text || /^(type|mode|role|status|model|tool_use_id)$/.test(key) ? text : notice));

export function textsIn(value: unknown): string[] {
  const texts: string[] = [];
  mapTexts(value, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}
