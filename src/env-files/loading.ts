// Loads the texts of env files into an environment, and expands their references.
import { type Entry, parseDotenv } from '../sources/formats/dotenv';

export type Environment = Record<string, string | undefined>;

/** `${NAME}`, `${NAME-default}` or `${NAME:-default}`, where the default may hold one more. Or the `\$` of `\${`. */
const REFERENCE = /\\\$(?=\{)|\$\{(\w+)(?:(:?-)((?:[^{}]|\{[^{}]*\})*))?\}/g;

/** A later file wins over an earlier one, and a variable that is already set wins over all. */
export function loadedEnvironment(env: Environment, texts: readonly string[]): Environment {
  const values = new Map(Object.entries(env).filter(([, value]) => value !== undefined));
  const unread = new Map<string, Entry[]>();
  for (const entry of texts.flatMap(parseDotenv).filter(({ commented }) => !commented)) {
    unread.set(entry.name, [...(unread.get(entry.name) ?? []), entry]);
    // Node itself loads an --env-file that stands among a script's arguments, and does not expand it.
    if (entry.value.includes('${') && env[entry.name] === entry.value) values.delete(entry.name);
  }

  /** The entry is taken off its list first, so one that refers to itself gets the one before it. */
  function resolve(name: string): string | undefined {
    const entry = values.has(name) ? undefined : unread.get(name)?.pop();
    if (entry) values.set(name, entry.quote === "'" ? entry.value : expand(entry.value));
    return values.get(name);
  }

  const expand = (text: string): string =>
    text.replace(REFERENCE, (reference, name, operator, fallback) => {
      if (!name) return '$';
      const value = resolve(name);
      const takesDefault = operator === ':-' ? !value : operator === '-' && value === undefined;
      return takesDefault ? expand(fallback) : (value ?? reference);
    });

  for (const name of unread.keys()) resolve(name);
  return Object.fromEntries(values);
}
