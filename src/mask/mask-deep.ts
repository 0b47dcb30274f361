import { isObject } from '../core/json';
import { FRAGMENT } from './forms';
import type { Masker } from './masker';

/** Providers reject a signed reasoning block that was changed. */
const SIGNED_TYPES = new Set(['thinking', 'redacted_thinking', 'reasoning']);
const SIGNED_KEYS = new Set(['thoughtSignature', 'thinkingSignature', 'encrypted_content']);
/** PNG, JPEG, GIF, WebP or PDF in base64. A picture is told by its data, since a tool may call anything an image. */
const PICTURE = /^(data:[\w/]+;base64,)?(iVBORw0KGgo|\/9j\/|R0lGOD|UklGR|JVBERi0)[A-Za-z\d+/]*=*$/;

/** Changes each text in a JSON value, and with `rename` each key. What holds no change is returned as the same object. */
function mapTexts<T>(root: T, change: (text: string, key: string) => string, rename = (key: string): string => key): T {
  function mapped(value: unknown, key: string): unknown {
    if (SIGNED_KEYS.has(key) || (isObject(value) && SIGNED_TYPES.has(value.type as string))) return value;
    if (typeof value === 'string') return PICTURE.test(value) ? value : change(value, key);
    if (typeof value !== 'object' || !value || ArrayBuffer.isView(value)) return value;
    const entries = Object.entries(value);
    const changed = entries.map(([inner, item]) => [rename(inner), mapped(item, inner)] as const);
    if (changed.every(([inner, item], at) => inner === entries[at]?.[0] && Object.is(item, entries[at][1])))
      return value;
    return Array.isArray(value) ? changed.map(([, item]) => item) : Object.fromEntries(changed);
  }
  return mapped(root, '') as T;
}

export interface MaskedValue<T> {
  readonly value: T;
  readonly names: readonly string[];
}

export function maskDeep<T>(value: T, masker: Masker): MaskedValue<T> {
  const names = new Set<string>();
  const mask = (text: string): string => {
    const result = masker.mask(text);
    for (const name of result.names) names.add(name);
    return result.text;
  };
  // A tool's result can be a table by token. Shorter keys are the format's own.
  const masked = mapTexts(value, mask, (key) => (key.length < FRAGMENT ? key : mask(key)));
  return { value: masked, names: [...names] };
}

/** Replaces every text but the tags that give the value its shape: an agent ignores a replacement of another shape. */
export const withheld = <T>(value: T, notice: string): T =>
  mapTexts(value, (text, key) =>
    !text || /^(type|mode|role|status|model|tool_use_id|media_type|mimeType)$/.test(key) ? text : notice,
  );

export function textsIn(value: unknown): string[] {
  const texts: string[] = [];
  mapTexts(value, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}
