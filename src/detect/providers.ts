// The shapes that providers give their tokens. The reason is the same for all: the prefix says what the token is.

export interface Provider {
  readonly name: string;
  /** A length is the least that counts, since providers lengthen their tokens. Where the shape is a URL, its end is the secret. */
  readonly shape: RegExp;
  /** It must match, and must not once its made-up parts are filler or left out. The notation is that of rule.ts. */
  readonly example: string;
  /** Where a token is replaced. Given only where the address was confirmed. */
  readonly rotateAt?: string;
}

const provider = (name: string, shape: RegExp, example: string, rotateAt?: string): Provider => ({
  name,
  shape,
  example,
  rotateAt,
});

export const PROVIDERS: readonly Provider[] = [
  provider('1Password', /ops_eyJ[\w+/=-]{60,}/, 'ops_eyJ{{alnum80}}'),
  provider('age', /AGE-SECRET-KEY-1[A-Z\d]{50,}/, 'AGE-SECRET-KEY-1{{upper58}}'),
  provider('Airtable', /pat[A-Za-z\d]{14}\.[\da-f]{40,}/, 'pat{{alnum14}}.{{hex64}}'),
  provider('Aiven', /AVNS_[\w-]{19,}/, 'AVNS_{{alnum19}}'),
  provider('Anthropic', /sk-ant-[\w-]{24,}/, 'sk-ant-api03-{{alnum93}}', 'https://console.anthropic.com/settings/keys'),
  provider('Apify', /apify_api_[A-Za-z\d]{30,}/, 'apify_api_{{alnum36}}'),
  provider(
    'Atlassian',
    /AT[AC]TT3[\w=-]{60,}|ATBB[\w=-]{28,}/,
    'ATATT3{{alnum180}}',
    'https://id.atlassian.com/manage-profile/security/api-tokens',
  ),
  provider(
    'AWS',
    /A[KS]IA[A-Z\d]{16}\b/,
    'AKIA{{upper16}}',
    'https://console.aws.amazon.com/iam/home#/security_credentials',
  ),
  provider('AWS Bedrock', /ABSK[A-Za-z\d+/=]{100,}/, 'ABSK{{alnum128}}'),
  provider('Brevo', /x(?:key|smtp)sib-[\w-]{60,}/, 'xkeysib-{{hex64}}-{{alnum16}}'),
  provider('Buildkite', /bk(?:ua|ct)_[\w.-]{40,}/, 'bkua_{{hex40}}'),
  provider('Cerebras', /csk-[a-z\d]{40,}/, 'csk-{{lower48}}'),
  provider('CircleCI', /CCI(?:PAT|PRJ)_\w{40,}/, 'CCIPAT_{{alnum22}}_{{hex40}}'),
  provider('Databricks', /dapi[\da-f]{32}\b/, 'dapi{{hex32}}'),
  provider(
    'DigitalOcean',
    /do[opr]_v1_[\da-f]{40,}/,
    'dop_v1_{{hex64}}',
    'https://cloud.digitalocean.com/account/api/tokens',
  ),
  provider(
    'Discord',
    /discord(?:app)?\.com\/api\/webhooks\/\d{15,22}\/[\w-]{40,}/,
    'https://discord.com/api/webhooks/123456789012345678/{{alnum68}}',
  ),
  provider('Discord', /[MNO][A-Za-z\d]{23,27}\.[\w-]{6}\.[\w-]{27,}/, 'MT{{alnum24}}.{{alnum6}}.{{alnum38}}'),
  provider('Docker', /dckr_[po]at_[\w-]{24,}/, 'dckr_pat_{{alnum27}}'),
  provider('Doppler', /dp\.(?:pt|st|sa|ct|scim)\.[\w.-]{40,}/, 'dp.st.dev.{{alnum43}}'),
  provider('Dropbox', /sl\.(?:u\.)?[\w-]{120,}/, 'sl.{{alnum136}}'),
  provider('Dynatrace', /dt0[cs]\d\d\.[A-Z\d]{8,24}\.[A-Z\d]{60,}/, 'dt0c01.{{upper24}}.{{upper64}}'),
  provider('Figma', /figd_[\w-]{36,}/, 'figd_{{alnum40}}'),
  provider('Fly.io', /f(?:m[12][ar]?|o1)_[\w+/=-]{40,}/, 'fm2_{{alnum120}}'),
  provider(
    'GitHub',
    /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}/,
    'ghp_{{alnum36}}',
    'https://github.com/settings/tokens',
  ),
  provider(
    'GitLab',
    /glpat-[\w-]{20,}(?:\.\w{2}\.?\w{7,9}\b)?/,
    'glpat-{{alnum20}}',
    'https://gitlab.com/-/user_settings/personal_access_tokens',
  ),
  provider('GitLab', /gl(?:dt|rt|ptt|cbt|oas|agent|ft|imt|soat)-[\w-]{20,}/, 'gldt-{{alnum20}}'),
  provider('Google', /GOCSPX-[\w-]{24,}/, 'GOCSPX-{{alnum28}}', 'https://console.cloud.google.com/apis/credentials'),
  provider('Google', /AIza[\w-]{35}/, 'AIza{{alnum35}}'),
  provider('Google', /ya29\.(?:c\.)?[\w-]{40,}|1\/\/0[\w-]{40,}/, 'ya29.{{alnum120}}'),
  provider('Grafana', /glsa_\w{32,}|glc_[\w+/=]{32,}/, 'glsa_{{alnum32}}_{{hex8}}'),
  provider('Groq', /gsk_[A-Za-z\d]{40,}/, 'gsk_{{alnum52}}', 'https://console.groq.com/keys'),
  provider('HashiCorp Vault', /hv[sbr]\.[\w-]{24,}/, 'hvs.{{alnum90}}'),
  provider('Heroku', /HRKU-[\w-]{36,}/, 'HRKU-{{alnum60}}'),
  provider('HubSpot', /pat-(?:na|eu|ap)\d-[\da-f-]{36}/, 'pat-eu1-{{uuid}}'),
  provider('Hugging Face', /hf_[A-Za-z\d]{30,}/, 'hf_{{alnum34}}', 'https://huggingface.co/settings/tokens'),
  provider('JFrog', /AKCp[A-Za-z\d]{60,}|cmVmdGtu[A-Za-z\d]{50,}/, 'AKCp{{alnum69}}'),
  provider('LangSmith', /lsv2_(?:pt|sk)_\w{32,}/, 'lsv2_pt_{{hex32}}_{{hex10}}'),
  provider('Linear', /lin_(?:api|oauth)_[A-Za-z\d]{32,}/, 'lin_api_{{alnum40}}'),
  provider('Mailchimp', /[\da-f]{32}-us\d\d?\b/, '{{hex32}}-us12'),
  provider('Mapbox', /sk\.eyJ[\w-]{20,}\.[\w-]{20,}/, 'sk.eyJ{{alnum60}}.{{alnum22}}'),
  provider('Meta', /EAA[A-Za-z\d]{100,}(?![\w+/=])/, 'EAAG{{alnum180}}'),
  provider('Microsoft Entra', /[\w~.-]{3}[78]Q~[\w~.-]{31,34}/, '{{alnum3}}8Q~{{alnum34}}'),
  provider('Neon', /napi_[a-z\d]{60,}/, 'napi_{{lower64}}'),
  provider('Netlify', /nf[pcoub]_[A-Za-z\d]{36,}/, 'nfp_{{alnum36}}'),
  provider('New Relic', /NRAK-[A-Z\d]{27}/, 'NRAK-{{upper27}}'),
  provider('Notion', /ntn_[A-Za-z\d]{40,}|secret_[A-Za-z\d]{43}\b/, 'ntn_{{alnum46}}'),
  provider('npm', /npm_[A-Za-z\d]{36}/, 'npm_{{alnum36}}', 'https://www.npmjs.com/settings/~/tokens'),
  provider('NVIDIA', /nvapi-[\w-]{60,}/, 'nvapi-{{alnum64}}'),
  provider('OpenRouter', /sk-or-[\w-]{24,}/, 'sk-or-v1-{{hex64}}', 'https://openrouter.ai/settings/keys'),
  provider(
    'OpenAI',
    /sk-(?:(?:proj|svcacct|admin)-[\w-]{24,}|[A-Za-z\d]{32,})/,
    'sk-proj-{{alnum120}}',
    'https://platform.openai.com/api-keys',
  ),
  provider('OpenShift', /sha256~[\w-]{43}/, 'sha256~{{alnum43}}'),
  provider('Perplexity', /pplx-[A-Za-z\d]{40,}/, 'pplx-{{alnum48}}'),
  provider('Pinecone', /pcsk_\w{50,}/, 'pcsk_{{alnum6}}_{{alnum63}}'),
  provider('PlanetScale', /pscale_(?:pw|tkn|oauth)_[\w-]{32,}/, 'pscale_pw_{{alnum43}}'),
  provider('PostHog', /ph[xs]_[A-Za-z\d]{40,}/, 'phx_{{alnum47}}'),
  provider('Postman', /PMAK-[\da-f-]{50,}/, 'PMAK-{{hex24}}-{{hex34}}'),
  provider('Pulumi', /pul-[\da-f]{40}/, 'pul-{{hex40}}'),
  provider('PyPI', /pypi-Ag[\w-]{50,}/, 'pypi-Ag{{alnum150}}'),
  provider('Render', /rnd_[A-Za-z\d]{24,}/, 'rnd_{{alnum28}}'),
  provider('Replicate', /r8_[A-Za-z\d]{37}/, 'r8_{{alnum37}}', 'https://replicate.com/account/api-tokens'),
  provider('Resend', /re_[A-Za-z\d]{8}_?[A-Za-z\d]{20,}/, 're_{{alnum8}}_{{alnum24}}', 'https://resend.com/api-keys'),
  provider('RubyGems', /rubygems_[\da-f]{48}/, 'rubygems_{{hex48}}'),
  provider(
    'SendGrid',
    /SG\.[\w-]{20,}\.[\w-]{20,}/,
    'SG.{{alnum22}}.{{alnum43}}',
    'https://app.sendgrid.com/settings/api_keys',
  ),
  provider('Sentry', /sntry[sua]_[\w+/=]{60,}/, 'sntryu_{{hex64}}'),
  provider('Shopify', /shp(?:at|ca|pa|ss)_[\da-fA-F]{32}/, 'shpat_{{hex32}}'),
  provider(
    'Slack',
    /(?:xox[abeprs]|xapp)-[A-Za-z\d-]{20,}/,
    'xoxb-{{digits12}}-{{digits12}}-{{alnum24}}',
    'https://api.slack.com/apps',
  ),
  provider(
    'Slack',
    /hooks\.slack\.com\/(?:services|workflows|triggers)\/(?:\w{8,20}\/){2,3}\w{20,}/,
    'https://hooks.slack.com/services/T0A1B2C3D/B0A1B2C3D/{{alnum24}}',
    'https://api.slack.com/apps',
  ),
  provider('SonarQube', /sq[uap]_[\da-f]{40}/, 'squ_{{hex40}}'),
  provider('Sourcegraph', /sgp_\w{40,}/, 'sgp_{{hex16}}_{{hex40}}'),
  provider('Square', /sq0(?:atp|csp)-[\w-]{22,}/, 'sq0csp-{{alnum43}}'),
  provider(
    'Stripe',
    /[sr]k_(?:live|test)_[A-Za-z\d]{16,}/,
    'sk_live_{{alnum24}}',
    'https://dashboard.stripe.com/apikeys',
  ),
  provider('Stripe', /whsec_[A-Za-z\d+/=]{24,}/, 'whsec_{{alnum32}}', 'https://dashboard.stripe.com/webhooks'),
  provider(
    'Supabase',
    /sb_secret_[\w-]{20,}/,
    'sb_secret_{{alnum31}}',
    'https://supabase.com/dashboard/project/_/settings/api-keys',
  ),
  provider('Supabase', /sbp_[a-f\d]{40}/, 'sbp_{{hex40}}', 'https://supabase.com/dashboard/account/tokens'),
  provider(
    'Tailscale',
    /tskey-[a-z]{3,10}-[\w-]{24,}/,
    'tskey-auth-{{alnum12}}-{{alnum32}}',
    'https://login.tailscale.com/admin/settings/keys',
  ),
  provider('Tavily', /tvly-[\w-]{30,}/, 'tvly-{{alnum32}}'),
  provider('Telegram', /(?:bot)?\d{8,10}:AA[\w-]{32,}/, '{{digits10}}:AA{{alnum33}}'),
  provider('Tencent Cloud', /AKID[A-Za-z\d]{32}\b/, 'AKID{{alnum32}}'),
  provider('Terraform Cloud', /[A-Za-z\d]{14}\.atlasv1\.[\w-]{60,}/, '{{alnum14}}.atlasv1.{{alnum67}}'),
  provider('Vercel', /vc[pkiar]_[A-Za-z\d]{40,}|vercel_blob_rw_\w{30,}/, 'vcp_{{alnum56}}'),
  provider('xAI', /xai-[A-Za-z\d]{60,}/, 'xai-{{alnum80}}'),
];

export const providerOf = (value: string): Provider | undefined =>
  PROVIDERS.find(({ shape }) => value.search(shape) === 0);
