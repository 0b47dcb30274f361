// Each sample is put where its tool keeps it. The view must know its secrets, with no call naming it, and nothing else.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expandBraces } from '../../src/core/braces';
import { DEFAULT_POLICY } from '../../src/policy/policy';
import { HOME_SOURCES } from '../../src/sources/catalogue/home';
import { PROJECT_SOURCES } from '../../src/sources/catalogue/project';
import { globsWithRoles } from '../../src/sources/catalogue/source';
import { printsSecret } from '../../src/sources/commands';
import { entriesOf } from '../../src/sources/formats/entries';
import { sqliteValues } from '../../src/sources/formats/sqlite';
import { secretsPrintedBy } from '../../src/sources/printed-secrets';
import { Sources } from '../../src/sources/sources';
import { token } from '../support/fixture.mjs';
import { madeUp } from '../support/made-up.mjs';
import { IS_WINDOWS, newHome } from '../support/sandbox.mjs';

const IN_HOME = {
  '.aws/credentials': '[a]\naws_secret_access_key = «BASE64»\nregion = eu-west-3\n[b]\naws_session_token=«TOKEN»',
  '.aws/sso/cache/1f.json': '{"startUrl":"https://a.example.com/start","accessToken":"«TOKEN»","clientId":"‹TOKEN›"}',
  '.azure/service_principal_entries.json': '[{"client_id":"‹UUID›","tenant":"‹UUID›","client_secret":"«TOKEN»"}]',
  '.config/gcloud/application_default_credentials.json': '{"refresh_token":"«TOKEN»","type":"authorized_user"}',
  '.kube/config':
    'apiVersion: v1\nclusters:\n- name: do-fra1-‹HEX›\n  cluster:\n    certificate-authority-data: ‹BASE64›\nusers:\n- name: a\n  user:\n    token: «TOKEN»\n    client-key-data: «BASE64»',
  '.docker/config.json': '{"auths":{"ghcr.io":{"auth":"«64:dev:CHOSEN»"}},"credsStore":"desktop"}',
  '.config/containers/auth.json': '{"auths":{"quay.io":{"auth":"«64:robot:TOKEN»"}}}',
  '.terraformrc': 'credentials "app.terraform.io" {\n  token = "«TOKEN»"\n}\nplugin_cache_dir = "$HOME/.tf"',
  '.pulumi/credentials.json': '{"current":"https://api.pulumi.com","accessTokens":{"https://api.pulumi.com":"«HEX»"}}',
  '.vault-token': '«TOKEN»',
  '.vault_pass.txt': '«WORD»\n',
  '.passwd-s3fs': 'media:«BASE64»\n',
  '.s3cfg': '[default]\nsecret_key = «BASE64»\nhost_bucket = %(bucket)s.s3.example.com',
  '.mc/config.json': '{"aliases":{"a":{"url":"https://s3.example.com","secretKey":"«CHOSEN»","api":"S3v4"}}}',
  '.config/hcloud/cli.toml': 'active_context = "shop"\n[[contexts]]\nname = "shop"\ntoken = "«TOKEN»"',
  '.config/openstack/clouds.yaml': 'clouds:\n  a:\n    auth:\n      project_id: ‹HEX›\n      password: «WORD»',
  '.npmrc': '//npm.example.com/:_authToken=«UUID»\n//old.example.com/:_password=«64:CHOSEN»\nfund=false',
  '.pypirc': '[pypi]\nusername = __token__\npassword = «TOKEN»\n[own]\npassword: «CHOSEN»',
  '.config/pip/pip.conf': '[global]\nindex-url = https://dev:«TOKEN»@pypi.example.com/simple',
  '.gem/credentials': '---\n:rubygems_api_key: «HEX»\n:github: Bearer «TOKEN»',
  '.bundle/config': '---\nBUNDLE_GEMS__EXAMPLE__COM: "dev:«HEX»"\nBUNDLE_PATH: "vendor/bundle"',
  '.gradle/gradle.properties': 'org.gradle.jvmargs=-Xmx2048m\nossrhPassword=«CHOSEN»\nsigning.password : «WORD»',
  '.m2/settings.xml': '<settings><server><id>nexus</id><password><![CDATA[«CHOSEN»]]></password></server></settings>',
  '.nuget/NuGet/NuGet.Config': '<configuration><a><add key="ClearTextPassword" value="«TOKEN»" /></a></configuration>',
  '.microsoft/usersecrets/7d/secrets.json': '{"Payments:Signer":"«TOKEN»","Db":"Server=a;Password=«CHOSEN»"}',
  '.cache/huggingface/token': '«TOKEN»',
  '.kaggle/kaggle.json': '{"username":"dev","key":"«HEX»"}',
  '.pgpass': '# local\ndb.example.com:5432:*:shop:«WORD»\r\n',
  '.my.cnf': '[client]\nuser=root\npassword="«CHOSEN»"\n!includedir /etc/mysql\n[mysqldump]\npassword=«WORD»',
  '.netrc': 'machine a.example.com login dev password «CHOSEN»\nmachine b\n  login dev\n  password «HEX»',
  '.gitconfig': '[user]\n\tsigningkey = 3AA5C34371567BD2\n[github]\n\ttoken = «HEX»',
  '.git-credentials': 'https://dev:«CHOSEN»@git.example.com\n',
  '.subversion/auth/svn.simple/5d41':
    'K 8\npassword\nV 9\n«WORD»\nK 15\nsvn:realmstring\nV 60\n<https://svn.example.com:443> ‹UUID›\nK 8\nusername\nV 3\ndev\nEND',
  '.msmtprc': 'account a\nhost smtp.example.com\npassword «WORD»\npasswordeval "pass mail"',
  '.zshrc': 'export EDITOR=nvim\nexport LINEAR_API_KEY="«TOKEN»" # work\nalias k=kubectl\nbindkey -v',
  '.config/fish/conf.d/keys.fish': 'set -gx GROQ_API_KEY «TOKEN»\nset -gx EDITOR nvim',
  '.claude.json':
    '{"userID":"‹HEX›","oauthAccount":{"accountUuid":"‹UUID›"},"projects":{"/a":{"lastSessionId":"‹UUID›","mcpServers":{"a":{"args":["-y","pkg@1.2.3","--token","«UUID»"],"env":{"TEAM_ID":"‹HEX›","LICENCE":"«TOKEN»"}}}}}}',
  '.local/share/opencode/auth.json': '{"a":{"type":"oauth","refresh":"«TOKEN»","access":"«TOKEN»","expires":17000}}',
  '.config/doctl/config.yaml': 'context: default\nauth-contexts:\n  work: «TOKEN»',
  '.yarnrc.yml': 'npmScopes:\n  a:\n    npmAuthIdent: "dev:«CHOSEN»"',
  '.cursor/mcp.json':
    '{"mcpServers":{"a":{"url":"https://a.example.com/«TOKEN»/sse"},"b":{"args":["b.js","«TOKEN»"]}}}',
  // No row names these.
  '.davfs2/secrets': 'https://dav.example.com dev «CHOSEN»',
  '.config/vpn/auth.txt': 'dev\n«CHOSEN»',
  '.config/acme/settings.yaml': 'theme: solarized-dark-256\napi:\n  token: «TOKEN»\n  workspace: ‹UUID›',
  '.config/acme/profiles/work/login.toml': '[auth]\npassword = "«CHOSEN»"',
  '.config/acme/api_key': '«HEX»\n',
  '.config/acme/broken.json': '{"client_secret": "«TOKEN»", oops',
  '.config/acme/prod.env': 'SIGNER=«TOKEN»\nDB_PASSWORD=blog',
  '.acmerc': 'endpoint=https://acme.example.com\nsecret=«HEX»',
  '.acme/session.json': '{"jwt":"«TOKEN»","deviceId":"‹UUID›"}',
  '.local/share/acme/credentials.json': '{"apiKey":"«TOKEN»"}',
  '.acme/install.json': '{"channel":"stable","visitor":"‹HEX›"}',
  '.acme/machine-id': '‹HEX›\n',
  '.acme/last-commit': '‹HEX›\n',
  '.config/editor/keys.json': '[{"key":"ctrl+shift+alt+k","command":"a"},{"token":"keyword.operator.ts"}]',
  '.config/editor/words.yml': 'password: Password\nsecret: Confidential\npassword_prompt: Enter your password',
};

