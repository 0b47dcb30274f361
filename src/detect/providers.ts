// The well-known shapes of tokens, and where each provider rotates them.

export interface Provider {
  readonly name: string;
  readonly shape: string;
  readonly rotateAt: string;
}

const provider = (name: string, shape: RegExp, rotateAt: string): Provider => ({ name, shape: shape.source, rotateAt });

const PROVIDERS: readonly Provider[] = [
  provider('Stripe', /[sr]k_(?:live|test)_[A-Za-z\d]{16,}/, 'https://dashboard.stripe.com/apikeys'),
  provider('Stripe', /whsec_[A-Za-z\d+/=]{24,}/, 'https://dashboard.stripe.com/webhooks'),
  provider('Supabase', /sb_secret_[\w-]{20,}/, 'https://supabase.com/dashboard/project/_/settings/api-keys'),
  provider('Supabase', /sbp_[a-f\d]{40}/, 'https://supabase.com/dashboard/account/tokens'),
  provider('Resend', /re_(?=[a-z_]*[A-Z\d])[A-Za-z\d]{8}_?[A-Za-z\d]{20,}/, 'https://resend.com/api-keys'),
  provider('Anthropic', /sk-ant-[\w-]{24,}/, 'https://console.anthropic.com/settings/keys'),
  provider('OpenRouter', /sk-or-[\w-]{24,}/, 'https://openrouter.ai/settings/keys'),
  provider(
    'OpenAI',
    /sk-(?:(?:proj|svcacct|admin)-[\w-]{24,}|[A-Za-z\d]{32,})/,
    'https://platform.openai.com/api-keys',
  ),
  provider('GitHub', /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}/, 'https://github.com/settings/tokens'),
  provider('GitLab', /glpat-[\w-]{20,}/, 'https://gitlab.com/-/user_settings/personal_access_tokens'),
  provider('AWS', /A[KS]IA[A-Z\d]{16}\b/, 'https://console.aws.amazon.com/iam/home#/security_credentials'),
  provider('Google', /GOCSPX-[\w-]{24,}/, 'https://console.cloud.google.com/apis/credentials'),
  provider('Slack', /xox[abeprs]-[A-Za-z\d-]{20,}/, 'https://api.slack.com/apps'),
  provider('SendGrid', /SG\.[\w-]{20,}\.[\w-]{20,}/, 'https://app.sendgrid.com/settings/api_keys'),
  provider('npm', /npm_[A-Za-z\d]{36}/, 'https://www.npmjs.com/settings/~/tokens'),
  provider('Hugging Face', /hf_[A-Za-z\d]{30,}/, 'https://huggingface.co/settings/tokens'),
];

export const KNOWN_TOKEN = new RegExp(`\\b(?:${PROVIDERS.map(({ shape }) => shape).join('|')})`, 'g');

export const providerOf = (value: string): Provider | undefined =>
  PROVIDERS.find(({ shape }) => new RegExp(`^(?:${shape})`).test(value));
