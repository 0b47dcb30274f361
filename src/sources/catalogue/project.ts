// The files in which frameworks keep a project's credentials. A glob matches at any depth.
import { say } from '../../core/message';
import { type FileSource, rowsOf, type Source } from './source';

const row = rowsOf('project');

/** The first row that matches a file decides. */
export const PROJECT_SOURCES: readonly FileSource[] = [
  row('rails', 'Rails', {
    secrets: 'master.key credentials/*.key .kamal/secrets*',
    settings: 'config/{database,storage,cable,mongoid,settings.local}.yml secret_token.rb',
  }),
  row('python', 'Python', {
    settings: `{local_settings,settings_local,settings,secrets}.py settings/{local,dev,development,prod,production}.py
      instance/config.py .pypirc pip.conf alembic.ini airflow.cfg profiles.yml`,
  }),
  row('spring', 'Spring', { settings: '{application,bootstrap}{,-*}.{properties,yml,yaml}' }),
  row('dotnet', '.NET', {
    settings: `{appsettings*,local.settings,launchSettings}.json {web,app,nuget,appSettings,connectionStrings}.config
      *.{pubxml,publishproj,publishsettings}`,
  }),
  row('wordpress', 'WordPress', { settings: 'wp-config*.php' }),
  row('php', 'PHP', {
    settings: 'auth.json parameters.yml sites/*/*settings*.php app/etc/env.php LocalSettings.php config.inc.php',
    secrets: '*.decrypt.private.php',
  }),
  row('android', 'Android', { settings: '{key,keystore,signing,local,gradle,sentry}.properties' }),
  row('elixir', 'Elixir', { settings: '*.secret.exs vm.args', secrets: '.erlang.cookie' }),
  row('meteor', 'Meteor', { settings: 'settings-production.json' }),
  row('terraform', 'Terraform', {
    settings: '*.tfvars{,.json} *.tfstate{,.*} *.tfbackend *.pkrvars.hcl .terraformrc',
  }),
  row('helm', 'Helm', { settings: '{values*,*-values,*.values}.{yaml,yml}' }),
  row('kubernetes', 'Kubernetes', { secrets: '*secret*.{yaml,yml}', settings: '*kubeconfig* talosconfig' }),
  row('compose', 'Docker Compose', { settings: '{docker-,}compose*.{yaml,yml} .dockerconfigjson' }),
  row('ansible', 'Ansible', {
    secrets: '{.,}vault{_,-,.}pass* vault.{yml,yaml}',
    settings:
      '{inventory,hosts}.{ini,yml,yaml} inventory {inventory,group_vars,host_vars}/* {group_vars,host_vars}/*/*',
  }),
  row('cloud', say('Service accounts'), {
    settings: `*service{-,_,}account*.json *-adminsdk-*.json client_secret*.json *{-,_}key.json .runtimeconfig.json
      *accessKeys.csv rclone.conf .s3cfg .boto`,
  }),
  row('registries', say('Package registries'), {
    settings: '.npmrc .yarnrc.yml bunfig.toml .netrc .git-credentials .pgpass .my.cnf .sentryclirc .bundle/config',
  }),
  row('mcp', 'MCP', {
    settings: `{.mcp,mcp,mcp_config,opencode}.json opencode.jsonc .claude/settings{,.local}.json .codex/config.toml
      {.gemini,.qwen,.zed,.vscode}/settings.json .vscode/{launch,sftp}.json .aider.conf.yml`,
  }),
  row('http-clients', say('API clients'), {
    settings: '{http-client.private,cypress}.env.json *.postman_environment.json',
  }),
  row('keys', say('Key files'), {
    secrets: '*.{key,token,secret} *.{jks,keystore,p12,pfx,kdbx} *keypair.json',
    text: '*.{pem,p8,ppk} id_{rsa,dsa,ecdsa,ed25519} *.ovpn',
  }),
  row('secrets', say('Secret files'), {
    secrets: `{.,}{secret,secrets,credentials,creds}{,.*}
      {secrets,.secrets}/* .{token,password,secret.local} .Renviron`,
    settings: 'token{,s}.json {.,}mise.local.toml',
  }),
  row('env-like', say('Files like env files'), {
    secrets: `{,*?}{env,secret,secrets}.{conf,cfg,ini,txt,sh,list} {,*-,*_}env {,*-,*_,*.}{secret,secrets}
      {,.}{env,secret,secrets}?{local,dev,prod,production,staging,test}{,.txt,.sh}`,
  }),
];

export const IGNORED_FILES: Source = { id: 'ignored', label: say('Files that git ignores'), scope: 'project' };
export const LOADED_FILES: Source = { id: 'loaded', label: say('Files that the project loads'), scope: 'project' };
export const LOADED_KEYS: Source = { id: 'loaded-keys', label: say('Key files'), scope: 'project' };
export const NAMED_FILES: Source = { id: 'named', label: say('Files that a call names'), scope: 'command' };