const IGNORED = {
  'api/application-local.properties': 'jwt.secret=«PHRASE»\njwt.issuer=‹PHRASE›\ndb.password=«WORD»',
  'api/appsettings.Development.json': '{"Jwt":{"Key":"«PHRASE»","Audience":"‹PHRASE›"}}',
  'chart/values.local.yaml': 'existingSecret: ‹PHRASE›\nsecrets:\n  - ‹PHRASE›\nsession:\n  secret: «PHRASE»',
  'site/local_settings.py':
    'SECRET_KEY = (\n    "«SIGNS»"\n)\nSECRET_KEY_FALLBACKS = [\n    "«SIGNS»",\n]\nAPPS = ["‹PHRASE›"]',
  'db/terraform.tfvars':
    'db_passwords = {\n  anna = "«CHOSEN»"\n  ben = "«PHRASE»"\n}\ntags = {\n  team = "‹PHRASE›"\n}',
  'board/.streamlit/secrets.toml': '[passwords]\nben = "«PHRASE»"',
  'net/terraform.tfvars':
    'db_password = <<-EOT\n  «CHOSEN»\n  EOT\napi_token = <<EOT\n«TOKEN»\nEOT\nmotd = <<EOT\n‹PHRASE›\nEOT',
  'jobs/application-local.properties': 'db.password=\\\n    «CHOSEN»\napp.title=\\\n    ‹PHRASE›',
  'old-mac/application-local.properties': 'db.password=\\\r    «CHOSEN»\rapp.title=\\\r    ‹PHRASE›',
  'chart/values-prod.yaml': 'authSecret: basic-auth-ingress\nwebhookSecret: cert-manager-webhook-tls\npassword: «WORD»',
  'config/master.key': '«HEX»',
  'config/database.yml': 'default: &d\n  password: «WORD»\ntest:\n  <<: *d\n  password: <%= ENV["DB_PASSWORD"] %>',
  'config/database.yml.bak': 'default:\n  password: «WORD»',
  '.streamlit/secrets.toml': 'warehouse = "«TOKEN»"\n[db]\nhost = "pg.example.com"\npassword = "«CHOSEN»"',
  'app/local_settings.py': 'SECRET_KEY = "«TOKEN»"\nEMAIL_HOST_PASSWORD = \'«WORD»\'\nTOKEN = os.environ["TOKEN"]',
  'wp-config.php': "<?php\ndefine( 'DB_PASSWORD', '«CHOSEN»' );\ndefine('DB_NAME', 'shop_wp');",
  'Api/web.config':
    '<connectionStrings><add name="Main" connectionString="Server=a;Password=«CHOSEN»" /></connectionStrings>',
  'fn/local.settings.json': '{"Values":{"Storage":"AccountName=shop;AccountKey=«BASE64»"}}',
  'infra/terraform.tfstate':
    '{"lineage":"‹UUID›","outputs":{"master":{"value":"«CHOSEN»","sensitive":true},"zone":{"value":"‹HEX›"}}}',
  'k8s/db.yaml':
    'kind: Secret\nmetadata:\n  name: db-7f9c8d6b5h\ndata:\n  user: c2hvcA==\n  signer: «64:TOKEN»\nstringData:\n  smtp: «CHOSEN»',
  'secrets/db_password.txt': '«WORD»\n',
  'ios/Secrets.xcconfig': 'MAPS = «TOKEN»',
  'ios/Keys.plist': '<plist><dict><key>API_TOKEN</key><string>«TOKEN»</string></dict></plist>',
  'home/secrets.yaml': 'wifi: «CHOSEN»\nlatitude: 48.85\nvpc: vpc-0a1b2c3d4e5f67890',
  'ops/alerts.yml':
    'a:\n- routing_key: «HEX»\n  api_url: https://hooks.example.com/a/«TOKEN»\nb:\n  routing_key: orders.created\n  cache_key: ‹HEX›',
  'gen/auth-keys.php': "<?php return ['password' => 'Wachtwoord', 'reset_password' => 'Wachtwoord herstellen'];",
  'lang/nl/passwords.json': '{"password":"Wachtwoord"}',
  Dockerfile: 'ENV PYTHONUNBUFFERED=1',
  'redis.conf': 'port 6380\nrequirepass «TOKEN»',
  'src/config.local.js': "module.exports = { apiSecret: '«HEX»', release: '‹HEX›' };",
  'config/local.json': '{"datadog":"«HEX»","release":"‹HEX›","files":{"main.js":"‹HEX›","logo.png":"‹HEX›"}}',
  '.acme/project.json': '{"site":"‹HEX›"}',
  'notes/stripe.txt': '«TOKEN»\n',
  'dist/config.json': '{"token":"‹TOKEN›"}',
  'vendor/lib/settings.yml': 'password: ‹CHOSEN›',
  'scratch.py': 'client = Client(api_key="«TOKEN»")',
  'NOTES.md': '# Staging\n\nAdmin password: «CHOSEN»',
  'db/seed.sql': "CREATE USER shop WITH PASSWORD '«CHOSEN»';",
  '.deployed': '‹HEX›\n',
};

