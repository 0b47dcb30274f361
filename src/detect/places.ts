// Places where nothing but a credential stands, though no name says so.
import { type Candidate, readValue, type WrittenValue } from './candidate';
import { anyOf, inSequence, matchAt, precededBy } from './patterns';
import type { Rule } from './rule';

interface Place extends Rule, Pick<Candidate, 'label' | 'role' | 'evidence'> {
  /** Where to start. They are fixed texts, so one search finds those of all places. */
  readonly anchors: readonly string[];
  /** From the anchor's end. Its group is the value. With no group, the value follows the match. */
  readonly rest: RegExp;
}

/** The other arguments of the same command, in a shell or in a list. */
const ARGUMENTS = /(?:["',]{0,2} [^\n|;&]{0,300}?)?["',]{0,2} ["']?/;
const option = (flag: RegExp): RegExp => inSequence([ARGUMENTS, flag], 'y');
const PASSWORD = { label: 'password', role: 'password', evidence: 'place' } as const;

export const PLACES: readonly Place[] = [
  {
    ...PASSWORD,
    id: 'url-password',
    reason: 'What stands between the colon and the last @ before the host. People leave signs in it unescaped.',
    anchors: ['://', ':\\/\\/'],
    rest: /(?!\[serein:)[^\s:/'"]{0,200}:(?!\d{1,5}(?:[/?,]|@[\w.-]+\/\/))((?:(?!:\/\/)[^\s'"@]){1,2000}(?:@[^\s'"@/,;]{1,100}){0,3})@(?=[\w[$/{<])/dy,
    matches: ['amqps://shop:{{chosen}}@mq:5671/prod', 'redis://:{{hex40}}@cache', 'smtp://a@example.com:{{word}}@mail'],
    ignores: [
      'postgres://user:password@localhost',
      'http://localhost:5173/@vite/client',
      'https://x:${TOKEN}@example.com',
    ],
  },
  {
    id: 'url-token',
    reason: "Git hosts take a token in the user's place. The key in a Sentry address is public.",
    label: 'token',
    role: 'secret',
    evidence: 'syntax',
    anchors: ['://'],
    rest: /([\w-]{20,500})(?::(?:x-oauth-basic)?)?@(?![\w.-]{0,80}(?:sentry|\/\d+\b))/dy,
    matches: ['origin https://{{hex40}}@git.example.com/shop.git (fetch)'],
    ignores: ['https://{{hex32}}@o1.ingest.sentry.io/42', 'ssh://continuous-integration@example.com'],
  },
  {
    id: 'url-path-token',
    reason: "Package channels and webhooks take a token as the part of a URL's path that follows one of these.",
    label: 'token',
    role: 'secret',
    evidence: 'syntax',
    anchors: ['/t/', '/token/', '/apikey/', '/api-key/', '/api_key/', '/secret/', '/hooks/', '/webhook/'],
    rest: /(?=[\w-]{20})(?<=https?:\/\/[^\s"'<>]{1,200})(?!(?:[a-z\d]+-)*[a-z]{3,}-[g-z])([\w-]{20,200})(?![\w.-])/dy,
    matches: ['https://conda.example.com/t/{{uuid}}/team', 'POST https://chat.example.com/hooks/{{alnum26}}'],
    ignores: [
      'https://forum.example.com/t/x509-v3-tls13-error-0x80070005/4821',
      'https://scan.example.com/token/0x{{hex40}}',
      '/var/cache/t/{{hex32}}/a',
    ],
  },
  {
    id: 'wallet-key',
    reason: "Ethereum's tools take a private key, which is longer than an address, as an account or a wallet.",
    label: 'private-key',
    role: 'secret',
    evidence: 'syntax',
    anchors: ['"0x', "'0x", '`0x'],
    rest: /(?=[\da-f]{64}["'`])(?<=(?:\baccounts["']? ?[:=] ?\[[^\]{}]{0,2000}|(?:Wallet|ToAccount|from_key)\(\s{0,40}).0x)(\w{64})/diy,
    matches: ['accounts: [\n  "0x{{hex64}}",\n  "0x{{hex64}}",\n]', "new ethers.Wallet('0x{{hex64}}', provider)"],
    ignores: ['accounts: ["0x{{hex40}}"]', '"accounts": [], "transactions": ["0x{{hex64}}"]'],
  },
  {
    id: 'signed-url',
    reason: 'The signature of a link to storage opens it. Some services call their key by another name.',
    label: 'signature',
    role: 'secret',
    evidence: 'syntax',
    anchors: ['sig=', 'Signature=', 'appid='],
    rest: /(?<=[?&;](?:sig|X-(?:Amz|Goog)-Signature|appid)=)/y,
    matches: ['https://a.blob.example.net/b?sv=2024&sig={{alnum43}}%3D', '/a?X-Amz-Signature={{hex64}}&x-id=Get'],
    ignores: ['Signature={{hex64}}'],
  },
  {
    ...PASSWORD,
    id: 'go-login',
    reason: "Go's MySQL driver writes a login with no scheme.",
    anchors: ['@tcp(', '@unix('],
    rest: /(?<=(?:^|[\s"'=`])[\w.-]{1,60}:([^\s"'`]{1,200})@\w+\()/dy,
    matches: ['dial shop:{{chosen}}@tcp(db:3306)/shop'],
    ignores: ['"%s:%s@tcp(%s)/%s"'],
  },
  {
    ...PASSWORD,
    id: 'oracle-login',
    reason: 'Oracle puts a slash between the user and the password.',
    anchors: ['jdbc:oracle:', 'sqlplus '],
    rest: /(?:\w+:|-\w )?\w+\/([^\s"']{1,200})@/dy,
    matches: ['jdbc:oracle:thin:scott/{{chosen}}@db:1521/shop', 'sqlplus scott/{{word}}@db'],
    ignores: ['jdbc:oracle:thin:@db:1521/shop'],
  },
  {
    ...PASSWORD,
    id: 'mysql-option',
    reason: "MySQL's clients take the password glued to -p. After a space comes the database.",
    anchors: ['mysql', 'mariadb'],
    rest: inSequence([/(?:dump|admin|-dump|-admin)?/, option(/-p(?=\S)/)], 'y'),
    matches: ['mysql -h db -u admin -p{{chosen}} shop', "mysqldump -p'{{word}}' shop"],
    ignores: ['mysql -u root -p shop2024', 'mysql -p"$DB_PASSWORD"', 'docker run --name mysql -p3306:3306 mysql'],
  },
  {
    ...PASSWORD,
    id: 'password-option',
    reason: 'These programs take a password after -p.',
    anchors: ['sshpass', ' login', 'mongo'],
    rest: inSequence([/(?:sh|dump|restore|export|import)?/, option(/-p /)], 'y'),
    evidence: 'syntax',
    matches: [
      'sshpass -p {{alnum16}} ssh nas',
      'docker login example.com -u dev -p {{chosen}}',
      'mongosh -u a -p {{word}}',
    ],
    ignores: ['docker run --name mongo -p 27017:27017 mongo', 'sshpass -p "$PASSWORD" ssh nas'],
  },
  {
    ...PASSWORD,
    id: 'other-password-option',
    reason: 'These programs each have a letter of their own for it.',
    anchors: ['redis-cli', 'sqlcmd', 'mosquitto_pub', 'mosquitto_sub', 'ldapsearch', 'ldapmodify', 'ldapadd'],
    rest: anyOf(
      [
        inSequence([/(?<=redis-cli)/, option(/-a /)]),
        inSequence([/(?<=sqlcmd|_[ps]ub)/, option(/-P /)]),
        inSequence([/(?<=ldap[a-z]+)/, option(/-w /)]),
      ],
      'y',
    ),
    matches: ['redis-cli -h cache -a {{alnum20}} ping', "sqlcmd -U sa -P '{{chosen}}'", 'ldapsearch -x -w {{word}}'],
    ignores: ['redis-cli -p 6379 ping', 'sqlcmd -U sa -P $SA_PASSWORD'],
  },
  {
    ...PASSWORD,
    id: 'tool-password-option',
    reason: 'Archivers, signers and remote consoles each have an option of their own for it too.',
    anchors: ['zip ', '7z ', '7za ', 'ipmitool', 'signtool', 'freerdp', 'lftp ', 'nuget push'],
    rest: anyOf(
      [
        /(?<=zip )(?:-\w+ ){0,4}-P /,
        inSequence([/(?<=\b7za? )[a-z]/, option(/-p(?=\S)/)]),
        inSequence([/(?<=ipmitool)/, option(/-P /)]),
        inSequence([/(?<=signtool|freerdp)(?:\.exe|\d)?/, option(/\/p[ :]/)]),
        /(?<=lftp )-u ["']?[^\s,]{1,100},/,
        inSequence([/(?<=push)/, option(/-k /)]),
      ],
      'y',
    ),
    evidence: 'syntax',
    matches: [
      'unzip -P {{chosen}} a.zip',
      '7z x -p{{chosen}} a.7z',
      'ipmitool -U admin -P {{chosen}} power status',
      'signtool sign /f a.pfx /p {{chosen}} a.exe',
      'xfreerdp /u:dev /p:{{chosen}} /v:host',
      'lftp -u dev,{{chosen}} ftp.example.com',
      'dotnet nuget push a.nupkg -k {{alnum40}}',
    ],
    ignores: ['unzip -p release2024.zip', 'ipmitool -p 6230 power status', '7z x -p"$PASSWORD" a.7z'],
  },
  {
    ...PASSWORD,
    id: 'curl-user',
    reason: "curl takes a login as user:password, or a key in the user's place.",
    anchors: ['curl '],
    rest: /(?:(?:[^\n]|\\\r?\n){0,400}?\s)?(?:-[a-zA-Z]{0,3}u|--user)[ =]["']?(?:[^\s:"']{0,100}:(?=[^\s"'])|(?=[\w-]{20,200}:))/y,
    matches: ['curl -s https://example.com \\\n  -u "dev:{{chosen}}"', 'curl -u {{alnum32}}: https://example.com'],
    ignores: ['curl -u dev:$TOKEN https://example.com', 'curl --user user:password https://example.com'],
  },
  {
    ...PASSWORD,
    id: 'user-then-password',
    reason: 'These commands take the password right after the user.',
    anchors: ['smbclient', 'htpasswd -', 'rabbitmqctl '],
    rest: anyOf(
      [
        option(/-U ?["']?[\w\\/.@-]{1,80}%/),
        /(?<=-)(?=\w{0,5}b)(?:\w*n\w*|\w+ \S+) \S+ /,
        /(?:add_user|change_password) \S+ /,
      ],
      'y',
    ),
    matches: [
      'smbclient //nas/a -U dev%{{chosen}}',
      'htpasswd -bc .htpasswd dev {{word}}',
      'rabbitmqctl add_user a {{word}}',
    ],
    ignores: ['htpasswd -c .htpasswd deploy2024', 'rabbitmqctl list_queues name messages2'],
  },
  {
    ...PASSWORD,
    id: 'login-call',
    reason: 'Libraries take a login as two arguments.',
    anchors: ['uth=(', 'uth = (', 'uth(', 'login(', 'Credential(', 'Credentials(', 'WiFi.begin('],
    rest: /(?:["'][^"'\n]{1,100}["']|[\w.]{1,60}), ?(?=["'][^"'\n]{1,500}["']\))/y,
    evidence: 'syntax',
    matches: ['requests.get(url, auth=("shop", "{{chosen}}"))', "smtp.login(sender, '{{word}}')"],
    ignores: ["login('alice', 'password123')"],
  },
  {
    id: 'signing-call',
    reason: 'These calls take the key that signs as their second argument.',
    label: 'secret',
    role: 'secret',
    evidence: 'syntax',
    anchors: ['jwt.sign(', 'jwt.verify(', 'jwt.encode(', 'jwt.decode(', 'createHmac('],
    rest: /(?:\{[^{}]{0,200}\}|["'\w.]{1,60}), ?(?=["'])/y,
    matches: ['jwt.sign({ id, role }, "{{alnum32}}")', "createHmac('sha256', '{{hex32}}')"],
    ignores: ["jwt.sign(payload, 'test-secret')", "createHmac('sha256', secret)"],
  },
  {
    id: 'french-key',
    reason: 'In French, the word that says which key it is comes after the noun.',
    label: 'key',
    role: 'secret',
    evidence: 'syntax',
    anchors: ['API :', 'API:', 'te :', 'te:'],
    rest: /(?<=\b[cC]l[ée]f? (?:(?:d['’])?API|secr[èe]te) ?:) /y,
    matches: ['Clé API : {{alnum32}}', 'cle secrete: {{hex40}}'],
    ignores: ['Clé API : obligatoire', 'Requête : {{hex32}}'],
  },
  {
    ...PASSWORD,
    id: 'pdo-arguments',
    reason: "PHP's PDO takes the password third, and a stack trace prints it.",
    anchors: ['mysql:host', 'pgsql:host'],
    rest: /[^"'\n]{0,200}["'], ?["'][^"'\n]{1,100}["'], ?(?=["'])/y,
    matches: ["PDO->__construct('mysql:host=db', 'shop', '{{chosen}}')"],
    ignores: ["new PDO('mysql:host=db', 'shop', $password2)"],
  },
  {
    ...PASSWORD,
    id: 'sensitive-output',
    reason: 'Terraform marks an output as sensitive, and prints it all the same in JSON.',
    label: 'sensitive',
    anchors: ['"sensitive"'],
    rest: /: ?true,[^{}]{0,100}?"value": ?(?=")/y,
    evidence: 'syntax',
    matches: ['"db_master": { "sensitive": true, "type": "string", "value": "{{alnum24}}" }'],
    ignores: ['"build": { "sensitive": false, "type": "string", "value": "{{alnum24}}" }'],
  },
  {
    ...PASSWORD,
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
    evidence: 'syntax',
    matches: ['Password for the user [elastic] was reset.\nNew value: {{alnum20}}'],
    ignores: ['Password policy changed.\nNew value: strict', 'The build number changed.\nNew value: {{hex32}}'],
  },
  {
    ...PASSWORD,
    id: 'password-statement',
    reason: 'SQL and PowerShell take a password in a string after these words.',
    anchors: ['IDENTIFIED ', 'identified ', 'SecureString '],
    rest: /(?:(?:WITH \w+ )?BY |-String |-AsPlainText (?:-Force )?)?(?=["'])/iy,
    matches: ["CREATE USER a IDENTIFIED BY '{{chosen}}';", 'ConvertTo-SecureString "{{chosen}}" -AsPlainText'],
    ignores: ["CREATE USER a IDENTIFIED BY 'password';", 'ConvertTo-SecureString $plain -AsPlainText'],
  },
  {
    ...PASSWORD,
    id: 'piped-password',
    reason: 'A login reads what is echoed to it.',
    anchors: ['password-stdin', 'with-token', 'sudo -S'],
    rest: /(?<=echo (?:-n )?["']?([^\s"']{1,500})["']? ?\|[^\n|]{1,200})/dy,
    matches: ['echo "{{alnum24}}" | docker login -u dev --password-stdin', 'echo {{chosen}} | sudo -S true'],
    ignores: ['echo "$CR_PAT" | docker login -u dev --password-stdin'],
  },
  {
    id: 'session-cookie',
    reason: "A session's cookie is a login. The cookies of trackers and forms are not.",
    label: 'cookie',
    role: 'secret',
    evidence: 'syntax',
    anchors: ['ookie'],
    rest: /\\*["']?[:= ] ?\[?\s{0,20}\\*["']?(?:[^\n]{0,1000}?; ?)??[\w.-]{0,40}(?:sess(?:ion)?(?:_?id)?|sid)=/iy,
    matches: ['> Cookie: theme=dark; sessionid={{lower32}}', 'set-cookie: connect.sid={{alnum40}}; Path=/; HttpOnly'],
    ignores: ['Cookie: _ga=GA1.2.{{digits10}}; csrftoken={{alnum32}}'],
  },
  {
    id: 'private-jwk',
    reason: 'In a JSON Web Key, "d" and "k" are the private parts.',
    label: 'jwk',
    role: 'secret',
    evidence: 'syntax',
    anchors: ['"d"', '"k"', '"dp"', '"dq"', '"qi"', '"p"', '"q"'],
    rest: /: ?(?="[\w-]{22})(?:(?<="kty"[^{}]{0,4000})|(?=[^{}]{0,4000}"kty"))/y,
    matches: ['{"kty":"EC","crv":"P-256","d":"{{alnum43}}"}'],
    ignores: ['{"kty":"EC","crv":"P-256","x":"{{alnum43}}"}', '{"d":"{{alnum43}}"}'],
  },
];

/** A fixed text at which a place starts. */
export interface Anchor {
  readonly text: string;
  readonly place: Place;
}

export const ANCHORS: readonly Anchor[] = PLACES.flatMap((place) => place.anchors.map((text) => ({ text, place })));

function matchedValue(text: string, match: RegExpExecArray): WrittenValue {
  const [start] = match.indices?.[1] ?? [];
  if (start === undefined) return readValue(text, match.index + match[0].length);
  return { value: match[1] ?? '', start, isQuoted: true };
}

/** The word search, which gave `at`, ignores letter case. Here it counts. */
export function valueAtAnchor(anchor: Anchor, text: string, at: number): Candidate | undefined {
  const { id, rest, label, role, evidence } = anchor.place;
  const match = text.startsWith(anchor.text, at) ? matchAt(rest, text, at + anchor.text.length) : null;
  if (!match) return undefined;
  const { value, start, isQuoted } = matchedValue(text, match);
  return { value, start, isQuoted, rule: id, evidence, role, label };
}
