// Where tools keep credentials in the home folder. A glob starts at one of these:
//   ~         the home
//   %config   XDG_CONFIG_HOME and ~/.config; on macOS also Application Support and Preferences; on Windows AppData
//   %data     XDG_DATA_HOME, ~/.local/share and ~/.local/state, and the same folders of macOS and Windows
//   $NAME     each path in that variable, if it is set
import { say } from '../../core/message';
import { type FileSource, rowsOf } from './source';

const row = rowsOf('home');

const CLOUDS = [
  row('aws', 'AWS', {
    settings: `~/.aws/{credentials*,config} $AWS_SHARED_CREDENTIALS_FILE $AWS_CONFIG_FILE
      ~/.aws/{sso,cli,login}/cache/*.json ~/.boto $BOTO_CONFIG ~/.s3cfg`,
    secrets: '~/.passwd-s3fs $AWS_WEB_IDENTITY_TOKEN_FILE',
  }),
  row('gcloud', 'Google Cloud', {
    settings: `%config/gcloud/{*.json,credentials.db,access_tokens.db} %config/gcloud/legacy_credentials/*/{adc.json,.boto} $CLOUDSDK_CONFIG/{*.json,credentials.db,access_tokens.db}
      $CLOUDSDK_CONFIG/legacy_credentials/*/adc.json $GOOGLE_APPLICATION_CREDENTIALS ~/.clasprc.json`,
  }),
  row('azure', 'Azure', {
    settings: `~/.azure/{accessTokens,msal_token_cache,service_principal_entries}.json ~/.azure/credentials
      $AZURE_CONFIG_DIR/{accessTokens,msal_token_cache,service_principal_entries}.json`,
  }),
  row('argocd', 'Argo CD', { settings: '%config/argocd/config ~/.argocd/config' }),
  row('kubernetes', 'Kubernetes', { settings: '~/.kube/{*config*,*.yaml,*.yml} $KUBECONFIG ~/.talos/config' }),
  row('helm', 'Helm', {
    settings: '%config/helm/{repositories.yaml,registry/config.json} $HELM_REPOSITORY_CONFIG $HELM_REGISTRY_CONFIG',
  }),
  row('docker', 'Docker', {
    settings: '~/.docker/config.json $DOCKER_CONFIG/config.json ~/.dockercfg',
    secrets: '/run/secrets/*',
  }),
  row('podman', 'Podman', {
    settings: '%config/containers/auth.json $XDG_RUNTIME_DIR/containers/auth.json $REGISTRY_AUTH_FILE',
  }),
  row('terraform', 'Terraform', {
    settings: '~/.terraformrc ~/.tofurc %config/terraform.rc ~/.terraform.d/credentials.tfrc.json $TF_CLI_CONFIG_FILE',
  }),
  row('pulumi', 'Pulumi', { settings: '~/.pulumi/credentials.json $PULUMI_HOME/credentials.json' }),
  row('vault', 'Vault', { secrets: '~/.vault-token' }),
  row('doppler', 'Doppler', { settings: '~/.doppler/.doppler.yaml' }),
  row('ansible', 'Ansible', {
    secrets: '~/.vault_pass* ~/.ansible/{galaxy_token,*pass*} $ANSIBLE_HOME/galaxy_token $ANSIBLE_VAULT_PASSWORD_FILE',
  }),
  row('cloudflare', 'Cloudflare', {
    settings: '~/.wrangler/config/*.toml %config/.wrangler/config/*.toml ~/.cloudflared/*.json',
  }),
  row('vercel', 'Vercel', { settings: '%data/com.vercel.cli/auth.json %data/com.vercel.cli/Data/auth.json' }),
  row('netlify', 'Netlify', { settings: '%config/netlify/config.json %config/netlify/Config/config.json' }),
  row('firebase', 'Firebase', { settings: '%config/configstore/firebase-tools.json' }),
  row('supabase', 'Supabase', { secrets: '~/.supabase/access-token' }),
  row('fly', 'Fly.io', { settings: '~/.fly/config.yml $FLY_CONFIG_DIR/config.yml' }),
  row('railway', 'Railway', { settings: '~/.railway/config.json' }),
  row('digitalocean', 'DigitalOcean', { settings: '%config/doctl/config.yaml' }),
  row('hetzner', 'Hetzner', { settings: '%config/hcloud/cli.toml $HCLOUD_CONFIG' }),
  row('scaleway', 'Scaleway', { settings: '%config/scw/config.yaml $SCW_CONFIG_PATH' }),
  row('linode', 'Linode', { settings: '%config/linode-cli' }),
  row('oracle', 'Oracle Cloud', { settings: '~/.oci/{config,*.pem}' }),
  row('openstack', 'OpenStack', { settings: '%config/openstack/{clouds,secure}.yaml $OS_CLIENT_CONFIG_FILE' }),
  row('rclone', 'rclone', { settings: '%config/rclone/rclone.conf ~/.rclone.conf $RCLONE_CONFIG' }),
  row('akamai', 'Akamai', { settings: '~/.edgerc' }),
  row('fastly', 'Fastly', { settings: '%config/fastly/config.toml' }),
  row('civo', 'Civo', { settings: '~/.civo.json' }),
  row('vultr', 'Vultr', { settings: '~/.vultr-cli.yaml' }),
  row('upstash', 'Upstash', { settings: '~/.upstash.json' }),
  row('laravel', 'Laravel', { settings: '~/.laravel-{forge,vapor}/config.json' }),
  row('minio', 'MinIO', { settings: '~/.mc/config.json' }),
];

