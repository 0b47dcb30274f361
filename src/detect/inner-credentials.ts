// Credentials that stand inside a longer text: an option list, a login, a connection string or a line of shell.
import { isSecretName } from './variable-names';

/** `password=…`, `-Ddb.password=…`, `Pwd={…}`, `${TOKEN:=…}` and `--requirepass …`. */
const LABELLED =
  /(?<![\w.-])(?:(?:-D|-*)([A-Za-z][\w.-]{1,80}):?=|--([\w-]{0,30}pass(?:word)?) )["'{]?(?![$-])((?:(?!,[A-Za-z]\w*=)[^;\s"'}]){2,500})/g;
/** Go's `user:password@tcp(host)` and Oracle's `user/password@host`. */
const DRIVER_LOGIN = /^(?:[\w.-]+:(.+)@(?:tcp|unix)\(|jdbc:oracle:\w+:\w+\/(.+)@)/;
const LOGIN = /^[\w.@+-]{1,60}[:/](.+)$/;

export function labelledCredentials(text: string): { label: string; value: string }[] {
  return Array.from(text.matchAll(LABELLED), ([, key, flag, value = '']) => ({
    label: key ?? flag ?? '',
    value,
  })).filter(({ label }) => isSecretName(`_${label}`));
}

export function innerCredentials(name: string, value: string): string[] {
  if (!/[=:/ ]./.test(value)) return [];
  const login = DRIVER_LOGIN.exec(value) ?? (/(AUTH|CREDS|CREDENTIALS)$/i.test(name) ? LOGIN.exec(value) : null);
  return [...labelledCredentials(value).map((found) => found.value), ...(login ? [login[1] ?? login[2] ?? ''] : [])];
}
