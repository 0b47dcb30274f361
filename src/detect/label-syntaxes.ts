// The ways in which a value stands beside its name. Each pattern starts where the name ends, and ends where the value starts.
import type { Evidence } from './candidate';
import { anyOf, followedBy, inSequence, optional, precededBy, sticky } from './patterns';
import type { Rule } from './rule';

export interface Syntax extends Rule {
  /** What must stand before the name. It looks back from the name's start. */
  readonly before?: RegExp;
  readonly between: RegExp;
  readonly evidence: Evidence;
  /** The place is too common for a value that a person chose to be told there. */
  readonly needsGenerated?: boolean;
  /** What may stand between this value and a further one. */
  readonly next?: RegExp;
  /** `between` is prose, which may say that the value is something else. */
  readonly isProse?: boolean;
}

const QUOTE = /\\*["'`]|&quot;/;
/** The quote or bracket that closes a name, or Markdown's bold. Most names have none, which the look ahead tells at once. */
const NAME_END = optional(/(?=[\\"'`&\])*])/, anyOf([/">>|\*\*|\]|\)(?=: )/, inSequence([QUOTE, /\]?/])]));
const SPACES = /[ \t\u00a0]*/;
const SIGN = anyOf([
  /:(?:STRING|UNINITIALIZED|INTERNAL)=/, // CMake's cache
  /=>|:=|\?=|=(?![=~])|(?:->|<-)(?= )/,
  /:-(?<=\$\{\w+:-)/, // a shell's default
  /:: (?<=\w:: )/, // LDIF
  /:(?![:?+]|\/\/)(?:\*\* )?/,
  /[→▸›：]|%3D/,
  /;s:\d+:/, // PHP's serialize
]);
/** A type between a name and its value: `key: &str = "…"`, `Key string = "…"`. */
const TYPE = /(?:: ?| )[\w&.[\]<>|?' ]{1,30} = (?=["'`])/;
/** `chr`, `(string)`, `(len=12)`, `<str>` or `{String@812}`. */
const DUMPED_TYPE = /(?:chr|str|[sS]tring|\([\w*=]{1,20}\)|<\w{1,20}>|\{[\w@]{1,20}\}|0x[\da-f]{4,16}) /;
/** A number, a remark, the size of a C array, or dots that lead the eye: `Key 1`, `key[33]`, `Password....`. */
const AFTER_NAME = optional(anyOf([/ \d\d?/, / \([\w ]{1,20}\)/, /\[\w{0,20}\](?: PROGMEM)?/, / ?\.\.+/]));
/** These leave the value a literal, unlike `!secret` and `!Ref`. */
const YAML_TAG = /(?:!!str |!!binary |!unsafe )?/;
/** What tools put at the start of a line: grep's `path:12:`, a line number, or a diff's sign. */
const LINE_PREFIX = anyOf([/[^\s:]{1,200}[:-]\d+[:-]/, /[ \t]*\d+[\t→]/, /[+-]/]);
const NEXT_LINE = inSequence([/\r?\n/, optional(LINE_PREFIX), /[ \t]*/]);
const BLANK_LINE = optional(NEXT_LINE);
const GAP = anyOf([NEXT_LINE, SPACES]);
const END_OF_LINE = /[ \t]*(?:[\r\n]|$)/;
/** Other fields of the same record. A brace or a dash would start the next record. */
const OTHER_FIELDS = /(?:(?!\n[\s\d]{0,40}- |\bname\b)[^{}()]){0,200}?/;
const FIELD_SIGN = /\\*["']?[ \t]*[:=][ \t]*/;
/** `"value": `, `ParameterValue=`. */
const VALUE_FIELD = inSequence([/\b(?:[A-Z][a-z]+)?[vV]alue\b/, FIELD_SIGN]);
/** `name: `, `"Name": "/shop/db/`, `ParameterKey=`. */
const NAME_FIELD = precededBy(
  /[nN]ame|NAME|[kK]ey|KEY|[lL]abel|[iI]d|ID|[vV]ariable|[tT]ype|[hH]eader|[pP]roperty/,
  FIELD_SIGN,
  /\\*["']?[\w/:-]{0,80}/,
);

/** `agent = ` or `'example.com': `, before a string. An id or a name only says which secret is meant. */
const ENTRY_NAME = /["']?[\w.-]{1,60}(?<![iI][dD]|[nN]ame|[vV]ersion|[hH]ash|[aA]ddress)["']? ?[:=] ?(?=["'])/;

const XML_ATTRIBUTES = /(?: [\w:]{1,20}="[^"<>]{0,200}"){0,3}/;

/** Prose goes on with a word, which is never taken for a secret. */
const NO_PLAIN_WORD = /(?![A-Z]?[a-z]{0,11}[.,:]?(?:\s|$))/;
/** Up to six words, as in "is generated for root@localhost". */
const A_FEW_WORDS = /(?: [\w@'"().-]+){1,6}?/;

/** The first that fits is taken. */
export const SYNTAXES: readonly Syntax[] = [
  {
    id: 'nested-value',
    reason: 'Terraform, Postman and others keep a value in a record under its name.',
    between: sticky(NAME_END, / ?[:=]? ?\{/, OTHER_FIELDS, anyOf([VALUE_FIELD, /"S": ?/, /\bdefault[ \t]*=[ \t]*/])),
    evidence: 'syntax',
    matches: [
      '"db_password": {\n  "sensitive": true,\n  "value": "{{chosen}}"\n}',
      'variable "api_token" {\n  type = string\n  default = "{{alnum32}}"\n}',
    ],
    ignores: ['"db_password": { "sensitive": true },\n"build": { "value": "{{hex32}}" }'],
  },
  {
    id: 'by-host',
    reason: "Composer and others keep a token for each host under the secret's name.",
    between: sticky(NAME_END, /: ?\{/, GAP, /"[\w-]+(?:\.[\w-]+)+": ?(?=")/),
    evidence: 'nearness',
    matches: ['"github-oauth": {\n  "github.com": "{{hex40}}"\n}'],
    ignores: ['"oauth": { "clientId": "{{uuid}}" }'],
  },
  {
    id: 'map',
    reason: "Under a secret's name in the plural, each entry of a map is one, whoever it is for.",
    between: sticky(
      /(?<=okens|eys|ecrets|words|entials|OKENS|EYS|ECRETS|WORDS)/,
      NAME_END,
      / ?[:=]? ?\{/,
      GAP,
      ENTRY_NAME,
    ),
    next: sticky(/["'],?/, GAP, ENTRY_NAME),
    evidence: 'nearness',
    needsGenerated: true,
    matches: [
      'tokens {\n  agent = "{{uuid}}"\n  replication = "{{uuid}}"\n}',
      "api_keys = {'git.example.com': '{{alnum20}}'}",
    ],
    ignores: ['"credentials": { "clientId": "{{uuid}}" }', '"secrets": { "name": "{{hex32}}" }'],
  },
  {
    id: 'list',
    reason: "Each item of a list under a secret's name is one.",
    between: sticky(
      NAME_END,
      SPACES,
      SIGN,
      SPACES,
      anyOf([inSequence([/\[/, GAP, /(?=\\*["'])/]), inSequence([NEXT_LINE, /- /])]),
    ),
    next: sticky(anyOf([inSequence([/\\*["'],/, GAP, /(?=\\*["'])/]), inSequence([/["']?/, NEXT_LINE, /- /])])),
    evidence: 'nearness',
    matches: ['"apiKeys": ["{{alnum32}}", "{{alnum32}}"]', 'tokens:\n  - {{hex32}}\n  - {{hex32}}\n'],
    ignores: ['secrets:\n  - db_password_v2\n', '"passwords": ["required", "min:8"]'],
  },
  {
    id: 'next-line',
    reason: 'YAML, formatters and command-line tools put a long value on the line below.',
    between: sticky(
      NAME_END,
      SPACES,
      SIGN,
      /[ \t]{0,9}(?:[|>][-+]?|\()?/,
      BLANK_LINE,
      NEXT_LINE,
      followedBy(/(?:string\(\d+\) )?\S{12,8192}/, END_OF_LINE),
    ),
    evidence: 'nearness',
    matches: ['token: >-\n  {{alnum40}}\n', 'const apiKey =\n  "{{hex32}}";', 'Your new token:\n\n    {{alnum32}}\n'],
    ignores: ['secrets:\n  shop-db-password-v2:\n', 'token:\n  commit={{hex40}}\n'],
  },
  {
    id: 'literal-password',
    reason:
      'In the environment, a flag or a connection string, a bare word is no variable, so even a plain one is the password.',
    between: sticky(
      /=/,
      /(?<!\/[pP] \w{1,60}=)/, // cmd's prompt for a value
      precededBy(/PASSWORD|PASSWD|--(?:[a-z]+-)?password|; ?Password/, /=/),
      followedBy(/["']?[A-Za-z\d]+["']?/, /[\s;]|(?<=["'])[,\]]|$/),
    ),
    evidence: 'place',
    matches: [
      '"Env": ["DB_PASSWORD={{lower10}}", "A=1"]',
      'app --password={{digits8}} -v',
      'Server=db;Password={{lower10}};',
    ],
    ignores: [
      'POSTGRES_PASSWORD=postgres',
      'connect(password=sunshine)',
      'DB_PASSWORD=$sunshine',
      'DB_PASSWORD=changeme',
      'set /p CERT_PASSWORD=Certificate password:',
    ],
  },
  {
    id: 'typed-value',
    reason: 'A debugger or a dump puts the type, and perhaps the length, between the sign and the string.',
    between: sticky(NAME_END, SPACES, /[:=] ?/, DUMPED_TYPE, optional(DUMPED_TYPE), /(?=["'])/),
    evidence: 'syntax',
    matches: [
      ' $ pwd   : chr "{{chosen}}"',
      'Token: (string) (len=32) "{{alnum32}}",',
      'password = {String@812} "{{word}}"',
      "'api_key': <str> '{{hex32}}'",
      'login (password=0x5555555592e0 "{{alnum15}}", opts=0x0)',
    ],
    ignores: ['password: t "login.step2"', 'token: (string) (len=0) ""'],
  },
  {
    id: 'assignment',
    reason: 'Most formats, languages, headers and query strings write a name, a sign and a value.',
    between: sticky(anyOf([TYPE, inSequence([NAME_END, AFTER_NAME, SPACES, SIGN, SPACES, YAML_TAG])])),
    next: sticky(/" -> (?=")/),
    evidence: 'syntax',
    matches: [
      '~ token = "{{alnum32}}" -> "{{alnum32}}"',
      'export API_TOKEN="{{alnum32}}" # work',
      "{'host': 'db', 'password': '{{chosen}}'}",
      '{\\"client_secret\\":\\"{{alnum32}}\\"}',
      'Server=db;Password={{chosen}};Encrypt=true',
      'UID = report\nPWD = {{chosen}}',
      'GET /v1?q=Lyon&api_key={{hex32}}&units=metric',
      '> Authorization: Bearer {{alnum40}}',
      'const API_KEY: &str = "{{alnum32}}";',
      '   S3 Secret Key: {{hex64}}',
      'Unseal Key 1: {{base64_44}}',
      '#{<<"password">> => <<"{{chosen}}">>}',
      'char password[] = "{{chosen}}";',
      's:8:"password";s:16:"{{alnum16}}";',
      'token: !!str {{alnum32}}',
      'Password........: {{chosen}}',
      'userPassword:: {{alnum24}}',
      '✔ API key › {{alnum32}}',
      'credential = AzureKeyCredential("{{hex32}}")',
      'smtp_password: Some(\n        "{{chosen}}",\n    ),',
      'token: Some(\n  Secret(\n    "{{alnum32}}",\n  ),\n)',
      'Config(password: Optional("{{chosen}}"))',
      'Config {apiKey = Just "{{hex32}}"}',
      'api_key <- "{{hex32}}"',
      'token = """{{alnum32}}"""',
      'secret = {{word}}',
      '   (password): {{alnum20}}',
      'UPLOAD_TOKEN:STRING={{hex64}}',
      'password: "{{digits20}}"',
      "wireless.radio0.key='{{word}}'",
      'admin_token: {{chosen}}',
    ],
    ignores: [
      'ClientSecret: o.OAuth2ClientSecret,',
      'password: ${{ secrets.GHCR_TOKEN_2026 }}',
      '"nextPageToken":"{{alnum48}}"',
      'checksum/secret: {{hex64}}',
      '"confirmPassword": "Passwortbestätigung"',
      'interface Session { secret: Uint8Array; password: Argon2Hash }',
      'Public key: {{base64_44}}',
      'PWD=/tmp/{{alnum12}}',
      '<li key="{{uuid}}">',
      'passphrase: "enter your passphrase again"',
      'secret: shop-tls-2024',
      'SecretKey secretKey = Keys.derive(Algorithm.PBKDF2WithHmacSHA512, spec);',
      'login.emptyPassword=Ung\\u00FCltige Eingabe',
      'account.Password = b64Pwd',
      "password: '^(?=.*[A-Z])(?=.*[0-9])(?=.*[!@#%]).{12,64}$',",
      'TOKEN_ADMIN_ROLE = 0x{{hex64}};',
    ],
  },
  {
    id: 'element',
    reason: 'XML holds a value in an element of that name, and a property list in the element after it.',
    between: sticky(
      anyOf([
        inSequence([XML_ATTRIBUTES, /"?>/]),
        inSequence([NAME_END, /<\/(?:key|name|td|th)>[\s\d]{0,80}<(?:string|value|td)/, XML_ATTRIBUTES, />/]),
        />[\s\d:-]{0,80}<[vV]alue>/, // or the first one inside
        /<\/[\w:]{1,30}>[\s\d]{0,80}<[^<>]{0,60}[vV]alue"?>/, // the next element calls itself the value
      ]),
      /(?:<!\[CDATA\[)?(?=[^<\n]{1,8192}<\/)/,
    ),
    evidence: 'syntax',
    matches: [
      '<password>{{chosen}}</password>',
      '<key>API_KEY</key>\n\t<string>{{alnum32}}</string>',
      '<string name="api_token">{{hex32}}</string>',
      '<prop name="Argument.name">clientSecret</prop>\n  <prop name="Argument.value">{{alnum32}}</prop>',
      '<Password>\n  <Value>{{chosen}}</Value>',
      '<con:name>password</con:name><con:value>{{chosen}}</con:value>',
    ],
    ignores: [
      '<UserSecretsId>{{uuid}}</UserSecretsId>',
      '<password>${env.NEXUS_PASSWORD}</password>',
      'postgres://a:<password>@db2/shop',
    ],
  },
  {
    id: 'name-and-value',
    reason: 'Kubernetes, cloud CLIs and .NET write the name and the value as two fields.',
    before: sticky(NAME_FIELD),
    between: sticky(/(?=[\\"',\s])/, OTHER_FIELDS, anyOf([VALUE_FIELD, /(?<=">\s{0,80})<value>/])),
    evidence: 'syntax',
    matches: [
      '- name: DB_PASSWORD\n  value: {{chosen}}',
      '{ "name": "Jwt__Secret", "slotSetting": false, "value": "{{alnum40}}" }',
      '<add key="ApiKey" value="{{hex32}}" />',
      '<setting name="ApiKey" serializeAs="String">\n  <value>{{alnum32}}</value>',
      'ParameterKey=DbPassword,ParameterValue={{chosen}}',
      '{ "Name": "/shop/db/password", "Type": "SecureString", "Value": "{{alnum20}}" }',
    ],
    ignores: ['- name: DB_PASSWORD\n  valueFrom: shop\n- name: BUILD\n  value: {{hex40}}'],
  },
  {
    id: 'argument',
    reason: 'A call or a list of arguments gives the name first and the value next.',
    before: /(?<=\( ?\\*["']#?|["']--?)/y,
    between: sticky(QUOTE, /[ \t]*(?:,|\) ?(?:\|\||\?\?|\?:|or))/, GAP, /(?:default ?[=:] ?)?(?=\\*["'])/),
    evidence: 'syntax',
    matches: [
      "define( 'DB_PASSWORD', '{{chosen}}' );",
      '"args": ["--key",\n  "{{uuid}}"]',
      'os.getenv("API_TOKEN", "{{alnum32}}")',
    ],
    ignores: ["fields = ['password', 'address2']", "t('password', 'Mot de passe')"],
  },
  {
    id: 'pair',
    reason: 'Erlang, Elixir and Lisp write a setting as a pair of its name and its value.',
    before: /(?<=\{ ?(?::|<<")?|\("?)/y,
    between: sticky(NAME_END, /,(?<=\{[^{,]{1,90},)| \./, GAP, /(?=(?:<<|~c)?")/),
    evidence: 'syntax',
    matches: ['{api_key,<<"{{hex32}}">>}.', '{default_pass, "{{chosen}}"}', '(password . "{{chosen}}")'],
    ignores: ['{password, "Mot de passe"}', 'check(password, "address2")'],
  },
  {
    id: 'next-item',
    reason: 'A flat list of headers or arguments has each value after its name.',
    between: sticky(QUOTE, /,/, GAP, /b?(?=\\*["'])/),
    evidence: 'nearness',
    needsGenerated: true,
    matches: ["rawHeaders: ['Host', 'api', 'X-Api-Key', '{{alnum32}}']"],
    ignores: ["fields = ['name', 'password', 'address2']"],
  },
  {
    id: 'setter',
    reason: 'A builder takes the value as its only argument. A getter takes a name or an id.',
    between: sticky(
      /\((?=["'][^"'\n]{1,500}["']\))/,
      precededBy(/\b/, /(?:[sS]et|[wW]ith)\w{1,40}|password|apiKey|api_key|token|secret/, /\(/),
    ),
    evidence: 'syntax',
    matches: ['source.setPassword("{{chosen}}");', 'builder().apiKey("{{alnum32}}")'],
    ignores: ['getSecret("{{uuid}}")'],
  },
  {
    id: 'typed-into-field',
    reason: "A browser's script finds a field by its name, and types the value into it.",
    between: sticky(/["'\]/i }]{1,8}\)\.(?:fill|type|send_keys|sendKeys)\((?=["'])/),
    evidence: 'syntax',
    matches: ["page.getByLabel('Password').fill('{{chosen}}')", `cy.get('[name="password"]').type("{{word}}")`],
    ignores: ["page.getByLabel('Password').fill('Password123!')"],
  },
  {
    id: 'form-part',
    reason: 'A form that is sent in parts has a blank line between the name and the value of each.',
    before: /(?<=form-data; name=\\?")/y,
    between: sticky(NAME_END, anyOf([inSequence([NEXT_LINE, NEXT_LINE]), /(?:\\r\\n){2}/])),
    evidence: 'syntax',
    matches: ['Content-Disposition: form-data; name="password"\n\n{{chosen}}\n------a--'],
    ignores: ['Content-Disposition: form-data; name="password_hint"\n\n{{word}}\n------a--'],
  },
  {
    id: 'rejected-input',
    reason: 'Pydantic names a setting on one line, and quotes the value that it rejects on the next.',
    between: sticky(NEXT_LINE, /[^\r\n[]{1,200}\[type=\w+, input_value=(?=["'])/),
    evidence: 'syntax',
    matches: ["mail_api_key\n  Extra inputs are not permitted [type=extra_forbidden, input_value='{{alnum32}}']"],
    ignores: ["api_key\n  Field required [type=missing, input_value={'build': '{{hex32}}'}]"],
  },
  {
    id: 'value-option',
    reason: 'A command that stores a secret takes its name, and then its value as an option.',
    between: sticky(NAME_END, / (?:--?[\w-]{1,30} [^\s-]{1,80} ){0,3}--(?:value|body|secret-string)[ =]/),
    evidence: 'syntax',
    matches: [
      'gh secret set DEPLOY_TOKEN --body "{{alnum32}}"',
      'az keyvault secret set -n db-password --value {{chosen}}',
    ],
    ignores: ['gh secret set DEPLOY_TOKEN --body "$TOKEN"'],
  },
  {
    id: 'fallback',
    reason: 'Code gives a real value as the default of a variable.',
    between: sticky(NAME_END, / ?(?:\|\||\?\?) ?(?=["'`])/),
    evidence: 'syntax',
    matches: ["process.env.API_KEY || '{{alnum32}}'"],
    ignores: ["process.env.JWT_SECRET ?? 'dev-secret-123'"],
  },
  {
    id: 'flag',
    reason: "A program's option takes its value after a space.",
    before: /(?<=(?:^|\s)--?)/y,
    between: sticky(anyOf([/ +(?![ -])/, inSequence([NEXT_LINE, /- (?!-)/])])),
    evidence: 'syntax',
    matches: [
      'vercel deploy --token {{alnum24}} --prod',
      "redis-server --requirepass '{{chosen}}'",
      '  - --requirepass\n  - {{alnum24}}\n',
    ],
    ignores: ['docker login --password-stdin registry2.example.com', 'openssl req -key server2.key'],
  },
  {
    id: 'line-below',
    reason: 'Redis and etcd print a name on one line and its value on the next, numbered or not.',
    before: anyOf(
      [
        /(?<=(?:^|\s)\d{1,4}[)#] ")/, // an item of a numbered reply
        /(?<=(?:^|[\n\t\uFEFF])(?:[a-z_/-]{0,80}\/)?)/, // the start of a line, or a path there
      ],
      'y',
    ),
    between: sticky(/"?/, NEXT_LINE, /(?:\d{1,4}\) )?/, followedBy(/"?[^\s=:]{6,8192}={0,2}"?/, END_OF_LINE)),
    evidence: 'nearness',
    matches: [
      '1) "requirepass"\n2) "{{chosen}}"\n3) "maxmemory"',
      'masterauth\n{{alnum24}}\n',
      '/shop/db/password\n{{word}}\n',
    ],
    ignores: ['password\nreset2.html\n', 'api-token\ndb-password-v2\n', 'fix-token\n{{hex40}}\n'],
  },
  {
    id: 'r-list',
    reason: 'R prints each item of a list below its name.',
    before: /(?<=\$)/y,
    between: sticky(NEXT_LINE, /\[1\] (?=")/),
    evidence: 'syntax',
    matches: ['$user\n[1] "shop"\n\n$token\n[1] "{{upper32}}"'],
    ignores: ['$token\n[1] "bearer"'],
  },
  {
    id: 'row',
    reason: 'A table has the name in one cell and the value in the next.',
    between: sticky(
      NAME_END,
      anyOf([
        /[ \t]*[|│┃║][ \t]*/,
        / {4}REG_SZ {4}| \.{3,200} |[ \t][ \t]+|\t/,
        /,(?<=(?:^|\s)[\w.-]+,)(?=\S{6,200}(?:[\r\n]|$))/,
      ]),
    ),
    evidence: 'nearness',
    matches: ['password    {{chosen}}', '│ SESSION_SECRET │ {{alnum40}} │', 'API_TOKEN,{{alnum32}}\n'],
    ignores: ['password      String  @db.VarChar(255)', 'NPM_TOKEN\t2026-01-05T10:00:00Z'],
  },
  {
    id: 'announcement',
    reason: 'An installer says what follows, and then prints it on a line of its own.',
    between: sticky(/ [^\r\n]{1,80}:/, NEXT_LINE, BLANK_LINE, followedBy(/[\w+/=-]{12,8192}/, END_OF_LINE)),
    evidence: 'nearness',
    needsGenerated: true,
    isProse: true,
    matches: ['Use this password to go on with the installation:\n\n{{hex32}}\n'],
    ignores: ['The token has this fingerprint:\n{{hex32}}\n'],
  },
  {
    id: 'sentence',
    isProse: true,
    reason: 'A log line names a secret, says a few words, and gives it.',
    between: sticky(
      NAME_END,
      anyOf([
        inSequence([A_FEW_WORDS, / ?:| is| est/]),
        / (?:is |was )?(?:set|reset|changed) to/,
        / (?:is|est|was|[-–—])/,
      ]),
      /[ \t]+/,
      NO_PLAIN_WORD,
    ),
    evidence: 'nearness',
    matches: [
      'A temporary password is generated for root@localhost: {{chosen}}',
      'Your API key is {{alnum32}}.',
      'API key — {{alnum32}}',
      'Incorrect API key provided: {{hex32}}',
    ],
    ignores: [
      'Token refreshed for request: {{hex32}}',
      'The password is sha256-hashed',
      'Refresh the token - {{hex40}}',
      'Fix the token check in: {{hex40}}',
    ],
  },
  {
    id: 'other-signs',
    reason: 'Whatever the language, only signs stand between a name and the generated string that it holds.',
    between: sticky(NAME_END, / ?[,:=<>~|.-][ ,:=<>~|.([{-]{0,7}(?=["'][\w+/=.~-]{16,500}["'])/),
    evidence: 'nearness',
    needsGenerated: true,
    matches: ['[api_token, "{{alnum32}}"]', "secret ~> '{{hex32}}'"],
    ignores: ['track(token, "checkout_step_2_done")', 'load(token); "{{hex32}}"'],
  },
  {
    id: 'next-word',
    reason: '.netrc, fish, Dockerfiles, SQL and logs put only a space between the two.',
    between: sticky(NAME_END, / [([]?/, NO_PLAIN_WORD),
    evidence: 'nearness',
    matches: [
      'machine example.com login dev password {{chosen}}',
      'set -gx API_TOKEN {{alnum32}}',
      "ALTER USER shop WITH PASSWORD '{{chosen}}';",
      'sent Bearer {{alnum40}}',
    ],
    ignores: ['password VARCHAR(255) NOT NULL', 'Bearer realm="assets"'],
  },
];