const REGISTRIES = [
  row('npm', 'npm', {
    settings: `~/.npmrc $NPM_CONFIG_USERCONFIG $npm_config_userconfig ~/.yarnrc ~/.yarnrc.yml ~/.bunfig.toml
      %config/pnpm/{rc,auth.ini}`,
  }),
  row('python', 'PyPI', {
    settings: `~/.pypirc ~/.pip/pip.conf %config/pip/pip.{conf,ini} $PIP_CONFIG_FILE %config/pypoetry/auth.toml
      %config/uv/uv.toml %data/uv/credentials/credentials.toml ~/.condarc ~/.conda/{.,}condarc`,
  }),
  row('cargo', 'Cargo', { settings: '~/.cargo/credentials{,.toml} $CARGO_HOME/credentials{,.toml}' }),
  row('ruby', 'RubyGems', {
    secrets: '~/.gem/credentials %data/gem/credentials ~/.bundle/config $BUNDLE_USER_CONFIG',
  }),
  row('maven', 'Maven', {
    settings: '~/.m2/settings{,-security}.xml ~/.sbt/.credentials ~/.ivy2/.credentials',
    secrets: '~/.sbt/{,*/}{credentials,sonatype}*.sbt',
  }),
  row('gradle', 'Gradle', { settings: '~/.gradle/gradle.properties $GRADLE_USER_HOME/gradle.properties' }),
  row('nuget', '.NET', {
    settings: '~/.nuget/NuGet/NuGet.Config %config/NuGet/NuGet.Config',
    secrets: '~/.microsoft/usersecrets/*/secrets.json $APPDATA/Microsoft/UserSecrets/*/secrets.json',
  }),
  row('composer', 'Composer', {
    settings: '~/.composer/auth.json %config/composer/auth.json $COMPOSER_HOME/auth.json',
  }),
  row('leiningen', 'Leiningen', { settings: '~/.lein/profiles.clj $LEIN_HOME/profiles.clj' }),
  row('cachix', 'Cachix', { settings: '%config/cachix/cachix.dhall' }),
  row('dart', 'Dart', { settings: '%config/dart/pub-{credentials,tokens}.json' }),
  row('hex', 'Hex', { settings: '~/.hex/hex.config' }),
  row('huggingface', 'Hugging Face', {
    secrets: `~/.cache/huggingface/{token,stored_tokens} $XDG_CACHE_HOME/huggingface/token ~/.huggingface/token
      $HF_HOME/{token,stored_tokens} $HF_TOKEN_PATH`,
  }),
  row('kaggle', 'Kaggle', {
    settings: '~/.kaggle/kaggle.json %config/kaggle/kaggle.json $KAGGLE_CONFIG_DIR/kaggle.json',
  }),
];

