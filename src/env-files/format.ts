// Tells files of NAME=VALUE lines from the other files that a user can protect, which such a line would corrupt.
import { baseName } from '../platform/paths';
import { parseDotenv } from '../sources/formats/dotenv';

const OTHER_ENDINGS = [
  ...['json', 'jsonc', 'json5', 'yaml', 'yml', 'toml', 'ini', 'xml', 'plist', 'properties', 'tfvars', 'hcl'],
  ...['py', 'rb', 'php', 'js', 'cjs', 'mjs', 'ts', 'exs', 'lua', 'ps1', 'bat', 'cmd', 'fish'],
  ...['key', 'pem', 'crt', 'gpg', 'asc', 'age', 'enc', 'vault', 'swp'],
];
/** Also with a word after it, as in `secrets.json.example`. */
const OTHER_ENDING = new RegExp(`\\.(${OTHER_ENDINGS.join('|')})(\\.(example|sample|template|dist|bak|local))?$`, 'i');
/** `.env.local`, `prod.env`, `.dev.vars` or `.env copy`. */
const ENV_NAME = /(^|[._-])(env|envrc|flaskenv|renviron|vars)($|[._ -])/i;
/** `.envs/`, `.env.d/` or `.env/`. */
const ENV_FOLDER = /\/\.env(s|\.d)?\//i;
const OTHER_STARTS = [
  /^\s*[{<]/, // JSON or XML
  /^\s*\[[^\]\n]*\]\s*\n[^=\n]*[a-z] *=/, // INI: a section, then a key in small letters
  /^\s*---\s/, // YAML
  /^\s*-----BEGIN/,
  /^\s*\$ANSIBLE_VAULT/,
];
/** sops signs the whole file, so one plain entry more makes it unreadable. */
const SIGNED_BY_SOPS = /^sops_mac=/m;
/** What stands before a value: `NAME=` or `export NAME=`. */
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
  if (OTHER_ENDING.test(name) || OTHER_STARTS.some((start) => start.test(text)) || SIGNED_BY_SOPS.test(text))
    return false;
  return ENV_NAME.test(name) || ENV_FOLDER.test(path) || holdsOnlyAssignments(text);
}