const TRACKED = {
  'src/main/resources/application.yml':
    'spring:\n  datasource:\n    password: ${DB_PASSWORD}\nmail:\n  password: «CHOSEN»',
  'docker-compose.yml':
    'services:\n  db:\n    environment:\n      POSTGRES_PASSWORD: devpassword\n      GIT_SHA: ‹HEX›',
  'chart/values.yaml':
    'auth:\n  existingSecret: shop-credentials\n  secretKey: admin-password\ntolerations:\n- key: node-role.kubernetes.io/master\nannotations:\n  checksum/secret: ‹HEX›',
  'k8s/sealed-secret.yaml': 'kind: SealedSecret\nspec:\n  encryptedData:\n    signer: ‹BASE64›',
  'src/secrets/manager.ts': "export const signer = '‹TOKEN›';",
  'test/fixtures/secrets.json': '{"password":"‹CHOSEN›"}',
  'docs/appsettings.json': '{"Password":"‹CHOSEN›"}',
  'infra/prod.tfvars.example': 'db_password = "‹CHOSEN›"',
};

describe.each([
  ['as written', (text) => text],
  ['with a byte order mark and CRLF', (text) => `\uFEFF${text.replace(/\r?\n/g, '\r\n')}`],
])('the view of files %s', async (_, saved) => {
  const inProject = Object.entries({ ...IGNORED, ...TRACKED }).map(([name, sample]) => [`shop/${name}`, sample]);
  const samples = [...Object.entries(IN_HOME), ...inProject].map(([name, sample]) => [name, madeUp(sample)]);
  const home = newHome({
    ...Object.fromEntries(samples.map(([name, { text }]) => [name, saved(text)])),
    'shop/.gitignore': Object.keys(IGNORED).join('\n'),
  });
  const view = await new Sources(home.machine, DEFAULT_POLICY).view(home.project);

  test.each(samples)('%s', (name, { secrets }) => {
    const found = view.files.find(({ path }) => path === home.path(name))?.secrets.map(({ value }) => value) ?? [];
    expect(found).toEqual(expect.arrayContaining(secrets));
    const isOfSecret = (value) => secrets.some((secret) => value.includes(secret) || secret.includes(value));
    expect(found.filter((value) => !isOfSecret(value) && !isOfSecret(Buffer.from(value, 'base64').toString()))).toEqual(
      [],
    );
  });
});

