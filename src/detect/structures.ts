// Takes apart a value that holds several: a list, JSON or a connection string.
import type { Hints } from './hints';
import { isSecretName, mayNameOwner } from './variable-names';

export interface InnerSetting {
  readonly key: string;
  readonly text: string;
}

const JSON_PAIR = /"([\w.-]{1,80})"\s*:\s*"((?:\\.|[^"\\])*)"/g;
/** One setting of `Server=db;User Id=sa` or `cache:6380,ssl=True`. */
const SETTING = /(?:^|[;, ])([A-Za-z][\w ]{0,30})=((?:(?!,[A-Za-z]\w*=)[^;\s]){2,})/g;
/** In a connection string or a list of cookies, these names mean something else than in the environment. */
const NAMES_IN_STRUCTURE = new Map(Object.entries({ PWD: 'password', sid: 'session' }));

const isJson = (value: string): boolean => /^[[{]/.test(value);

/** Empty where the value is no such structure. */
export function settingsInside(value: string): InnerSetting[] {
  const pairs = [...value.matchAll(isJson(value) ? JSON_PAIR : SETTING)];
  if (pairs.length < 2 && !isJson(value)) return [];
  return pairs.map(([, key = '', text = '']) => ({ key: NAMES_IN_STRUCTURE.get(key) ?? key, text }));
}

/** In `USER_PASSWORDS={"anna": "…"}`, the keys say whose the values are, and the outer name what they are. */
export function valuesByOwner(name: string, value: string, hints?: Hints): string[] {
  const settings = isJson(value) && isSecretName(name, hints) ? settingsInside(value) : [];
  if (settings.some(({ key }) => isSecretName(key, hints))) return [];
  return settings.filter(({ key }) => mayNameOwner(key)).map(({ text }) => text);
}
