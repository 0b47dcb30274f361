// An env file's names, with values only where they are plainly not secret.

import { entrySecrets } from '../detect/file-secrets';
import { isPublicName, isSecretName } from '../detect/variable-names';
import { activeEntries, type Entry } from '../sources/formats/dotenv';

export interface ListedKey {
  readonly name: string;
  readonly state: 'set' | 'empty' | 'missing';
  readonly value?: string;
}

const PLAIN_VALUE =
  /^(true|false|yes|no|on|off|\d{1,5}|development|production|staging|test|local|(https?:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0)(:\d+)?\/?)$/i;
const PLAIN_NAME = /(^|_)(ENV|ENVIRONMENT|MODE|LEVEL|PORT|REGION|LOCALE|LANG|TZ|TIMEZONE|TIMEOUT|TTL|DRIVER|MODEL)$/;

function isPlain(entry: Entry): boolean {
  const { name, value } = entry;
  if (entrySecrets(entry).length > 0 || isSecretName(name) || /(^|_)(PIN|CODE|OTP)(_|$)/i.test(name)) return false;
  return isPublicName(name) || PLAIN_VALUE.test(value) || (PLAIN_NAME.test(name) && /^[\w./-]{1,40}$/.test(value));
}

function listed(entry: Entry): ListedKey {
  const { name, value } = entry;
  if (!value) return { name, state: 'empty' };
  return isPlain(entry) ? { name, state: 'set', value } : { name, state: 'set' };
}

/** `beside` holds the files that are loaded with this one, and so can supply a name of the template. */
export function listKeys(text: string, template: string, beside: readonly string[]): ListedKey[] {
  const supplied = new Set([text, ...beside].flatMap((one) => [...activeEntries(one).keys()]));
  const missing = [...activeEntries(template).keys()].filter((name) => !supplied.has(name));
  return [
    ...[...activeEntries(text).values()].map(listed),
    ...missing.map((name) => ({ name, state: 'missing' as const })),
  ];
}