test.each([
  ['application-local.properties', 'api.token=%1\\\n    %2\n'],
  ['local_settings.py', 'SECRET_KEY = (\n    "%1"\n    "%2"\n)\n'],
  ['config.local.js', "exports.apiToken =\n  '%1' +\n  '%2';\n"],
  ['config.local.php', "<?php\n$apiToken = '%1'\n    . '%2';\n"],
])('a key that %s splits over two lines is known whole', async (name, sample) => {
  const [first, second] = [`${token(20)}7q`, `${token(20)}Z4`];
  const home = newHome({
    [`shop/${name}`]: sample.replace('%1', first).replace('%2', second),
    'shop/.gitignore': name,
  });
  const { secrets } = await new Sources(home.machine, DEFAULT_POLICY).view(home.project);
  expect(secrets.map(({ value }) => value)).toContain(first + second);
});

test('the command that follows a key in a script is no part of the key', async () => {
  const script = `API_TOKEN=${token(30)}7q \\\n  LOG_LEVEL=debug \\\n  python manage.py runserver\n`;
  const home = newHome({ 'shop/secrets.sh': script, 'shop/.gitignore': 'secrets.sh' });
  const { secrets } = await new Sources(home.machine, DEFAULT_POLICY).view(home.project);
  expect(secrets.map(({ name }) => name)).toContain('API_TOKEN');
  expect(secrets.filter(({ value }) => /LOG_LEVEL|python/.test(value))).toEqual([]);
});

test('no glob of the catalogue has more choices than are expanded', () => {
  const globs = globsWithRoles([...HOME_SOURCES, ...PROJECT_SOURCES]).flatMap(({ glob }) => expandBraces(glob));
  expect(globs.filter((glob) => /[{}]/.test(glob))).toEqual([]);
});