const DATABASES = [
  row('postgres', 'PostgreSQL', {
    settings: '~/.pgpass $PGPASSFILE %config/postgresql/pgpass.conf ~/.pg_service.conf $PGSERVICEFILE',
  }),
  row('mysql', 'MySQL', { settings: '~/.my.cnf ~/.myclirc' }),
  row('dbt', 'dbt', { settings: '~/.dbt/{profiles,dbt_cloud}.yml $DBT_PROFILES_DIR/profiles.yml' }),
  row('snowflake', 'Snowflake', {
    settings: '~/.snowflake/*.toml %config/snowflake/*.toml $SNOWFLAKE_HOME/*.toml ~/.snowsql/config',
  }),
  row('databricks', 'Databricks', {
    settings: '~/.databrickscfg $DATABRICKS_CONFIG_FILE ~/.databricks/token-cache.json',
  }),
  row('turso', 'Turso', { settings: '%config/turso/settings.json' }),
  row('odbc', 'ODBC', { settings: '~/.odbc.ini $ODBCINI' }),
];

const LOGINS = [
  row('git', 'Git', {
    settings: '~/.git-credentials ~/.gitconfig %config/git/{credentials,config} $GIT_CONFIG_GLOBAL',
  }),
  row('subversion', 'Subversion', {
    settings: '~/.subversion/{servers,auth/svn.simple/*,auth/svn.ssl.client-passphrase/*}',
  }),
  row('github', 'GitHub', {
    settings: '%config/{gh,GitHub?CLI}/hosts.yml $GH_CONFIG_DIR/hosts.yml %config/hub',
  }),
  row('gitlab', 'GitLab', { settings: '%config/glab-cli/config.yml $GLAB_CONFIG_DIR/config.yml ~/.python-gitlab.cfg' }),
  row('netrc', '.netrc', { settings: '~/.netrc ~/_netrc $NETRC ~/.authinfo ~/.curlrc ~/.wgetrc $WGETRC' }),
  // Keys have any name. Only what holds a private key counts.
  row('ssh', 'SSH', { text: '~/.ssh/* ~/.ssh/*/* ~/*.{pem,key,ppk}' }),
  row('age', 'SOPS', { secrets: '%config/sops/age/keys.txt $SOPS_AGE_KEY_FILE' }),
  row('mail', say('Mail'), { settings: '~/.msmtprc %config/msmtp/config ~/.mbsyncrc ~/.muttrc ~/.fetchmailrc' }),
  row('stripe', 'Stripe', { settings: '%config/stripe/config.toml' }),
  row('sentry', 'Sentry', { settings: '~/.sentryclirc' }),
  row('gitea', 'Gitea', { settings: '%config/tea/config.yml' }),
  row('circleci', 'CircleCI', { settings: '~/.circleci/cli.yml' }),
  row('snyk', 'Snyk', { secrets: '%config/configstore/snyk.json' }),
  row('datadog', 'Datadog', { settings: '~/.dogrc' }),
  row('okta', 'Okta', { settings: '~/.okta/okta.yaml' }),
  row('twilio', 'Twilio', { settings: '~/.twilio-cli/config.json' }),
  row('zapier', 'Zapier', { settings: '~/.zapierrc' }),
  row('wakatime', 'WakaTime', { settings: '~/.wakatime.cfg $WAKATIME_HOME/.wakatime.cfg' }),
  row('ngrok', 'ngrok', { settings: '%config/ngrok/ngrok.yml ~/.ngrok2/ngrok.yml' }),
  row('shell', say('Shell profiles'), {
    settings: `~/.{bashrc,bash_profile,bash_login,bash_aliases,profile,zshrc,zshenv,zprofile,zlogin}{,.local}
      ~/.{aliases,exports,extra,localrc,pam_environment,Renviron} $ZDOTDIR/.{zshrc,zshenv,zprofile}
      ~/.{bashrc,zshrc}.d/* ~/.oh-my-zsh/custom/*.zsh %config/environment.d/*.conf %config/nushell/{env,config}.nu
      %config/fish/{config.fish,fish_variables,conf.d/*.fish} %config/powershell/*profile.ps1
      ~/.virtualenvs/*/bin/postactivate %config/home-manager/*.nix $USERPROFILE/{,OneDrive/}Documents/{,Windows}PowerShell/*profile.ps1`,
    secrets: '~/.secrets ~/.secrets/* ~/.{bash,zsh}_secrets ~/.tokens ~/.api_keys',
  }),
];

