// Commands that print a secret. Serein never runs them: it masks what they print when an agent does.
import { type Source, wordSet } from './source';

export interface CommandSource extends Source {
  readonly programs: readonly string[];
  /**
   * Each form lists words that must follow the program, in this order. `a|b` is either word, `*` any characters,
   * `NAME` the name of a value, unless it says that the value is an id or the like, and `$` the end of the command.
   * A `bare` form can print the secret alone. A `listing` prints it under a name, among other values.
   */
  readonly bare: readonly string[];
  readonly listing: readonly string[];
  /** Forms that print no secret, although one of the others matches too. */
  readonly unless: readonly string[];
}

const forms = (text: string): string[] =>
  text
    .split(',')
    .map((form) => form.trim())
    .filter(Boolean);

/** Programs are written apart by spaces, and forms by commas. */
const row = (label: string, programs: string, bare: string, listing = '', unless = ''): CommandSource => ({
  id: programs.split(' ')[0] as string,
  label,
  scope: 'command',
  programs: programs.split(' '),
  bare: forms(bare),
  listing: forms(listing),
  unless: forms(unless),
});

/** Reading a secret inside a container, where Serein cannot see its file or its variable. */
const IN_CONTAINER = `exec cat /run/secrets/*|/var/run/secrets/*|*/secrets/*password*,
  exec printenv *secret*|*token|*password|*_key`;

const PASSWORD_MANAGERS = [
  row('1Password', 'op', 'read, item get --field*|--otp, signin --raw, document get', 'item get, inject'),
  row('Bitwarden', 'bw', 'get password|notes|totp, unlock --raw, login --raw', 'get item, list items, unlock, export'),
  row('Bitwarden', 'bws', '', 'secret get|list'),
  row('Bitwarden', 'rbw', 'get'),
  row(
    'pass',
    'pass gopass passage',
    '*',
    '',
    'ls|list|find|search|init|insert|edit|rm|mv|cp|git|sync|version|help, -c|--clip',
  ),
  row('LastPass', 'lpass', 'show --password|--notes|--field*', 'show, export'),
  row('KeePassXC', 'keepassxc-cli', 'show -a|-sa|--attributes', 'show, export'),
  row('Dashlane', 'dcli', 'read, password|p|note|secret'),
  row('Keeper', 'keeper ksm', 'find-password, secret notation', 'get'),
  row('macOS Keychain', 'security', 'find-*-password -w', 'find-*-password -g|-g*, dump-keychain -d'),
  row('Secret Service', 'secret-tool', 'lookup', 'search'),
  row('KWallet', 'kwallet-query', '-r|--read-password'),
  row('keyring', 'keyring', 'get'),
  row('keyctl', 'keyctl', 'print|pipe'),
  row('systemd', 'systemd-creds', 'cat|decrypt'),
  row('PowerShell', 'get-secret get-azkeyvaultsecret convertfrom-securestring', '-asplaintext'),
  row('GnuPG', 'gpg gpg2 age rage', '-d|--decrypt|-dq|-qd'),
];

const SECRET_MANAGERS = [
  row(
    'Vault',
    'vault bao',
    'get|read|login|create|write|unwrap -field*, print token',
    'kv get, read, login, unwrap, token create, operator init',
  ),
  row('Doppler', 'doppler', 'secrets get --plain, configure get token, tokens create', 'secrets, configure'),
  row('Infisical', 'infisical', 'secrets get --plain, login --plain, user get token', 'secrets, export'),
  row('SOPS', 'sops', '--extract', '-d|--decrypt|decrypt'),
  row('Ansible', 'ansible-vault', '', 'view, decrypt --output*'),
  row('dotenvx', 'dotenvx', 'get, keypair', 'decrypt --stdout'),
  row('chamber', 'chamber', 'read -q|--quiet', 'read, export, env'),
  row('aws-vault', 'aws-vault', '', 'export'),
  row('Devbox', 'devbox', '', 'secrets list --show, cache credentials'),
  row('Akeyless', 'akeyless', 'get-secret-value|get-dynamic-secret-value'),
  row('Conjur', 'conjur', 'variable get'),
  row('credstash', 'credstash berglas', 'get|access', 'getall'),
  row('Teller', 'teller', '', 'env|sh|export'),
  row('Pulumi', 'pulumi esc', 'config get NAME, stack output --show-secrets', '--show-secrets, env open'),
  row('Terraform', 'terraform tofu terragrunt', 'output NAME, output -json', 'state pull'),
  row('Consul', 'consul nomad', 'kv get *secret*|*pass*|*token*, keygen', 'acl bootstrap|token, var get'),
];

