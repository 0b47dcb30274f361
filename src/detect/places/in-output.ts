// Credentials in what tools print: traces, cookies and records.
import { anyOf, followedBy, inSequence, precededBy } from '../patterns';
import { keyCalled, LIKELY_PASSWORD, type Place } from './place';

/** `sessionid`, `connect.sid`, `PHPSESSID`, and the login cookies of ASP.NET and WordPress. */
const SESSION_COOKIE = anyOf([
  /[\w.-]{0,40}(?:sess(?:ion)?(?:_?id)?|sid)/,
  /\.AspNetCore\.(?:Identity\.Application|Cookies)/,
  /wordpress_(?:logged_in|sec)_\w+/,
]);

const EXPECTS_SECRET = /expect\([\w.]{0,60}(?:[sS]ecret|SECRET|[aA]pi_?[kK]ey|API_KEY|[pP]assword|PASSWORD)\)/;

export const PLACES_IN_OUTPUT: readonly Place[] = [
  {
    ...keyCalled('Authorization'),
    id: 'authorization-scheme',
    reason: 'Many services make up a scheme of their own, in the place of Bearer.',
    anchors: ['uthorization: '],
    rest: /[A-Z][\w-]{1,30} (?=[\w+/.:-]{16,}=*(?![\w=]))/y,
    matches: ['Authorization: GenieKey {{uuid}}'],
    ignores: ['Authorization: Digest nonce={{hex32}}', 'Authorization: See docs/api/authentication-v2.md'],
  },
  {
    ...keyCalled('cookie'),
    id: 'session-cookie',
    reason: "A session's cookie is a login. The cookies of trackers and forms are not.",
    anchors: ['ookie', ' -b'],
    rest: inSequence(
      [
        /\\*["']?[:= ] ?\[?\s{0,20}\\*["']?/, // from the header's name to its value
        /(?:[^\n]{0,1000}?; ?)??/, // other cookies
        SESSION_COOKIE,
        /=/,
      ],
      'iy',
    ),
    matches: [
      'Set-Cookie: .AspNetCore.Cookies={{alnum90}}; path=/',
      '> Cookie: theme=dark; sessionid={{lower32}}',
      "curl https://example.com -b 'theme=dark; _shop_session={{alnum64}}'",
      'set-cookie: connect.sid={{alnum40}}; Path=/; HttpOnly',
    ],
    ignores: ['Cookie: _ga=GA1.2.{{digits10}}; csrftoken={{alnum32}}'],
  },
  {
    ...keyCalled('cookie'),
    id: 'cookie-jar',
    reason: 'curl and wget keep each cookie on a line: its flags, its end, its name and its value.',
    anchors: ['\tTRUE\t', '\tFALSE\t'],
    rest: inSequence([/\d+\t/, SESSION_COOKIE, /\t/], 'iy'),
    matches: ['shop.example.com\tFALSE\t/\tTRUE\t0\tsessionid\t{{lower32}}'],
    ignores: ['shop.example.com\tFALSE\t/\tTRUE\t0\tvisitor\t{{lower32}}'],
  },
  {
    ...keyCalled('cookie'),
    id: 'cookie-record',
    reason: "Browsers' tools list each cookie as a record.",
    anchors: ['httpOnly'],
    rest: inSequence(
      [
        precededBy(
          /name["']?: ?["']/,
          SESSION_COOKIE,
          /["'],\s*["']?value["']?: ?["']([^"'\s]{1,4000})["'][^{}]{0,300}/,
        ),
      ],
      'diy',
    ),
    matches: ['{ "name": "connect.sid", "value": "{{alnum32}}", "path": "/", "httpOnly": true }'],
    ignores: ['{ "name": "visitor", "value": "{{alnum32}}", "httpOnly": false }'],
  },
  {
    ...LIKELY_PASSWORD,
    id: 'printed-login',
    reason: "The traces of Redis and FTP, and Windows' Wi-Fi profiles, each show a password after fixed words.",
    anchors: ['"AUTH" ', '"auth" ', '> PASS ', 'Key Content'],
    rest: anyOf(
      [/(?<=" )(?:"[^"\n]{1,100}" )?(?="[^"\n]+"(?:[\r\n]|$))/, /(?<=USER [\s\S]{1,300}PASS )/, /(?<=Content) +: /],
      'y',
    ),
    matches: [
      '[0 10.0.0.2:5000] "AUTH" "default" "{{alnum24}}"',
      '> USER dev\n< 331 Go on\n> PASS {{chosen}}',
      '    Key Content   : {{chosen}}',
    ],
    ignores: ['> PASS Ubuntu2204', '"AUTH" "(redacted)"'],
  },
  {
    ...LIKELY_PASSWORD,
    id: 'login-command',
    reason: 'IMAP, Redis and chat servers take the password as the last word of a command, perhaps after the user.',
    anchors: [' LOGIN ', 'AUTH ', 'NickServ identify ', 'NickServ IDENTIFY ', 'nickserv identify '],
    rest: anyOf(
      [
        /(?<=\b[A-Za-z]{1,6}\d{1,5} LOGIN )\S{1,100} /, // after IMAP's tag
        /(?<=(?:^|[\n\t\uFEFF]|> )AUTH )(?:[a-z][\w.-]{0,40} )?(?=\S+(?:[\r\n]|$))/,
        /(?<=(?:identify|IDENTIFY) )/,
      ],
      'y',
    ),
    matches: [
      '> A001 LOGIN dev@example.com "{{alnum16}}"',
      'AUTH worker {{alnum32}}',
      '/msg NickServ identify {{word}}',
    ],
    ignores: ['AUTH CRAM-MD5', 'GET LOGIN page v2.html', 'AUTH failed for user2024 today'],
  },
  {
    ...LIKELY_PASSWORD,
    id: 'mail-login',
    reason: 'A mail server asks for the password in base64, and the next line of its trace holds the answer.',
    anchors: ['UGFzc3dvcmQ6'],
    rest: /[^\n]{0,20}\n[^\n]{0,60}?(?<![\w+/])([A-Za-z\d+/]{8,400}={0,2})(?=\W{0,8}(?:\n|$)|\\r)/dy,
    matches: [
      '<-  334 UGFzc3dvcmQ6\n -> {{alnum24}}\n<-  235 ok',
      "reply: 334 UGFzc3dvcmQ6\nsend: '{{alnum16}}\\r\\n'",
    ],
    ignores: ['334 UGFzc3dvcmQ6\n535 Authentication cancelled'],
  },
  {
    ...LIKELY_PASSWORD,
    id: 'network-device',
    reason: 'Routers and their monitors call a password a community or a key string, or put its type before it.',
    anchors: ['ommunity', 'key-string ', 'isakmp key ', 'password 0 ', 'password 7 ', 'secret 0 ', 'key 0 ', 'key 7 '],
    rest: /(?<=(?:snmp[\w -]{1,12}|\br[ow])community6?)["']? ?[:= ] ?|(?<= )(?:[07] )?/iy,
    matches: [
      'snmp-server community {{alnum14}} RO',
      'rocommunity {{word}} 10.0.0.0/8',
      'snmp_community: {{word}}',
      'username dev password 0 {{chosen}}',
      ' key-string {{chosen}}',
    ],
    ignores: ['snmp-server community public RO', 'set community 64512:100', 'the community forum2024'],
  },
  {
    ...keyCalled('key'),
    id: 'french-key',
    reason: 'In French, the word that says which key it is comes after the noun.',
    anchors: ['API :', 'API:', 'te :', 'te:'],
    rest: /(?<=\b[cC]l[ée]f? (?:(?:d['’])?API|secr[èe]te) ?:) /y,
    matches: ['Clé API : {{alnum32}}', 'cle secrete: {{hex40}}'],
    ignores: ['Clé API : obligatoire', 'Requête : {{hex32}}'],
  },
  {
    ...LIKELY_PASSWORD,
    id: 'value-line',
    reason: 'A tool says that it set a secret, and gives it as the "value" on one of the next lines.',
    anchors: ['New', 'Generated', 'Current', 'Secret', 'Initial'].flatMap((word) => [`${word} value`, `${word} Value`]),
    rest: inSequence(
      [
        / ?: /,
        precededBy(/passw|secret|token|api.?key/, /(?:[^\r\n{}]{0,120}\r?\n){1,3}/, /[\s\d]{0,40}\w+ value ?: /),
      ],
      'iy',
    ),
    matches: ['Password for the user [elastic] was reset.\nNew value: {{alnum20}}'],
    ignores: ['Password policy changed.\nNew value: strict', 'The build number changed.\nNew value: {{hex32}}'],
  },
  {
    ...keyCalled('secret'),
    id: 'failed-expectation',
    reason: 'A test runner shows what it received on one line, and on another the code that says what that is.',
    anchors: ['Received: '],
    rest: inSequence(
      [
        /(?=")/,
        anyOf([
          precededBy(EXPECTS_SECRET, /[^●]{0,200}/),
          followedBy(/[^●]{0,600}?\n *> *\d+ \|.{0,40}/, EXPECTS_SECRET),
        ]),
      ],
      'y',
    ),
    matches: [
      'expect(config.clientSecret).toBe(expected)\n\nExpected: undefined\nReceived: "{{alnum40}}"',
      'Received: "{{hex32}}"\n\n  11 | load();\n> 12 |   expect(config.apiKey).toBe("");',
    ],
    ignores: ['Received: "{{hex32}}"\n\n  11 | expect(token).toBe(a);\n> 12 |   expect(order.id).toBe("");'],
  },
  {
    ...LIKELY_PASSWORD,
    id: 'sensitive-output',
    reason: 'Terraform marks an output as sensitive, and prints it all the same in JSON.',
    label: 'sensitive',
    anchors: ['"sensitive"'],
    rest: /: ?true,[^{}]{0,100}?"value": ?(?=")/y,
    matches: ['"db_master": { "sensitive": true, "type": "string", "value": "{{alnum24}}" }'],
    ignores: ['"build": { "sensitive": false, "type": "string", "value": "{{alnum24}}" }'],
  },
  {
    ...LIKELY_PASSWORD,
    id: 'generated-password',
    reason: "Terraform's state holds a generated password as a result.",
    anchors: ['"random_password"'],
    rest: /(?:(?!random_|resource )[\s\S]){0,1200}?\bresult"? *[:=] (?=")/y,
    matches: ['"type": "random_password", "instances": [{ "attributes": { "length": 24, "result": "{{alnum24}}" } }]'],
    ignores: ['"type": "random_password" }, { "type": "random_string", "result": "{{alnum24}}"'],
  },
  {
    ...LIKELY_PASSWORD,
    id: 'secure-parameter',
    reason: "AWS's parameter store gives a secret this type, under any name.",
    label: 'SecureString',
    anchors: ['SecureString'],
    rest: /"?,?\s[^{}]{0,60}?\bValue"?: /y,
    matches: ['{ "Name": "/shop/mailer", "Type": "SecureString", "Value": "{{alnum32}}" }'],
    ignores: ['{ "Type": "SecureString" }, { "Type": "String", "Value": "{{hex32}}" }'],
  },
  {
    ...keyCalled('SecretID'),
    id: 'acl-token',
    reason:
      "Consul and Nomad call a token its secret id, below its accessor. Elsewhere a secret's id is only its name.",
    anchors: ['Accessor'],
    rest: / ?ID[^\n]{1,80}\n[\s\d]{0,20}Secret ?ID *[:=] */y,
    matches: ['AccessorID:  11111111-2222-3333-4444-555555555555\nSecretID:    {{uuid}}'],
    ignores: ['AccessorID:  {{uuid}}\nDescription: ci', 'SecretID: {{uuid}}'],
  },
  {
    ...keyCalled('Plaintext'),
    id: 'data-key',
    reason: "AWS's key service gives a new or decrypted key under this name.",
    anchors: ['"Plaintext": '],
    rest: /(?="[A-Za-z\d+/]{16,}=*")/y,
    matches: ['{ "Plaintext": "{{alnum44}}" }'],
    ignores: ['{ "Plaintext": "Hello there" }'],
  },
  {
    ...keyCalled('jwk'),
    id: 'private-jwk',
    reason: 'In a JSON Web Key, "d" and "k" are the private parts.',
    anchors: ['"d"', '"k"', '"dp"', '"dq"', '"qi"', '"p"', '"q"'],
    rest: /: ?(?="[\w-]{22})(?:(?<="kty"[^{}]{0,4000})|(?=[^{}]{0,4000}"kty"))/y,
    matches: ['{"kty":"EC","crv":"P-256","d":"{{alnum43}}"}'],
    ignores: ['{"kty":"EC","crv":"P-256","x":"{{alnum43}}"}', '{"d":"{{alnum43}}"}'],
  },
];