const AGENTS = [
  row('claude', 'Claude', {
    settings: `~/.claude.json ~/.claude/{.credentials,settings,settings.local}.json
      $CLAUDE_CONFIG_DIR/{.claude,.credentials,settings}.json %config/Claude/claude_desktop_config.json`,
  }),
  row('codex', 'Codex', {
    settings:
      '~/.codex/{auth.json,config.toml,.credentials.json} $CODEX_HOME/{auth.json,config.toml,.credentials.json}',
  }),
  row('gemini', 'Gemini CLI', {
    settings: `~/.gemini/{oauth_creds,settings,mcp-oauth-tokens}.json
      $GEMINI_CLI_HOME/.gemini/{oauth_creds,settings,mcp-oauth-tokens}.json`,
  }),
  row('qwen', 'Qwen Code', { settings: '~/.qwen/{oauth_creds,settings}.json' }),
  row('copilot', 'GitHub Copilot', {
    settings: `~/.copilot/{config,mcp-config}.json $COPILOT_HOME/{config,mcp-config}.json
      %config/github-copilot/{apps,hosts}.json`,
  }),
  row('opencode', 'OpenCode', {
    settings: `%data/{opencode,kilo}/{auth,mcp-auth}.json %config/opencode/opencode.json{,c} $OPENCODE_CONFIG
      %config/kilo/*.json{,c}`,
  }),
  row('pi', 'Pi', { settings: '~/.pi/agent/{auth,models,mcp}.json $PI_CODING_AGENT_DIR/{auth,models,mcp}.json' }),
  row('cursor', 'Cursor', { settings: '~/.cursor/mcp.json %config/cursor/auth.json' }),
  row('cline', 'Cline', { secrets: '~/.cline/data/secrets.json', settings: '~/.cline/data/settings/*.json' }),
  row('mcp', 'MCP', {
    settings: `~/.mcp.json ~/.codeium/windsurf/mcp_config.json ~/.continue/config.{json,yaml} ~/.aider.conf.yml
      ~/.kiro/settings/mcp.json ~/.aws/amazonq/mcp.json %config/zed/settings.json ~/.mcp-auth/*/*tokens.json`,
  }),
  row('vscode', 'VS Code', {
    settings: `%config/{Code,Code?-?Insiders,VSCodium,Cursor,Windsurf}/User/{mcp,settings}.json
      %config/{Code,Cursor}/User/globalStorage/*/settings/*mcp_settings.json ~/.vscode-server/data/User/mcp.json`,
  }),
];

/** Last, since the first row that matches a file decides. Only names that look like settings are read. */
const OTHER_TOOLS = row('home-settings', say('Other settings'), {
  unknown: '~/.* ~/.*/* ~/.*/*/* %config/* %config/*/* %config/*/*/* %config/*/*/*/* %data/*/*',
});

export const HOME_SOURCES: readonly FileSource[] = [
  ...CLOUDS,
  ...REGISTRIES,
  ...DATABASES,
  ...LOGINS,
  ...AGENTS,
  OTHER_TOOLS,
];