describe('commands', () => {
  test.each([
    ['gh auth token', '«TOKEN»'],
    ['/opt/homebrew/bin/op read "op://Shop/db/password"', '«WORD»'],
    ['sudo -u deploy pass show work/db | head -n 1', '«CHOSEN»'],
    ['pass work/db', '«WORD»\nlogin: deploy\nurl: db.example.com'],
    ['security find-generic-password -s shop -w 2>&1', '«CHOSEN»'],
    ['cd infra && terraform output -raw master; echo', '«WORD»'],
    ['AWS_PROFILE=a aws ssm get-parameter --name /a --with-decryption --query Parameter.Value', '"«TOKEN»"'],
    [
      'aws ssm get-parameter --with-decryption --name /a/db',
      '{"Parameter":{"Name":"/a/db","Type":"SecureString","Value":"«CHOSEN»"}}',
    ],
    [
      'aws secretsmanager get-secret-value --secret-id a',
      '{"VersionId":"‹UUID›","SecretString":"{\\"host\\":\\"pg.example.com\\",\\"signer\\":\\"«HEX»\\"}"}',
    ],
    [
      'az keyvault secret show --name db --vault-name a',
      '{"id":"https://a.vault.example.com/secrets/db/‹HEX›","name":"db","value":"«CHOSEN»"}',
    ],
    ['az storage account keys list -n a', '[{"keyName":"key1","permissions":"FULL","value":"«BASE64»"}]'],
    ['kubectl get secret a -o json | jq -r .data.signer', '«64:TOKEN»'],
    ['kubectl get secret a -o yaml', 'data:\n  signer: «64:HEX»\nkind: Secret\nmetadata:\n  uid: ‹UUID›'],
    ['docker exec vault vault kv get -field=password kv/db', '«WORD»'],
    ["ssh host 'sudo vault kv get kv/db'", 'Key     Value\n---     -----\nhost    pg.example.com\nsigner  «HEX»'],
    ['npx -y netlify-cli@17 env:get SIGNER', '«UUID»'],
    ['echo "token: $(gcloud auth print-access-token)"', 'token: «TOKEN»'],
    ['T=$(heroku auth:token); echo $T', '«UUID»'],
    ['git rev-parse HEAD && bw get password shop', '‹HEX›\n«CHOSEN»'],
    ['sops -d secrets.enc.yaml', 'region: eu-west-3\nsigner: «TOKEN»\ndb:\n  password: «WORD»'],
    ['dotnet user-secrets list', 'Payments:Signer = «TOKEN»\nLogging:Level = Debug'],
    ['kubectl exec web -- env', 'HOSTNAME=web-7f9c8d6b5h-x2k9p\nSIGNER=«TOKEN»'],
    ['vault kv get -field=username db/password', 'deployer'],
    ['nomad acl bootstrap', 'Accessor ID  = ‹UUID›\nSecret ID    = «UUID»'],
    ['npm run token:create', '> node create.js\nBuild ‹HEX›\nYours is: «TOKEN»'],
    ['./genkey.sh', '«HEX»'],
    ['curl -s -d @login.json https://example.com/oauth | jq -r .access_token', '«TOKEN»'],
    ["jq -r '.data.apiKey // empty' reply.json", '«HEX»'],
    ['acme apps describe shop --format="value(clientSecret)"', '«CHOSEN»'],
    ['curl -s https://example.com/orders | jq -r .nextPageToken', '‹TOKEN›'],
    ['jq -r .token.id reply.json', '‹HEX›'],
    ['psql -tAc "select name, api_token from users"', 'shop|«HEX»'],
    ['psql -tAc "select md5(api_token) from users"', '‹HEX›'],
    ['psql -tAc "select id from users where api_token is null"', '‹HEX›'],
    ['python3 -c "print(load()[\'client_secret\'])"', '«TOKEN»'],
    ['python3 -c "print(sha256(load().client_secret).hexdigest())"', '‹HEX›'],
    ['openssl rand -hex 32', '«HEX»'],
    ['openssl rand -hex 16', '‹HEX›'],
    ['jq .login.password locales/fr.json', '"Mot de passe"'],
    ['docker exec app php occ user:resetpassword dev', 'New value: «CHOSEN»'],
    ['npx vitest run reset-password', 'seed: ‹TOKEN›'],
    ['acme auth token', '«HEX»'],
    ['Get-Secret -Name db -AsPlainText', '«CHOSEN»'],
    ['gh auth token', 'no oauth token found for github.com'],
    ['op read op://Shop/db/server', 'pg.staging.example.com'],
    ['terraform output -raw bucket', 'shop-assets-prod'],
    ['terraform output -raw ip', '192.0.2.17'],
    ['terraform output', 'zone = "‹HEX›"\nmaster = <sensitive>'],
    ['terraform output -json', '{"zone":{"sensitive":false,"value":"‹HEX›"},"b":{"sensitive":true,"value":"«WORD»"}}'],
    ['op read op://Shop/db/username', 'deployer'],
    ['gh auth token', 'Exit code: 0\nWall time: 0.1 seconds\nOutput:\n«HEX»'],
    ['kubectl get secrets -o jsonpath={.items[*].metadata.name}', 'shop-api shop-tls'],
    ['kubectl get secret -o name', 'secret/shop-api\nsecret/default-token-7xk2p'],
    ['pulumi config get aws:region', 'eu-west-3'],
    ['netlify env:get NODE_ENV', 'production'],
  ])('%s', (command, sample) => {
    const { text, secrets } = madeUp(sample);
    const found = secretsPrintedBy(command, `${text}\n`).map(({ value }) => value);
    expect(found).toEqual(expect.arrayContaining(secrets));
    expect(
      found.filter((value) => !secrets.includes(value) && !secrets.includes(Buffer.from(value, 'base64').toString())),
    ).toEqual([]);
  });

  test('a passphrase is found although one of its words is "exited"', () => {
    const phrase = madeUp('the otter exited «WORD»').text;
    expect(secretsPrintedBy('pass show db', `${phrase}\n`)).toMatchObject([{ value: phrase }]);
  });

  test.each([
    'op read op://a/b | wrangler secret put B',
    'aws ecr get-login-password | docker login --password-stdin registry.example.com',
    'export GH_TOKEN=$(gh auth token) && npm publish',
    'curl -H "Authorization: Bearer $(gcloud auth print-access-token)" https://example.com',
    'T=`gh auth token`; echo "length ${#T}"',
    'gh auth token > /dev/null && echo ok',
    'gh auth token | wc -c',
    'gh auth token --help',
    'gh auth status',
    'grep -rn "gh auth token" docs',
    'git commit -m "print token"',
    'npm test -- pass',
    'pass ls',
    'kubectl get secrets',
    'npm run token:create',
    'docker exec web env CI=1 npm test',
    'pytest -k get token # gh auth token',
    'cat <<EOF > deploy.sh\ngh auth token\nEOF',
  ])('%s prints none', (command) => expect(printsSecret(command)).toBe(false));
});

