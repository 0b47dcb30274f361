import { isObject } from '../core/json';
import { unique } from '../core/text';
import type { Secret } from '../detect/classify';
import { FRAGMENT } from './forms';
import type { Masker, MaskOptions } from './masker';

/** Providers reject a signed reasoning block that was changed. */
const SIGNED_TYPES = new Set(['thinking', 'redacted_thinking', 'reasoning']);
const SIGNED_KEYS = new Set(['thoughtSignature', 'thinkingSignature', 'encrypted_content']);
/** PNG, JPEG, GIF, WebP or PDF in base64. A picture is told by its data, since a tool may call anything an image. */
const PICTURE = /^(data:[\w/]+;base64,)?(iVBORw0KGgo|\/9j\/|R0lGOD|UklGR|JVBERi0)[A-Za-z\d+/]*=*$/;

const isSigned = (value: unknown, key: string): boolean =>
  SIGNED_KEYS.has(key) || (isObject(value) && SIGNED_TYPES.has(value.type as string));

export interface DeepOptions extends MaskOptions {
  /** The value is a request to the model's provider, whose signed blocks must stay. In a tool's output, none is signed. */
  readonly isRequest?: boolean;
}

/** Changes each text in a JSON value, and with `rename` each key. What holds no change is returned as the same object. */
function mapTexts<T>(
  root: T,
  change: (text: string, key: string) => string,
  { isRequest }: DeepOptions,
  rename = (key: string): string => key,
): T {
  function mapped(value: unknown, key: string): unknown {
    if (isRequest && isSigned(value, key)) return value;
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
  readonly secrets?: readonly Secret[];
}

export function maskDeep<T>(value: T, masker: Masker, options: DeepOptions = {}): Required<MaskedValue<T>> {
  const secrets = new Set<Secret>();
  const mask = (text: string): string => {
    const result = masker.mask(text, options);
    for (const secret of result.secrets) secrets.add(secret);
    return result.text;
  };
  // A tool's result can be a table by token. Shorter keys are the format's own.
  const masked = mapTexts(value, mask, options, (key) => (key.length < FRAGMENT ? key : mask(key)));
  return { value: masked, names: unique([...secrets].map(({ name }) => name)), secrets: [...secrets] };
}

/** Replaces every text but the tags that give the value its shape: an agent ignores a replacement of another shape. */
export const withheld = <T>(value: T, notice: string, options: DeepOptions = {}): T =>
  mapTexts(
    value,
    (text, key) =>
      !text || /^(type|mode|role|status|model|tool_use_id|media_type|mimeType)$/.test(key) ? text : notice,
    options,
  );

export function textsIn(value: unknown): string[] {
  const texts: string[] = [];
  mapTexts(
    value,
    (text) => {
      texts.push(text);
      return text;
    },
    {},
  );
  return texts;
}