const CLOUDS = [
  row(
    'AWS',
    'aws',
    `secretsmanager get-secret-value|get-random-password, ssm get-parameter* --with-decryption, get-login-password,
      get-authorization-token, generate-db-*auth-token, configure get *secret*|*token*, kms decrypt, eks get-token,
      get-password-data, get-*-master-user-password, get-open-id-token*`,
    `batch-get-secret-value, configure export-credentials, create-*access-key, get-api-key* --include-value*,
      sts assume-role*|get-*-token, get-role-credentials|get-cluster-credentials*|get-credentials-for-identity,
      create-service-specific-credential, kms generate-data-key|generate-data-key-pair`,
  ),
  row('Google Cloud', 'gcloud', 'secrets versions access, print-*-token, get-key-string', 'config-helper'),
  row(
    'Azure',
    'az',
    `keyvault secret show|set, get-access-token, keys list|renew, list-keys, credential show|reset|renew,
      show-connection-string, create-for-rbac, generate-sas, acr login --expose-token`,
    '',
    'keyvault --query id|name|attributes*',
  ),
  row(
    'Kubernetes',
    'kubectl oc k kubecolor',
    `get secret|secrets|secret/*|secrets/* *jsonpath*|*template*, create token, view-secret, whoami -t|--show-token,
      ${IN_CONTAINER}`,
    'get secret|secrets|secret/*|secrets/* -o*|--output*, exec printenv|env $, config view --raw|--flatten',
  ),
  row('kubeadm', 'kubeadm', 'token create|generate', 'token list'),
  row('Argo CD', 'argocd', 'generate-token|create-token, admin initial-password'),
  row('Docker', 'docker-credential-*', '', 'get'),
  row('Docker', 'docker podman docker-compose', `swarm join-token|unlock-key, ${IN_CONTAINER}`, 'exec printenv|env $'),
  row('crane', 'crane', 'auth token', 'auth get'),
  row('Teleport', 'tsh', '', 'kube credentials'),
  row('Heroku', 'heroku', 'auth:token, config:get NAME', 'config, *:credentials*, authorizations:create'),
  row('Dokku', 'dokku', 'config:get NAME', 'config:show|config:export'),
  row('Azure Developer CLI', 'azd', 'env get-value NAME, auth token', 'env get-values'),
  row('Expo', 'eas eas-cli', '', 'env:list|env:get'),
  row('Fly.io', 'fly flyctl', 'auth token, tokens create', 'ssh console printenv|env $'),
  row('Vercel', 'vercel vc', '', 'env pull /dev/stdout'),
  row('Netlify', 'netlify netlify-cli ntl', 'env:get NAME', 'env:list'),
  row('Railway', 'railway', '', 'variables|variable|vars'),
  row('Supabase', 'supabase', '', 'status|start, api-keys'),
  row('Firebase', 'firebase firebase-tools', '*secrets:access, login:ci', 'functions:config:get'),
  row('Cloudflare', 'wrangler cloudflared', 'auth|tunnel|access token'),
  row('DigitalOcean', 'doctl', 'auth token', 'databases connection|user, docker-config'),
  row('Convex', 'convex', 'env get NAME', 'env list'),
  row('Turso', 'turso', 'auth token, tokens create, api-tokens mint'),
  row('Databricks', 'databricks', 'auth token, secrets get-secret'),
  row('OpenStack', 'openstack', 'token issue, secret get'),
  row('Cloud Foundry', 'cf', 'oauth-token', 'env, service-key'),
  row('PlanetScale', 'pscale', '', 'password|service-token create'),
  row('Salesforce', 'sf sfdx', '', 'org display, *org:display, *user:display'),
  row('Stripe', 'stripe', 'listen --print-secret', 'config --list'),
  row('rclone', 'rclone', 'reveal', 'config show|dump'),
];