describe('scripts', () => {
  const home = newHome({
    'shop/package.json': JSON.stringify({
      scripts: {
        t: 'gh auth token',
        db: 'npm run -s pw',
        pw: 'op read op://Shop/db/password',
        release: 'GH_TOKEN=$(gh auth token) release-it',
        loop: 'npm run loop',
      },
    }),
    'shop/Makefile':
      'all: t\r\n\r\nt:\r\n\t@echo "Bearer $$(heroku auth:token)"\r\n\r\nsha:\r\n\tgit rev-parse HEAD\r\n',
    'shop/ops/Makefile': 'db:\n\top read op://a/b/password\n',
    'shop/ops/justfile': 'db name="shop":\n    pass show {{name}}\n',
    'shop/bin/login': '#!/usr/bin/env bash\nset -e\necho Logging in\nvault print token\n',
    'shop/bin/notes': '#!/usr/bin/env python3\n"\ngh auth token\n"',
  });

  test.each([
    ['npm run t', '\n> shop@1.0.0 t\n> gh auth token\n\n«HEX»'],
    ['yarn db', '$ npm run -s pw\n«WORD»'],
    ['cd ops && pnpm t | tail -1', '«HEX»'],
    ['make all', 'Bearer «TOKEN»'],
    ['make -C ../shop t', 'Bearer «TOKEN»'],
    [
      'make -C ops db',
      "make: Entering directory 'ops'\nop read op://a/b/password\n«WORD»\nmake: Leaving directory 'ops'",
    ],
    ['cd ops; just db', 'pass show shop\n«WORD»'],
    ['bin/login', 'Logging in\n«HEX»'],
    ['timeout 9 bash bin/login', 'Logging in\n«HEX»'],
    ['npm run release', '‹HEX›'],
    ['npm run loop', '‹HEX›'],
    ['npm run t > token.txt', '‹HEX›'],
    ['make sha', '‹HEX›'],
    ['bin/notes', '‹HEX›'],
  ])('%s', (command, sample) => {
    const { text, secrets } = madeUp(sample);
    expect(secretsPrintedBy(command, text, {}, home.project).map(({ value }) => value)).toEqual(secrets);
  });
});

