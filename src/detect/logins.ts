// The passwords in values that hold a user's name too.
import { isHostOrAddress } from './look-alikes';
import { readsAsWords } from './randomness';

/** `user:password` or `user/password`. */
const LOGIN = /^[\w.@+-]{1,60}[:/](.+)$/;
/** Such as `NEO4J_AUTH`. */
const NAME_OF_LOGIN = /(AUTH|CREDS|CREDENTIALS)$/i;
/** One of `anna:password,ben:password`. */
const LISTED_LOGIN = /(?:^|[\s,;])[\w.@+-]{1,60}[:=]([^\s,;]+)/g;
/** Such as `BASIC_AUTH_USERS`. */
const NAME_OF_LOGINS = /AUTH\w*_USERS$|PASSWORDS$/i;
const SURELY_HOLDS_PASSWORDS = /BASIC|HTTP|PROX(?:Y|IES)|PASSWORDS/i;
/** A proxy's login, with no scheme: `anna:password@host:8080` or `10.1.2.3:8080:anna:password`. */
const PROXY_LOGIN = /^[\w.+-]+:(\S+)@[\w.-]+:\d+$|^[\w-]+\.[\w.-]+:\d+:[\w.+-]+:(\S+)$/;

/** In `Server=db;Password=blue tango river;…`, only the semicolon ends a value. */
const PHRASE_IN_CONNECTION = /(?:^(?=.*;)|\w=[^;=]*;) ?(?:password|pwd) ?= ?([^\s;='"{]+(?: [^\s;=]+)+) ?(?:;|$)/i;

export const passphraseOfConnection = (value: string): string | undefined => PHRASE_IN_CONNECTION.exec(value)?.[1];

export const passwordOfLogin = (login: string): string | undefined => LOGIN.exec(login)?.[1];

export const namesLogin = (name: string): boolean => NAME_OF_LOGIN.test(name);

/** Those of a list of logins, which its name tells, or of a proxy's, which its shape does. */
export function passwordsOfLogins(name: string, value: string): string[] {
  const logins = NAME_OF_LOGINS.test(name) ? [...value.matchAll(LISTED_LOGIN)] : [PROXY_LOGIN.exec(value) ?? []];
  const passwords = logins.flatMap(([, one, other]) => one ?? other ?? []);
  // A role in `anna:editor`, and a user in `sip:reception@pbx:5060`, stand where the password would.
  const isWord = (text: string): boolean => (/^[A-Za-z:]+$/.test(text) && readsAsWords(text)) || isHostOrAddress(text);
  return SURELY_HOLDS_PASSWORDS.test(name) ? passwords : passwords.filter((password) => !isWord(password));
}
