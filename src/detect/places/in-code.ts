// Credentials in calls and statements.
import { anyOf, inSequence, precededBy, sticky } from '../patterns';
import { keyCalled, LIKELY_PASSWORD, PASSWORD, type Place } from './place';

/** A string or a variable, and the comma after it. */
const ARGUMENT = /(?:["'][^"'\n]{1,100}["']|\$?[\w.]{1,60}), ?/;

export const PLACES_IN_CODE: readonly Place[] = [
  {
    ...LIKELY_PASSWORD,
    id: 'login-call',
    reason: 'Libraries take a login as two arguments.',
    anchors: ['uth=(', 'uth = (', 'uth(', 'login(', 'Credential(', 'Credentials(', 'WiFi.begin('],
    rest: sticky(ARGUMENT, /(?=["'][^"'\n]{1,500}["']\))/),
    matches: ['requests.get(url, auth=("shop", "{{chosen}}"))', "smtp.login(sender, '{{word}}')"],
    ignores: ["login('alice', 'password123')"],
  },
  {
    ...LIKELY_PASSWORD,
    id: 'connection-call',
    reason: 'Database drivers take the address or the database, the user, and then the password.',
    anchors: ['onnect(', 'onnection(', 'mysqli(', 'Sequelize('],
    rest: sticky(ARGUMENT, /(?=["'])/, ARGUMENT, /(?=["'])/),
    matches: [
      "mysqli_connect('db', 'shop', '{{chosen}}', 'shop')",
      'DriverManager.getConnection(url, "shop", "{{word}}");',
    ],
    ignores: ["new Sequelize('shop', 'root', process.env.DB_PASS2)", "connect(host, port, 'utf8mb4')"],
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
    ...keyCalled('secret'),
    id: 'signing-call',
    reason: 'These calls take the key that signs as their second argument.',
    anchors: ['jwt.sign(', 'jwt.verify(', 'jwt.encode(', 'jwt.decode(', 'createHmac('],
    rest: /(?:\{[^{}]{0,200}\}|["'\w.]{1,60}), ?(?=["'])/y,
    matches: ['jwt.sign({ id, role }, "{{alnum32}}")', "createHmac('sha256', '{{hex32}}')"],
    ignores: ["jwt.sign(payload, 'test-secret')", "createHmac('sha256', secret)"],
  },
  {
    ...keyCalled('private-key'),
    id: 'wallet-key',
    reason: "Ethereum's tools take a private key, which is longer than an address, as an account or a wallet.",
    anchors: ['"0x', "'0x", '`0x', ') 0x'],
    rest: inSequence(
      [
        /(?=[\da-f]{64}\b)/,
        precededBy(
          anyOf([
            /\baccounts["']? ?[:=] ?\[[^\]{}]{0,2000}/,
            /(?:Wallet|ToAccount|from_key)\(\s{0,40}./,
            /Private Keys[\s=\da-fx()]{1,2000}/,
          ]),
          /0x/,
        ),
        /(\w{64})/,
      ],
      'diy',
    ),
    matches: [
      'Private Keys\n============\n(0) 0x{{hex64}}\n(1) 0x{{hex64}}',
      'accounts: [\n  "0x{{hex64}}",\n  "0x{{hex64}}",\n]',
      "new ethers.Wallet('0x{{hex64}}', provider)",
    ],
    ignores: ['accounts: ["0x{{hex40}}"]', '"accounts": [], "transactions": ["0x{{hex64}}"]'],
  },
  {
    ...keyCalled('secret'),
    id: 'after-aws-key-id',
    reason: "AWS's secret has no prefix, but it follows the key's id in calls, tables and exports.",
    anchors: ['AKIA', 'ASIA'],
    rest: inSequence([/[A-Z\d]{16}\b[^\n]{0,60}?(?<=[\s,:"'])/, /(?![\da-f]{40})([A-Za-z\d+/]{40})(?![\w+/=])/], 'dy'),
    matches: [
      'NewStaticCredentials("AKIAIOSFODNN7EXAMPLE", "{{alnum40}}")',
      'CREDENTIALS\tASIAIOSFODNN7EXAMPLE\t2026-01-05\t{{alnum40}}',
    ],
    ignores: ['AKIAIOSFODNN7EXAMPLE was removed in {{hex40}}'],
  },
  {
    ...keyCalled('token'),
    id: 'after-twilio-account',
    reason: "Twilio's token is plain hex, and follows the account's id.",
    anchors: ['"AC', "'AC"],
    rest: /[\da-f]{32}["'], ?["']([\da-f]{32})\b/dy,
    matches: ["twilio('AC00000000000000000000000000000000', '{{hex32}}')"],
    ignores: ["['AC{{hex32}}', 'AC{{hex32}}']"],
  },
  {
    ...PASSWORD,
    id: 'password-statement',
    reason: 'SQL and PowerShell take a password in a string after these words.',
    anchors: ['IDENTIFIED ', 'identified ', 'SecureString ', 'ENCRYPTED PASSWORD ', 'encrypted password '],
    rest: /(?:(?:WITH \w+ )?BY |-String |-AsPlainText (?:-Force )?)?(?=["'])/iy,
    matches: [
      "CREATE ROLE a ENCRYPTED PASSWORD '{{word}}';",
      "CREATE USER a IDENTIFIED BY '{{chosen}}';",
      'ConvertTo-SecureString "{{chosen}}" -AsPlainText',
    ],
    ignores: ["CREATE USER a IDENTIFIED BY 'password';", 'ConvertTo-SecureString $plain -AsPlainText'],
  },
];