// Python writes the files, and Windows has none by default.
describe.skipIf(IS_WINDOWS)('SQLite', () => {
  const secretsIn = async (name, sample) => {
    const home = newHome({ [`${dirname(name)}/.keep`]: '' });
    const { text, secrets } = madeUp(sample);
    execFileSync('python3', ['-c', RUN_SQL, home.path(name), text], { env: home.env });
    const view = await new Sources(home.machine, DEFAULT_POLICY).view(home.project);
    return { found: view.secrets.map(({ value }) => value), secrets, bytes: readFileSync(home.path(name)) };
  };
  const RUN_SQL = 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])';
  const manyRows = `PRAGMA page_size = 512; CREATE TABLE logins (host TEXT, size DECIMAL(8, 2), "token" TEXT);
    ${"INSERT INTO logins VALUES ('a.example.com', 1.5, '«TOKEN»');".repeat(40)}
    INSERT INTO logins VALUES ('${'a.'.repeat(900)}com', 70000, '«TOKEN»');`;

  test.each([
    [
      '.config/gcloud/credentials.db',
      `CREATE TABLE "credentials" (account_id TEXT PRIMARY KEY, value BLOB);
       INSERT INTO credentials VALUES ('dev@example.com', '{"client_id": "‹TOKEN›", "refresh_token": "«TOKEN»"}');`,
    ],
    [
      '.config/gcloud/access_tokens.db',
      `CREATE TABLE "access_tokens" (account_id TEXT PRIMARY KEY, access_token TEXT, token_expiry TIMESTAMP);
       INSERT INTO access_tokens VALUES ('dev@example.com', '«TOKEN»', '2026-01-01 10:00:00');`,
    ],
    ['.acme/tokens.sqlite', manyRows],
  ])('%s gives its tokens', async (name, sample) => {
    const { found, secrets } = await secretsIn(name, sample);
    expect(found).toEqual(secrets);
  });

  test('a damaged file neither throws nor hangs', async () => {
    const { bytes } = await secretsIn('.acme/tokens.db', manyRows);
    const damage = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { minLength: 20, maxLength: 200 });
    const property = fc.property(damage, fc.nat(bytes.length), (changes, length) => {
      const damaged = Buffer.from(bytes);
      for (const [at, byte] of changes) damaged[at] = byte;
      return Array.isArray(sqliteValues(damaged)) && Array.isArray(sqliteValues(damaged.subarray(0, length)));
    });
    fc.assert(property);
  });
});

test("YAML's tags, merges and repeated keys are read, and its aliases cannot run away", () => {
  const text = 'a: &a\n  key: !vault x\n  pin: 007\nb:\n  <<: *a\n  pin: 1\n  pin: 0x2\n';
  expect(entriesOf('/a.yml', text).map(({ name, value }) => `${name}=${value}`)).toEqual([
    'a.key=x',
    'a.pin=007',
    'b.key=x',
    'b.pin=0x2',
  ]);
  const doubling = Array.from({ length: 60 }, (_, at) => `k${at + 1}: &k${at + 1} [*k${at}, *k${at}]`);
  expect(entriesOf('/a.yml', ['k0: &k0 x', 'self: &s [*s]', ...doubling].join('\n'))[0].value).toBe('x');
});

test.each([
  ['a.json', '{"db":{"password":"x", /* old */ "port":5432,}}'],
  ['a.yml', 'db:\n  password: x\n  port: 5432'],
  ['a.toml', '[db]\npassword = "x"\nport = 5432'],
  ['a.ini', '[db]\npassword = x\nport = 5432'],
  ['a.properties', 'db.password=x\ndb.port=5432'],
])('the entries of %s have dotted names', (name, text) => {
  expect(entriesOf(`/${name}`, text)).toEqual([
    { name: 'db.password', value: 'x' },
    { name: 'db.port', value: '5432' },
  ]);
});
