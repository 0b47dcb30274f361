// The words by which a name is judged. All are in lower case and in the singular.
import { wordSet } from './rule';

/** People choose these values, so they need not look random. */
export const PASSWORD_WORDS = wordSet(`
  password passwd pass pwd pw passphrase passcode psk mnemonic masterauth rootpw bindpw
  mdp motdepasse passwort kennwort senha contrasena wachtwoord clave haslo parola
`);

export const SECRET_WORDS = wordSet('secret token credential cred salt pepper bearer jeton');

/** These name a secret only as the last word: `NEO4J_AUTH`, but not `AUTH_DOMAIN`. */
export const SECRET_ENDINGS = wordSet('auth oauth basicauth authorization pat dsn jwt encrypt');

/** Two words that name a secret together, though neither does alone. */
export const SECRET_PAIRS = wordSet(`
  erlang_cookie seed_phrase recovery_phrase backup_phrase recovery_code backup_code totp_seed otp_seed wallet_seed
  snmp_community ro_community rw_community community_string
`);

/** A word that ends like this is a secret's name too: `PGPASSWORD`, `dbpass`, `authtoken`. */
export const GLUED_ENDINGS = ['password', 'passwd', 'passphrase', 'pass', 'pwd', 'secret', 'token'];

/** Ordinary words with one of those endings. */
export const FALSE_FRIENDS = wordSet(`
  bypass compass surpass overpass underpass multipass trespass encompass lowpass highpass bandpass renderpass
  subpass prepass lastpass keepass sshpass getpass askpass oldpwd betoken htpasswd chpasswd mkpasswd gpasswd
`);

/** Before "key", these make it a secret for certain. */
export const SECRET_KEY_KINDS = wordSet(`
  api secret access private priv signing sign encryption encrypt enc crypto cipher aes hmac jwt master admin root auth
  app application account client consumer server service role shared subscription license licence deploy stream write
  unseal recovery webhook preshared integration ingest functions certificate
`);

/** With one of these, a key is what people type to join a network. */
export const WIRELESS_WORDS = wordSet('wifi wireless wlan wpa wep');

/** Before "key", these make it the key of a table or a keyboard, or one that is meant to be seen. */
export const OTHER_KEY_KINDS = wordSet(`
  cache sort partition foreign unique composite index row column range shard lookup group query map dict object
  item entry record idempotency dedup dedupe routing message translation locale i18n lang label config setting state
  storage s3 file blob asset project issue component rule flag feature metric event resource tag node parent child
  data meta ctrl alt shift hot shortcut modifier gpg pgp host public pub publishable anon site verify verifying topology
  hash kms socket websocket recv
`);

/** Before "token", these make it a place in a list, a piece of syntax, or a value that any visitor is given. */
export const OTHER_TOKEN_KINDS = wordSet(`
  page next prev previous pagination paging continuation continue cursor scroll sync resume delta skip start starting
  after before base quote forward backward marker change sequence lock version idempotency request cancel cancellation injection csrf xsrf
  authenticity antiforgery design color theme syntax bos eos pad unk sep cls mask special max min num total input output
  public key
`);

/** Before any secret's name, these say that the value is derived from the secret. */
export const DERIVED_WORDS = wordSet('hashed encrypted checksum masked redacted sealed');

/** As the last word, these describe a secret and do not hold one: `TOKEN_TTL`, `PASSWORD_FILE`. */
export const DESCRIBING_WORDS = wordSet(`
  id uuid guid identifier name username user alias label title description accessor chars hint selector placeholder prompt message text error
  field param parameter attribute property column header cookie prefix suffix scope type kind class format encoding
  file filename path dir directory folder location url uri endpoint host port domain address region arn ref reference
  length len size limit count rounds bits min max cost strength index version policy pattern regex charset alphabet
  ttl timeout lifetime expiry expire expiration validity age interval date time in at ms second minute hour day
  enabled disabled required algorithm alg mode method provider issuer audience helper store backend source command cmd
  hasher encoder serializer deserializer validator hash digest checksum fingerprint thumbprint sha md etag mint symbol
  cipher curve scheme algo namespace role slot typehash mechanism plugin driver strategy
  queue topic channel table subject template route page link job event cron schedule tz timezone window period duration
`);

/** `token.ts` and `secrets.yml` are files. */
export const FILE_ENDINGS = wordSet(`
  js mjs cjs jsx ts tsx py rb go rs java kt cs php c h cpp vue html css md mdx rst yml yaml json xml sh lock map svg png
`);

/** Azure's keys come in pairs with these names, which tables use too. */
export const AMBIGUOUS_KEY_KINDS = wordSet('primary secondary');

/** What may follow a secret's word and change nothing: `KEY_PROD`, `passwordConfirmation`. */
export const NEUTRAL_SUFFIXES = wordSet(`
  value string material data base prod production live staging dev test old new confirmation confirm plain raw
`);

/** As the last word, these name a value that is meant to be seen. */
export const PUBLIC_ENDINGS = wordSet('sha commit revision digest checksum version');

export const PUBLIC_KEY_KINDS = wordSet('public publishable anon site');

/** These may stand between "public" and "key". */
export const KEY_ALGORITHMS = wordSet('rsa dsa ec ecdsa ed ssh');

/** Services whose keys are made to ship to browsers. */
export const BROWSER_SERVICES = wordSet(`
  firebase map mapbox maptiler posthog mixpanel amplitude segment analytic sentry bugsnag datadog search recaptcha
  turnstile hcaptcha pusher paddle vapid
`);

/** A name with one of these holds a key in its URL, whatever prefix it has. */
export const KEYED_URL_WORDS = wordSet('rpc webhook');

export const IDENTIFIER_ENDINGS = wordSet('id uuid guid sid arn tenant ref');

/** With one of these, an id opens a door: Vault's `SECRET_ID`, a `SESSION_ID`. */
export const SECRET_ID_WORDS = wordSet('secret session key token password webhook license licence connect');

/** With one of these, the id of a key only says which key is meant. */
export const NAMED_KEY_WORDS = wordSet('kms gpg pgp ssh signing encryption public jwk');

export const ACCOUNT_NUMBER_WORDS = wordSet('iban rib account card ssn');

/** The words that can change the meaning of the word after them. */
export const QUALIFIERS: ReadonlySet<string> = new Set([
  ...SECRET_KEY_KINDS,
  ...OTHER_KEY_KINDS,
  ...OTHER_TOKEN_KINDS,
  ...DERIVED_WORDS,
  'de',
]);

/** These count only in some positions, which variable-names.ts knows. */
const POSITIONAL_WORDS = ['key', 'pin', 'passe'];

/** The longer word is the rarer in ordinary text. */
const longerWordOf = (pair: string): string =>
  pair.split('_').reduce((one, other) => (other.length > one.length ? other : one));

/** Every secret's name has a word that ends in one of these. One search for them is what keeps ordinary text cheap. */
export const NAME_ENDINGS: ReadonlySet<string> = new Set([
  ...PASSWORD_WORDS,
  ...SECRET_WORDS,
  ...SECRET_ENDINGS,
  ...POSITIONAL_WORDS,
  ...Array.from(SECRET_PAIRS, longerWordOf),
]);
