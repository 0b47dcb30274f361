// Credentials in addresses and connection strings.
import { anyOf, inSequence } from '../patterns';
import { keyCalled, PASSWORD, type Place } from './place';

export const PLACES_IN_URLS: readonly Place[] = [
  {
    ...PASSWORD,
    id: 'url-password',
    reason: 'What stands between the colon and the last @ before the host. People leave signs in it unescaped.',
    anchors: ['://', ':\\/\\/'],
    rest: inSequence(
      [
        /(?!\[serein:)[^\s:/'"]{0,200}:/, // the user
        /(?!\d{1,5}(?:[/?,]|@[\w.-]+\/\/))/, // a port is no password
        // A single quote belongs to the password, unless the signs beside it are those of code.
        /((?:(?:(?!:\/\/)[^\s'"@]|(?<![,:=(+[])'(?![\s,:;+.)\]}])){1,2000}|@[^\s'"@/,;]{1,100})(?:@+[^\s'"@/,;]{1,100}){0,3}@?)/,
        /@(?=[\w[$/{<])/,
      ],
      'dy',
    ),
    matches: ['amqps://shop:{{chosen}}@mq:5671/prod', 'redis://:{{hex40}}@cache', 'smtp://a@example.com:{{word}}@mail'],
    ignores: [
      'postgres://user:password@localhost',
      'http://localhost:5173/@vite/client',
      'https://x:${TOKEN}@example.com',
    ],
  },
  {
    ...keyCalled('token'),
    id: 'url-token',
    reason: "Git hosts take a token in the user's place. The key in a Sentry address is public.",
    anchors: ['://'],
    rest: /([\w-]{20,500})(?::(?:x-oauth-basic)?)?@(?![\w.-]{0,80}(?:sentry|\/\d+\b))/dy,
    matches: ['origin https://{{hex40}}@git.example.com/shop.git (fetch)'],
    ignores: ['https://{{hex32}}@o1.ingest.sentry.io/42', 'ssh://continuous-integration@example.com'],
  },
  {
    ...keyCalled('token'),
    id: 'url-path-token',
    reason: "Package channels and webhooks take a token as the part of a URL's path that follows one of these.",
    anchors: ['/t/', '/token/', '/apikey/', '/api-key/', '/api_key/', '/secret/', '/hooks/', '/webhook/'],
    rest: inSequence(
      [
        /(?=[\w-]{20})(?<=https?:\/\/[^\s"'<>]{1,200})/,
        /(?!(?:[a-z\d]+-)*[a-z]{3,}-[g-z])/, // the title of a page
        /([\w-]{20,200})(?![\w.-])/,
      ],
      'dy',
    ),
    matches: ['https://conda.example.com/t/{{uuid}}/team', 'POST https://chat.example.com/hooks/{{alnum26}}'],
    ignores: [
      'https://forum.example.com/t/x509-v3-tls13-error-0x80070005/4821',
      'https://scan.example.com/token/0x{{hex40}}',
      '/var/cache/t/{{hex32}}/a',
    ],
  },
  {
    ...keyCalled('key'),
    id: 'service-url',
    reason:
      "Blockchain nodes, Azure's functions and streaming servers each have the key in a fixed part of their address.",
    anchors: ['alchemy.com/v2/', 'infura.io/', 'azurewebsites.net/', 'rtmp://', 'rtmps://'],
    rest: anyOf(
      [
        /(?<=alchemy\.com\/v2\/)/,
        /(?<=infura\.io\/)(?:ws\/)?v3\//,
        /(?<=\.net\/)[^\s"']{1,300}?[?&]code=/,
        /(?<=:\/\/)[^\s"']{1,200}\/(?=[\w-]{20})/,
      ],
      'y',
    ),
    matches: [
      'https://eth-mainnet.g.alchemy.com/v2/{{alnum32}}',
      'wss://mainnet.infura.io/ws/v3/{{hex32}}',
      'https://shop.azurewebsites.net/api/run?code={{alnum54}}&a=1',
      'rtmp://live.example.com/app/{{alnum30}}',
    ],
    ignores: [
      'https://eth-mainnet.g.alchemy.com/v2/your-api-key',
      'https://shop.azurewebsites.net/orders/{{uuid}}',
      'rtmp://localhost/live/stream1',
    ],
  },
  {
    ...keyCalled('signature'),
    id: 'signed-url',
    reason: 'The signature of a link to storage opens it. Some services call their key by another name.',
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
    anchors: ['jdbc:oracle:', 'sqlplus ', 'expdp ', 'impdp ', 'sqlldr ', 'rman target '],
    rest: /(?:\w+[:=]|-\w )?\w+\/([^\s"']{1,200})@/dy,
    matches: ['jdbc:oracle:thin:scott/{{chosen}}@db:1521/shop', 'sqlplus scott/{{word}}@db', 'expdp a/{{word}}@db'],
    ignores: ['jdbc:oracle:thin:@db:1521/shop'],
  },
  {
    ...PASSWORD,
    id: 'oracle-address',
    reason: 'With no program before it, the address after such a login tells that it is one.',
    anchors: ['@//', ':1521', ':1522'],
    rest: /(?<=(?:^|[\s"'=`])\w{1,60}\/([^\s"'`/]{1,200})@(?:\/\/|[\w.-]{1,200}:152\d))/dy,
    matches: ['connect shop/{{word}}@//db.example.com/shop', 'CONN=shop/{{chosen}}@db:1521/shop'],
    ignores: ['user/password@//localhost:1521/xe', 'ssh -L 1521:db:1521 dev@example.com'],
  },
  {
    ...keyCalled('webhook'),
    id: 'webhook-url',
    reason: "Where an address or its name says that it is a hook's, whoever has the end of its path can call it.",
    anchors: ['hook', 'Hook', 'HOOK'],
    rest: inSequence(
      [
        anyOf([/(?:_?(?:url|URL|Url))?\\*["']? ?[:=] ?\\*["']?https?:\/\//, /s?\.(?<=:\/\/[a-z]{0,9}hooks?\.)/]),
        /[^\s"'<>?]{1,300}\//,
        /((?=[\w-]*[A-Z])[\w-]{20,200})(?![\w./-])/,
      ],
      'dy',
    ),
    matches: [
      'ALERT_HOOK: https://chat.example.com/services/T04/B07/{{alnum24}}',
      'POST https://hooks.example.com/in/{{alnum32}} 200',
    ],
    ignores: [
      'webhook_url: https://shop.example.com/api/payment-provider-events',
      'hook: https://example.com/c/{{hex40}}',
    ],
  },
];
