import { SEREIN } from '../core/instruction';
import { printable } from '../core/text';

const KEYS = `\`${SEREIN} keys [FILE]\``;
const RUN = `\`${SEREIN} run -- COMMAND\``;
const SET = `\`${SEREIN} set NAME=VALUE [--file FILE]\``;
const ASK = 'give the user the command to run in their own terminal';

/** For each rule: what the call would do to the things that it names, and a way that works. */
const RULES = {
  'print-file': [
    'It would show secrets from {}.',
    `list names and ordinary settings with ${KEYS}, or use the values with ${RUN}`,
  ],
  'send-secret': [
    'It would send {} to another machine.',
    `send a template, or ${ASK}. A variable may be used as a credential in a header`,
  ],
  'dump-environment': [
    'It would show the whole environment, which holds secrets.',
    'print the one ordinary variable that you need, or list names with `compgen -e`',
  ],
  'print-variable': [
    'It would show the secret variable {}.',
    `test presence with \`test -n "$NAME" && echo set\` or \`Boolean(process.env.NAME)\`, or use ${KEYS}`,
  ],
  'copy-out': [
    'It would copy secrets from {} to a place that is not protected.',
    `copy to a protected name such as .env.backup, leave secret files out of archives and commits, or fill a template with the names from ${KEYS}`,
  ],
  overwrite: [
    'It would overwrite secrets in {}, which may exist nowhere else.',
    `change one setting with ${SET}, or ${ASK}`,
  ],
  delete: [
    'It would remove {}, whose secrets may exist nowhere else.',
    `leave that file out (\`git clean -e NAME\`, \`git stash\` without --all), copy it rather than move it, or ${ASK}`,
  ],
  'log-secret': [
    'The code would log {}.',
    'log presence only, as in `Boolean(process.env.NAME)`, or log the ordinary settings by name',
  ],
  'write-mask': [
    'It would write a [serein:NAME] mask over the real value in {}.',
    'make a smaller edit that leaves out the lines with a mask, or append to the file',
  ],
  'switch-off': [
    'It would weaken Serein through {}, which only the user may do.',
    "change other settings with a small edit that keeps Serein's entries, or ask the user",
  ],
  'own-rules': [
    "The user's own rules deny or ask about this command, and `serein run` would hide it from them.",
    'run the command without `serein run`, or ask the user',
  ],
  doubtful: [
    'It may show secrets from {}, and output cannot be masked here.',
    `run it as \`${SEREIN} run --no-env -- COMMAND\`, which masks its output, or leave the secret files out`,
  ],
  'too-complex': [
    'It is past the limits of what Serein checks (4 MB, 40 levels of nesting, 20,000 commands).',
    'split it into smaller commands, or save it as a script and run that',
  ],
  failure: [
    'Serein could not check it. {}',
    `ask the user to run \`${SEREIN} status\`, or to delete ~/.serein/bin and work unprotected`,
  ],
} as const;

export type RuleId = keyof typeof RULES;

export interface Refusal {
  readonly allowed: false;
  readonly rule: RuleId;
  readonly reason: string;
  readonly alternative: string;
  readonly files: readonly string[];
  readonly variables: readonly string[];
  readonly program?: string;
}

export type Verdict = { readonly allowed: true } | Refusal;

export function refusal(rule: RuleId, subjects: readonly string[]): Refusal {
  const [reason, alternative] = RULES[rule];
  const named = printable(subjects.slice(0, 4).join(', ').replaceAll('\0', '*')).slice(0, 400) || 'the environment';
  return { allowed: false, rule, reason: reason.replace('{}', () => named), alternative, files: [], variables: [] };
}

export const refusalText = ({ rule, reason, alternative }: Refusal): string =>
  `Serein refused this call (${rule}). ${reason} Instead, ${alternative}.`;
