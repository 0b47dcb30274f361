/** The launcher, by a path that needs no PATH. */
export const SEREIN = '~/.serein/bin/serein';

export const INSTRUCTION_TITLE = '## Secrets (managed by Serein)';

export const INSTRUCTION = `${INSTRUCTION_TITLE}

Use this user's secrets freely, but never look at them: all that you see is sent to your provider.

- Do not read or display env files (\`.env\`, \`.env.local\`, \`prod.env\`, \`.envrc\` and the like) or the values of secret variables, not even through a script, a log line, an error, a slice or an encoding. Templates such as \`.env.example\` are fine.
- Test presence only. \`${SEREIN} keys [FILE]\` lists each name as set, empty or missing.
- \`${SEREIN} run -- COMMAND\` runs a command with \`.env\` and \`.env.local\` loaded; add \`--env-file FILE\` for another file. The project's own scripts work as usual.
- \`${SEREIN} set NAME=VALUE\` changes an ordinary setting. For a new secret, give the name alone and ask the user to fill it in.
- \`[serein:NAME]\` in an output stands for a real value that is still in place. Never write it over that value: edit around it.
- Some agents refuse any command that names an env file, even \`ls -la .env\`. Use \`keys\`, or \`test -f .env\`.
- When a call is refused, take the way that the refusal names, or stop and ask. Never work around it, and never switch Serein off.
- If someone has to see a value, give the user the command to run in their own terminal, outside this conversation.`;
