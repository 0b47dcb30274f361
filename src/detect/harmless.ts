// Values that may be shown, and lost, without a thought. Any doubt counts against a value.
import { secretsIn } from './classify';
import type { Hints } from './hints';
import { isPlaceholder } from './look-alikes';
import { isWellKnownDefault } from './passwords';
import { inSequence } from './patterns';
import { looksRandom } from './randomness';
import { wordSet } from './rule';
import { isSecretName } from './variable-names';

const SWITCH_OR_STAGE = /^(true|false|yes|no|on|off|\d{1,5}|development|production|staging|test|local)$/i;
const LOCAL_ADDRESS = inSequence(
  [
    /^(?:[a-z\d+:]+:\/\/)?/,
    /(?:[\w-]*(?::(?<password>[^@]*))?@)?/,
    /(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::\d+)?/,
    /(?:\/[\w/-]{0,40})?(?:\?(?:schema|sslmode|charset)=\w{1,20})?$/,
  ],
  'i',
);
const LOCAL_DATABASE = /^(?:sqlite3?|file):[\w./:-]{1,80}$/;
const PLAIN_SETTINGS = wordSet(
  'ENV ENVIRONMENT MODE LEVEL PORT REGION LOCALE LANG TZ TIMEZONE TIMEOUT TTL DRIVER MODEL',
);
/** Short numbers under these names open doors. */
const SHORT_CODE = /(^|_)(PIN|CODE|OTP)(_|$)/i;

function isLocalAddress(value: string): boolean {
  const match = LOCAL_ADDRESS.exec(value);
  const password = match?.groups?.password;
  return match ? !password || isWellKnownDefault(password) : LOCAL_DATABASE.test(value);
}

/**
 * An empty value, a placeholder, the template's own value, a switch, a port, a local address with a default password
 * at most, or a plain word under a name such as `LOG_LEVEL`.
 */
export function isPlainlyHarmless(name: string, value: string, hints?: Hints): boolean {
  if (!value.trim()) return true;
  const secrets = secretsIn(name, value, 'file', hints);
  if (secrets.some(({ kind }) => kind !== 'weak')) return false;
  if (hints?.templateValues?.includes(value) || isLocalAddress(value)) return true;
  if (secrets.length > 0) return false;
  if (isPlaceholder(value)) return true;
  if (isSecretName(name, hints) || SHORT_CODE.test(name)) return false;
  const isPlainSetting = PLAIN_SETTINGS.has(name.slice(name.lastIndexOf('_') + 1)) && /^[\w./-]{1,40}$/.test(value);
  return SWITCH_OR_STAGE.test(value) || (isPlainSetting && !looksRandom(value));
}
