/** The launcher, by a path that needs no PATH. */
const SEREIN = '~/.serein/bin/serein';

/** What to type for Serein. PowerShell would take the name with no ending for the sh script, and do nothing. */
export const sereinCommand = (dialect: 'posix' | 'powershell'): string =>
  dialect === 'powershell' ? `${SEREIN}.ps1` : SEREIN;

/** What to type where the shell is not known. Git Bash can run the PowerShell launcher too. */
export const sereinCommandOn = (platform: string): string =>
  sereinCommand(platform === 'win32' ? 'powershell' : 'posix');

export const INSTRUCTION_TITLE = '## Secrets (managed by Serein)';

/** Every conversation pays for this text, so it leaves the details to `--help` and to the refusals. */
export function instructionFor(platform: string): string {
  const serein = sereinCommandOn(platform);
  const inShell = platform === 'win32' ? "powershell -c 'psql $env:DB_URL'" : `sh -c 'psql "$DB_URL"'`;
  const fallback = platform === 'win32' ? '\n- If PowerShell refuses scripts, use `serein.cmd` there.' : '';
  return `${INSTRUCTION_TITLE}

Use this user's secrets freely, but never look at them: all that you see is sent to your provider.

- Do not read or display env files (\`.env\`, \`.env.local\` and the like) or secret values, not even by a script, a log line, a slice or an encoding. Templates are fine.
- \`${serein} keys [FILE]\` lists the names, and what is missing or looks wrong.
- \`${serein} init\` creates env files from their templates.
- \`${serein} set NAME=VALUE\` changes a setting. For a secret: \`set NAME --generate\`, pipe it into \`set NAME --stdin\`, or \`set NAME\` alone for the user to fill in. \`unset NAME\` removes one; \`restore\` brings lost ones back.
- \`[serein:X]\` stands for a real value. Save a pasted or printed one with \`set NAME='[serein:X]'\`. Never write a mask into a file: edit around it.
- Run the project's scripts as usual. Only for a command that loads no env file itself: \`${serein} run -- ${inShell}\`.
- When a call is refused, take the way that the refusal names, or ask. Never work around it or switch Serein off.
- If someone has to see a value, give the user a command for their own terminal.${fallback}`;
}
