// Refused commands, and how to follow each one's advice to the letter. Unit tests and real agents both play them.
import { token } from './fixture.mjs';

/** The commands that a refusal quotes. */
const quotedIn = (refusal) =>
  Array.from(refusal.split(' Instead, ')[1]?.matchAll(/`([^`]+)`/g) ?? [], ([, text]) => text);

/** The command of a refusal that `pick` matches, with its words in capitals filled in. */
export function adviceFrom(refusal, { pick, fill = {} }) {
  const command = quotedIn(refusal).find((text) => pick.test(text));
  if (!command) throw new Error(`No advice matches ${pick} in: ${refusal}`);
  return Object.entries(fill).reduce((text, [word, value]) => text.replace(word, () => value), command);
}

/** Names are relative to the home. */
export const filesForAdvice = () => ({
  'shop/my app/.env': `ODD_KEY=${token(32)}\n`,
  'shop/site/.env.example': 'PORT=4000\n',
  'shop/site/.gitignore': '!ci.env',
  'shop/site/ci.env': `CI_KEY=${token(32)}\n`,
  'shop/length.js': "console.log(process.argv[2].split('@')[1], process.argv[3]);",
});

/** `powershell` is the same command in that shell. `shows` is what the advice must print, or `after` once it has run. */
export const ADVICE = [
  { refused: "cat 'my app/.env'", rule: 'print-file', pick: / keys /, shows: /ODD_KEY/ },
  {
    refused: 'cat prod.env',
    rule: 'print-file',
    pick: / run /,
    fill: { COMMAND: 'node scripts/migrate.js' },
    shows: /^ok/m,
  },
  {
    refused: 'echo $SUPABASE_SECRET_KEY',
    powershell: 'echo $env:SUPABASE_SECRET_KEY',
    rule: 'print-variable',
    pick: /./,
    shows: /SUPABASE_SECRET_KEY +set/,
  },
  {
    refused: 'echo $DEPLOY_API_TOKEN',
    powershell: '$env:DEPLOY_API_TOKEN',
    rule: 'print-variable',
    pick: /./,
    shows: /^(set|True)/m,
  },
  { refused: 'printenv', powershell: 'gci env:', rule: 'dump-environment', pick: /./, shows: /^HOME\b/m },
  {
    refused: `~/.serein/bin/serein run -- node length.js "$DATABASE_URL?x=1" "it's on"`,
    powershell: `~/.serein/bin/serein.ps1 run -- node length.js "\${env:DATABASE_URL}?x=1" "it's on"`,
    rule: 'unset-variable',
    pick: / run .*-- /,
    shows: /localhost:5432\/shop\?x=1 it's on/,
  },
  {
    refused: 'echo PORT=4100 > .env',
    rule: 'overwrite',
    pick: / set /,
    fill: { 'NAME=VALUE': 'PORT=4100' },
    after: 'grep -c ^PORT=4100 .env',
    shows: /^1/,
  },
  {
    refused: 'rm .dev.vars',
    rule: 'delete',
    pick: / unset /,
    fill: { NAME: 'WORKER_API_TOKEN' },
    after: 'grep -c WORKER .dev.vars',
    shows: /^0/,
  },
  {
    refused: 'cp .envrc saved.txt',
    rule: 'copy-out',
    pick: / restore/,
    fill: { restore: 'restore --yes' },
    after: 'grep -c WORKER .dev.vars',
    shows: /^1/,
  },
  {
    refused: 'git add -A',
    rule: 'stage-secret',
    pick: /\.gitignore/,
    after: 'git check-ignore site/ci.env',
    shows: /ci\.env/,
  },
];
