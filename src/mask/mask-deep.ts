// Masks every text in a JSON value, such as a tool's result or a request to the model.
import { isObject } from '../core/json';
import { unique } from '../core/text';
import { inSequence } from '../detect/patterns';
import type { Secret } from '../detect/secret';
import { FRAGMENT } from './forms';
import type { Masker, MaskOptions } from './masker';

/** Providers reject a signed reasoning block that was changed. */
const SIGNED_TYPES = new Set(['thinking', 'redacted_thinking', 'reasoning']);
const SIGNED_KEYS = new Set(['thoughtSignature', 'thinkingSignature', 'encrypted_content']);
/** How PNG, JPEG, GIF, WebP and PDF start in base64. */
const PICTURE_START = /iVBORw0KGgo|\/9j\/|R0lGOD|UklGR|JVBERi0/;
/** A picture is told by its data, since a tool may call anything an image. */
const PICTURE = inSequence([/^(?:data:[\w/]+;base64,)?/, PICTURE_START, /[A-Za-z\d+/]*=*$/]);
/** The keys whose texts give a value its shape. */
const TAG_KEYS = new Set(['type', 'mode', 'role', 'status', 'model', 'tool_use_id', 'media_type', 'mimeType']);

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
  function mapValue(value: unknown, key: string): unknown {
    if (isRequest && isSigned(value, key)) return value;
    if (typeof value === 'string') return PICTURE.test(value) ? value : change(value, key);
    if (typeof value !== 'object' || !value || ArrayBuffer.isView(value)) return value;
    let hasChanged = false;
    const entries = Object.entries(value).map(([itemKey, item]) => {
      const entry = [rename(itemKey), mapValue(item, itemKey)] as const;
      hasChanged ||= entry[0] !== itemKey || !Object.is(entry[1], item);
      return entry;
    });
    if (!hasChanged) return value;
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  }
  return mapValue(root, '') as T;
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
  // A result can have tokens as its keys. Short keys belong to the format, and renaming one would break it.
  const masked = mapTexts(value, mask, options, (key) => (key.length < FRAGMENT ? key : mask(key)));
  return { value: masked, names: unique([...secrets].map(({ name }) => name)), secrets: [...secrets] };
}

/** Replaces every text but the tags that give the value its shape: an agent ignores a replacement of another shape. */
export const withholdTexts = <T>(value: T, notice: string, options: DeepOptions = {}): T =>
  mapTexts(value, (text, key) => (!text || TAG_KEYS.has(key) ? text : notice), options);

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
