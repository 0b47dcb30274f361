// Credentials in a command's arguments.
import { anyOf, inSequence, sticky } from '../patterns';
import { keyCalled, LIKELY_PASSWORD, PASSWORD, type Place } from './place';

/** The other arguments of the same command, in a shell or in a list. */
const ARGUMENTS = /(?:["',]{0,2} [^\n|;&]{0,300}?)?["',]{0,2} ["']?/;
/** From an option to its value, in a shell or in a list. */
const GAP = / |["'], ?(?=["'])/;
const option = (...parts: RegExp[]): RegExp => inSequence([ARGUMENTS, ...parts], 'y');

export const PLACES_IN_COMMANDS: readonly Place[] = [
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
    ...LIKELY_PASSWORD,
    id: 'password-option',
    reason: 'These programs take a password after -p.',
    anchors: ['sshpass', ' login', 'mongo'],
    rest: inSequence([/(?:sh|dump|restore|export|import)?/, option(/-p/, GAP)], 'y'),
    matches: [
      'sshpass -p {{alnum16}} ssh nas',
      'docker login example.com -u dev -p {{chosen}}',
      'mongosh -u a -p {{word}}',
    ],
    ignores: ['docker run --name mongo -p 27017:27017 mongo', 'sshpass -p "$PASSWORD" ssh nas'],
  },
  {
    ...LIKELY_PASSWORD,
    id: 'user-and-password-options',
    reason: "Most programs that take a user after -u take its password after -p. MySQL's take the database there.",
    anchors: [' -p '],
    rest: /(?<= -u \S{1,100} -p )(?<!(?:mysql|mariadb)[^\n]{0,300})/y,
    matches: ['cypher-shell -u neo4j -p {{chosen}}', "influx setup -u admin -p '{{word}}' -o acme"],
    ignores: ['docker run -u app -p 8080:80 shop', 'journalctl -u nginx -p warning', 'mysql -u root -p shop2024'],
  },
  {
    ...PASSWORD,
    id: 'other-password-option',
    reason: 'These programs each have a letter of their own for it.',
    anchors: ['redis-cli', 'sqlcmd', 'mosquitto_pub', 'mosquitto_sub', 'ldapsearch', 'ldapmodify', 'ldapadd'],
    rest: anyOf(
      [
        inSequence([/(?<=redis-cli)/, option(/-a/, GAP)]),
        inSequence([/(?<=sqlcmd|_[ps]ub)/, option(/-P/, GAP)]),
        inSequence([/(?<=ldap[a-z]+)/, option(/-w/, GAP)]),
      ],
      'y',
    ),
    matches: ['redis-cli -h cache -a {{alnum20}} ping', "sqlcmd -U sa -P '{{chosen}}'", 'ldapsearch -x -w {{word}}'],
    ignores: ['redis-cli -p 6379 ping', 'sqlcmd -U sa -P $SA_PASSWORD'],
  },
  {
    ...LIKELY_PASSWORD,
    id: 'tool-password-option',
    reason: 'Archivers, signers and remote consoles each have an option of their own for it too.',
    anchors: ['zip ', '7z ', '7za ', 'ipmitool', 'signtool', 'freerdp', 'lftp ', 'nuget push'],
    rest: anyOf(
      [
        /(?<=zip )(?:-\w+ ){0,4}-P /,
        inSequence([/(?<=\b7za? )[a-z]/, option(/-p(?=\S)/)]),
        inSequence([/(?<=ipmitool)/, option(/-P/, GAP)]),
        inSequence([/(?<=signtool|freerdp)(?:\.exe|\d)?/, option(/\/p[ :]/)]),
        /(?<=lftp )-u ["']?[^\s,]{1,100},/,
        inSequence([/(?<=push)/, option(/-k/, GAP)]),
      ],
      'y',
    ),
    matches: [
      'unzip -P {{chosen}} a.zip',
      '7z x -p{{chosen}} a.7z',
      'ipmitool -U admin -P {{chosen}} power status',
      "Command '['ipmitool', '-U', 'admin', '-P', '{{chosen}}', 'power']' failed",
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
    rest: sticky(
      /(?:(?:[^\n]|\\\r?\n){0,400}?\s)?/, // other arguments, also on further lines
      /(?:-[a-zA-Z]{0,3}u|--user)[ =]["']?/,
      anyOf([/[^\s:"']{0,100}:(?=[^\s"'])/, /(?=[\w-]{20,200}:)/]),
    ),
    matches: ['curl -s https://example.com \\\n  -u "dev:{{chosen}}"', 'curl -u {{alnum32}}: https://example.com'],
    ignores: ['curl -u dev:$TOKEN https://example.com', 'curl --user user:password https://example.com'],
  },
  {
    ...PASSWORD,
    id: 'user-then-password',
    reason: 'These commands take the password right after the user.',
    anchors: ['smbclient', 'htpasswd -', 'rabbitmqctl ', 'net use ', 'stats auth ', 'http -a '],
    rest: anyOf(
      [
        option(/-U ?["']?[\w\\/.@-]{1,80}%/),
        /(?<=-)(?=\w{0,5}b)(?:\w*n\w*|\w+ \S+) \S+ /,
        /(?:add_user|change_password) \S+ /,
        /(?<=use )[^\n]{1,200}\/user:\S+ (?!\/)/,
        /(?<=auth |-a )[^\s:]{1,100}:/,
      ],
      'y',
    ),
    matches: [
      'smbclient //nas/a -U dev%{{chosen}}',
      'htpasswd -bc .htpasswd dev {{word}}',
      'rabbitmqctl add_user a {{word}}',
      'net use Z: \\\\nas\\a /user:dev {{chosen}}',
      'stats auth admin:{{chosen}}',
      'http -a dev:{{chosen}} example.com',
    ],
    ignores: ['htpasswd -c .htpasswd deploy2024', 'rabbitmqctl list_queues name messages2'],
  },
  {
    ...keyCalled('token'),
    id: 'login-argument',
    reason: 'These commands take a token as a plain argument.',
    anchors: ['vault login ', 'wandb login ', 'cargo login ', 'mc alias set ', '-setcookie '],
    rest: /(?<=login |cookie )(?:--?\S+ ){0,3}|(?:\S+ ){3}/y,
    matches: [
      'erl -setcookie {{upper20}}',
      'wandb login --relogin {{hex40}}',
      'mc alias set local http://localhost:9000 admin {{alnum20}}',
    ],
    ignores: ['vault login -method=oidc role=dev2', 'cargo login "$CRATES_TOKEN"'],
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
    ...PASSWORD,
    id: 'piped-login',
    reason: 'chpasswd reads a user and its new password.',
    anchors: ['chpasswd'],
    rest: /(?<=echo ["']?[\w.-]{1,40}:([^\s"']{1,200})["']? ?\| ?(?:sudo )?chpasswd)/dy,
    matches: ['echo "deploy:{{chosen}}" | chpasswd'],
    ignores: ["echo 'root:root' | chpasswd", 'echo "dev:$PASSWORD" | sudo chpasswd'],
  },
];
