// Tells files of NAME=VALUE lines from the other files that a user can protect, which such a line would corrupt.
import { baseName } from '../platform/paths';
import { parseDotenv } from '../sources/formats/dotenv';

const OTHER_ENDINGS = [
  ...['json', 'jsonc', 'json5', 'yaml', 'yml', 'toml', 'ini', 'xml', 'plist', 'properties', 'tfvars', 'hcl'],
  ...['py', 'rb', 'php', 'js', 'cjs', 'mjs', 'ts', 'exs', 'lua', 'ps1', 'bat', 'cmd', 'fish'],
  ...['key', 'pem', 'crt', 'gpg', 'asc', 'age', 'enc', 'vault', 'swp'],
];
const OTHER_ENDING = new RegExp(`\\.(${OTHER_ENDINGS.join('|')})(\\.(example|sample|template|dist|bak|local))?$`, 'i');
const ENV_NAME = /(^|[._-])(env|envrc|flaskenv|renviron|vars)($|[._ -])/i;
/** How JSON, INI, XML, YAML, a key and an Ansible vault begin. */
const OTHER_START = /^\s*([{<]|\[[^\]\n]*\]\s*\n[^=\n]*[a-z] *=|-----BEGIN|---\s|\$ANSIBLE_VAULT)/;
/** sops signs the whole file, so one plain entry more makes it unreadable. */
const SIGNED_BY_SOPS = /^sops_mac=/m;
const SHELL_ASSIGNMENT = /^\s*(export\s+)?[A-Z_][A-Z\d_]*=$/;

function holdsOnlyAssignments(text: string): boolean {
  const entries = parseDotenv(text).filter(({ commented }) => !commented);
  const gaps = [...entries, undefined].map((entry, at) => text.slice(entries[at - 1]?.end ?? 0, entry?.lineStart));
  return (
    entries.length > 0 &&
    entries.every(({ lineStart, start }) => SHELL_ASSIGNMENT.test(text.slice(lineStart, start).trimEnd())) &&
    gaps.every((gap) => gap.replace(/#.*/g, '').trim() === '')
  );
}

/** A name such as `.env.local` is believed unless the text says otherwise. Under any other, the text has to show it. */
export function isDotenvFile(path: string, text: string): boolean {
  const name = baseName(path);
  if (OTHER_ENDING.test(name) || OTHER_START.test(text) || SIGNED_BY_SOPS.test(text)) return false;
  return ENV_NAME.test(name) || /\/\.env(s|\.d)?\//i.test(path) || holdsOnlyAssignments(text);
}
