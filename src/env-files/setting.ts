// Changes one setting of an env file in place.
import { say, UserError } from '../core/message';
import { lineEndOf } from '../core/text';
import { entrySecrets } from '../detect/file-secrets';
import { parseDotenv } from '../sources/formats/dotenv';

/** A spelling that a shell and the dotenv loaders all read alike. */
function written(value: string): string {
  if (/^[\w@%+=:,./-]*$/.test(value)) return value;
  if (!/['\r\n]/.test(value)) return `'${value}'`;
  if (!/["$`\\\r]/.test(value)) return `"${value}"`;
  throw new UserError(say('Env file loaders disagree on how to quote this value. Ask the user to enter it.'));
}

/** With no value, it only makes sure that there is an entry. `prefix` goes before a new one. */
export function withSetting(text: string, name: string, value: string | undefined, prefix = ''): string {
  const entries = parseDotenv(text).filter((entry) => entry.name === name && !entry.commented);
  const entry = entries.at(-1);
  if (entry && value === undefined) return text;
  if (entries.some((one) => entrySecrets(one).length > 0)) {
    throw new UserError(say('{0} holds a secret, which Serein never overwrites. Ask the user to change it.', name));
  }
  if (entry) {
    const rest = text.slice(entry.end);
    // A space between the sign and the value would make a shell run the value.
    const lead = text.slice(0, entry.start);
    const head = entry.end > entry.start ? lead : lead.replace(/(?<=\S=)[ \t]+$/, '');
    return head + written(value ?? '') + (rest.startsWith('#') ? ' ' : '') + rest;
  }
  const lineEnd = lineEndOf(text);
  return `${text}${/^\uFEFF?$|\n$/.test(text) ? '' : lineEnd}${prefix}${name}=${written(value ?? '')}${lineEnd}`;
}
