// Values that may be shown, and lost, without a thought. Any doubt counts against a value.
import { isPlaceholder, secretsIn } from './classify';
import type { Hints } from './hints';
import { looksRandom } from './randomness';
import { isSecretName } from './variable-names';

const SWITCH_OR_STAGE = /^(true|false|yes|no|on|off|\d{1,5}|development|production|staging|test|local)$/i;
const LOCAL_ADDRESS = /^(https?:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0)(:\d+)?(\/[a-z/]{0,20}\d?)?$/i;
const PLAIN_SETTING = /(^|_)(ENV|ENVIRONMENT|MODE|LEVEL|PORT|REGION|LOCALE|LANG|TZ|TIMEZONE|TIMEOUT|TTL|DRIVER|MODEL)$/;
/** Short numbers under these names open doors. */
const SHORT_CODE = /(^|_)(PIN|CODE|OTP)(_|$)/i;

/** An empty value, a placeholder, a switch, a port, a local address, or a plain word under a name such as `LOG_LEVEL`. */
export function isPlainlyHarmless(name: string, value: string, hints?: Hints): boolean {
  if (!value.trim()) return true;
  if (secretsIn(name, value, 'file', hints).length > 0) return false;
  if (isPlaceholder(value)) return true;
  if (isSecretName(name, hints) || SHORT_CODE.test(name)) return false;
  if (SWITCH_OR_STAGE.test(value) || LOCAL_ADDRESS.test(value)) return true;
  return PLAIN_SETTING.test(name) && /^[\w./-]{1,40}$/.test(value) && !looksRandom(value);
}