const DEVELOPER_TOOLS = [
  row('GitHub', 'gh', 'auth token', 'auth status -t|--show-token, auth git-credential'),
  row(
    'GitLab',
    'glab',
    'config get token, variable get, token create|rotate, cluster agent get-token',
    'auth status -t|--show-token, variable export',
  ),
  row('Git', 'git', 'config *token|*password|*pass', 'credential fill, credential-* get'),
  row('npm', 'npm pnpm yarn', 'config get *token|*_auth|*password', 'token create'),
  row('Composer', 'composer poetry', 'config *oauth*|*token*|*password'),
  row('uv', 'uv pixi', 'auth token'),
  row('Hugging Face', 'hf huggingface-cli', 'auth token'),
  row('Rails', 'rails', 'credentials:fetch', 'credentials:show'),
  row('Laravel', 'artisan', 'key:generate --show'),
  row('Symfony', 'console', 'secrets:reveal', 'secrets:list --reveal'),
  row('.NET', 'dotnet', '', 'user-secrets list'),
  row('WordPress', 'wp', 'config get *password|*key|*salt'),
  row('Kamal', 'kamal', 'secrets extract', 'secrets print|fetch'),
  row('NetworkManager', 'nmcli', '-s|--show-secrets show -g|--get-values', '-s|--show-secrets show, show-password'),
  row('wifi-password', 'wifi-password', '$, *'),
  row('transcrypt', 'transcrypt', '', '-d|--display'),
  row('Secret scanners', 'trufflehog', '', 'filesystem|git|github|gitlab|docker|s3'),
  row('WireGuard', 'wg', 'show private-key|preshared-keys|dump', 'showconf'),
];

/** Whatever the program: `tool auth token`, `tool secrets get NAME`, `tool --show-secrets`. */
export const ANY_TOOL = row(
  'Other tools',
  'any-tool',
  'auth|get|print|show token|password, secret|secrets|payload get|show|read|reveal|access, print-*token|get-token|get-password',
  '--show-secret*|--reveal|--show-token|--show-password*|--show-sensitive|--include-sensitive|--allow-sensitive',
);

export const COMMAND_SOURCES: readonly CommandSource[] = [
  ...PASSWORD_MANAGERS,
  ...SECRET_MANAGERS,
  ...CLOUDS,
  ...DEVELOPER_TOOLS,
];

/** These run a program that comes later in their words. */
export const WRAPPERS = wordSet(`
  sudo doas env command exec time timeout nohup nice xargs watch npx pnpx bunx uvx pipx npm pnpm yarn bun uv poetry
  bundle php python python3 mise asdf direnv nix docker podman kubectl ssh wsl op doppler infisical aws-vault dotenv
  dotenvx serein microk8s k3s minikube sh bash zsh dash pwsh powershell cmd eval`);

/** These print what they read, or part of it. */
export const FILTERS = wordSet(`
  cat tee head tail grep egrep rg sed awk cut tr sort uniq rev fold column jq yq base64 base32 xxd od openssl xargs less
  more bat python python3 node perl ruby while select-object select-string convertfrom-json`);

/** These print their arguments. */
export const PRINTERS = wordSet('echo printf write-host write-output cat');

export const SILENT_COMMANDS = wordSet('cd pushd popd export set unset source . true sleep mkdir local');

/** Their arguments are text or names, never a subcommand. */
export const TAKES_TEXT = wordSet(
  'echo printf grep egrep rg man which type cat ls find git make mkdir touch sed awk cd',
);
