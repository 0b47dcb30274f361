// Turns parsed JSON, YAML, TOML or INI into a flat list of settings.
import { isObject, type JsonObject, parseOrUndefined } from '../../core/json';
import type { Setting } from './setting';

/** Where a value stands in its document. */
type Position = Omit<Setting, 'value'>;

/** In order of preference. */
const NAME_KEYS = ['name', 'key', 'label', 'parameterkey', 'secretkey', 'id'];
const VALUE_KEYS = ['value', 'parametervalue', 'secretvalue', 'currentvalue', 'text_value', 'string_value'];
/** What 1Password, Postman, AWS and Vercel call a secret's `type`. */
const SECRET_TYPES = ['concealed', 'secret', 'securestring', 'password', 'encrypted'];
/** `-e NAME=value` and `--token=value` in a list of arguments, and `NAME=value` in a Compose file. */
const ASSIGNMENT = /^-{0,2}([A-Za-z_][\w.-]*)=(?!=?$)(.*)$/s;
const LONG_OPTION = /^--([a-z][\w-]*)$/i;
/** YAML's aliases can repeat a part of a document without end. */
const MOST_REPEATS = 50;

const under = ({ keys, isSensitive }: Position, key: string | undefined): Position => ({
  keys: key === undefined ? keys : [...keys, key],
  isSensitive,
});

/** In `["--token", "…"]`, the option names the item after it. */
const optionName = (item: unknown): string | undefined => (item === '-k' ? 'key' : LONG_OPTION.exec(String(item))?.[1]);

/** `{ name: 'TOKEN', value: '…' }` is one setting called TOKEN. Gives the keys that hold its name and its value. */
function pairKeysOf(object: JsonObject): { nameKey?: string; valueKey?: string } {
  const keys = Object.keys(object);
  const valueKey = keys.find((key) => VALUE_KEYS.includes(key.toLowerCase()));
  if (!valueKey) return {};
  const nameKeys = NAME_KEYS.map((name) => keys.find((key) => key.toLowerCase() === name));
  return { valueKey, nameKey: nameKeys.find((key) => key && typeof object[key] === 'string') };
}

/** Whether a pair says that its value is secret. Undefined where it does not say. */
function sensitivityOf(pair: JsonObject): boolean | undefined {
  if (typeof pair.sensitive === 'boolean') return pair.sensitive;
  return SECRET_TYPES.includes(String(pair.type ?? pair.Type).toLowerCase()) || undefined;
}

/** The data of a Kubernetes Secret, and of one from AWS Secrets Manager. */
const holdsSecretData = (object: JsonObject, key: string): boolean =>
  key === 'SecretString' || (object.kind === 'Secret' && (key === 'data' || key === 'stringData'));

class Flattener {
  readonly settings: Setting[] = [];
  readonly #visits = new Map<object, number>();

  add(data: unknown, position: Position): void {
    if (Array.isArray(data)) this.#addList(data, position);
    else if (isObject(data) && !(data instanceof Date)) this.#addObject(data, position);
    else this.#addScalar(String(data ?? ''), position);
  }

  #isRepeatedTooOften(part: object): boolean {
    const visits = (this.#visits.get(part) ?? 0) + 1;
    this.#visits.set(part, visits);
    return visits > MOST_REPEATS;
  }

  #addScalar(value: string, position: Position): void {
    const innerJson = value.startsWith('{') ? parseOrUndefined(value) : undefined;
    if (innerJson) this.add(innerJson, position);
    else this.settings.push({ ...position, value });
  }

  #addList(list: readonly unknown[], position: Position): void {
    if (this.#isRepeatedTooOften(list)) return;
    list.forEach((item, at) => {
      const [, name, value] = (typeof item === 'string' && ASSIGNMENT.exec(item)) || [];
      const isOptionValue = typeof item === 'string' && !item.startsWith('-') && typeof list[at - 1] === 'string';
      if (name) this.add(value, under(position, name));
      else this.add(item, isOptionValue ? under(position, optionName(list[at - 1])) : position);
    });
  }

  #addObject(object: JsonObject, position: Position): void {
    if (this.#isRepeatedTooOften(object)) return;
    const { nameKey, valueKey } = pairKeysOf(object);
    const { isSensitive } = position;
    for (const [key, value] of Object.entries(object)) {
      if (key === valueKey) {
        const { keys } = under(position, nameKey && String(object[nameKey]));
        this.add(value, { keys, isSensitive: isSensitive || sensitivityOf(object) });
      } else if (key !== nameKey) {
        this.add(value, { keys: [...position.keys, key], isSensitive: holdsSecretData(object, key) || isSensitive });
      }
    }
  }
}

export function flatten(data: unknown): Setting[] {
  const flattener = new Flattener();
  flattener.add(data, { keys: [] });
  return flattener.settings;
}
