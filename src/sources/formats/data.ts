// Turns parsed JSON, YAML, TOML or INI into a flat list of settings.
import { isObject, type JsonObject, parseOrUndefined } from '../../core/json';
import type { Setting } from './setting';

const NAME_KEYS = ['name', 'key', 'label', 'parameterkey', 'secretkey', 'id'];
const VALUE_KEYS = ['value', 'parametervalue', 'secretvalue', 'currentvalue'];
const SECRET_TYPES = ['concealed', 'secret', 'securestring', 'password', 'encrypted'];
/** `-e NAME=value` and `--token=value` in a list of arguments, and `NAME=value` in a Compose file. */
const ASSIGNMENT = /^-{0,2}([A-Za-z_][\w.-]*)=(?!=?$)(.*)$/s;
const FLAG = /^--([a-z][\w-]*)$/i;

function inList(list: readonly unknown[], keys: readonly string[], isSensitive?: boolean): Setting[] {
  return list.flatMap((item, at) => {
    if (typeof item !== 'string') return flatten(item, keys, isSensitive);
    const [, name, value] = ASSIGNMENT.exec(item) ?? [];
    if (name) return flatten(value, [...keys, name], isSensitive);
    const flag = item.startsWith('-') ? undefined : FLAG.exec(String(list[at - 1]).replace(/^-k$/, '--key'))?.[1];
    return flatten(item, flag ? [...keys, flag] : keys, isSensitive);
  });
}

/** `{ name: 'TOKEN', value: '…' }` is one setting called TOKEN. Gives its name, and the key that holds its value. */
function asPair(object: JsonObject): { nameKey?: string; valueKey?: string } {
  const keys = Object.keys(object);
  const valueKey = keys.find((key) => VALUE_KEYS.includes(key.toLowerCase()));
  if (!valueKey) return {};
  const named = NAME_KEYS.map((name) => keys.find((key) => key.toLowerCase() === name));
  return { valueKey, nameKey: named.find((key) => key && typeof object[key] === 'string') };
}

function inObject(object: JsonObject, keys: readonly string[], isSensitive?: boolean): Setting[] {
  const { nameKey, valueKey } = asPair(object);
  return Object.entries(object).flatMap(([key, value]) => {
    if (key === nameKey) return [];
    if (key === valueKey) {
      const type = String(object.type ?? object.Type).toLowerCase();
      const isMarked =
        typeof object.sensitive === 'boolean' ? object.sensitive : SECRET_TYPES.includes(type) || undefined;
      return flatten(value, nameKey ? [...keys, String(object[nameKey])] : keys, isSensitive || isMarked);
    }
    const isSecretData = object.kind === 'Secret' && (key === 'data' || key === 'stringData');
    return flatten(value, [...keys, key], isSecretData || key === 'SecretString' || isSensitive);
  });
}

export function flatten(data: unknown, keys: readonly string[] = [], isSensitive?: boolean): Setting[] {
  if (Array.isArray(data)) return inList(data, keys, isSensitive);
  if (isObject(data) && !(data instanceof Date)) return inObject(data, keys, isSensitive);
  const value = String(data ?? '');
  const inner = value.startsWith('{') ? parseOrUndefined(value) : undefined;
  return inner ? flatten(inner, keys, isSensitive) : [{ keys, value, isSensitive }];
}
