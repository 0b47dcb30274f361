// What a refusal says: what the call would do, and a way that works in the shell at hand.
import { printable } from '../core/text';
import { type AdviceDetails, type Commands, commandsFor } from './advice';
import { UNKNOWN } from './parse/syntax';

interface Wording {
  /** `{}` stands for the files or variables. */
  readonly reason: string;
  readonly advice: (way: Commands) => string;
}

const ASK = 'give the user the command to run in their own terminal';
const noBackup = (way: Commands): string =>
  `No backup is needed: ${way.serein('restore')} brings back what a change loses`;

function listNames(way: Commands): string {
  const list = `list names and ordinary settings with ${way.keys}`;
  if (way.details.isOtherFormat) return list;
  return `${list}. A command that does not load the file gets its values with ${way.runWithFile}`;
}

function changeEntries(way: Commands): string {
  if (way.details.isOtherFormat) return 'tell the user what to change in it';
  return (
    `write an entry with ${way.set}, or remove one with ${way.unset}. For a secret, give \`set\` the name with ` +
    `\`--generate\`, \`--stdin\` or \`='[serein:MASK]'\`, and \`--replace\` if it has one. For anything else, ${ASK}`
  );
}

function leaveFileOut(way: Commands): string {
  const how = way.details.program === 'git' ? ', as in `git clean -fdx dist`, or stash without --all and -u' : '';
  const entry = way.details.isOtherFormat ? '' : ` Remove one entry with ${way.unset}.`;
  return `name only the other files and folders${how}.${entry} To remove or move this file, ${ASK}`;
}

const RULES = {
  'print-file': {
    reason: 'It would show secrets from {}.',
    advice: listNames,
  },
  'print-variable': {
    reason: 'It would show the secret variable {}.',
    advice: (way) => `see whether it is set with ${way.testPresence}`,
  },
  'dump-environment': {
    reason: 'It would show the whole environment, which holds secrets.',
    advice: (way) =>
      `print the one ordinary variable that you need, or list the names with ${way.listVariables}. For env files, use ${way.keys}`,
  },
  doubtful: {
    reason: 'It may show secrets from {}, and output cannot be masked here.',
    advice: (way) =>
      `have the output masked, with ${way.runMasked('COMMAND')}${way.details.file ? ` or ${way.runMasked()}` : ''}`,
  },
  'send-secret': {
    reason: 'It would send {} to another machine.',
    advice: () =>
      `leave the secret files out, send a template, or ${ASK}. A variable may be used as a credential in a header`,
  },
  'copy-out': {
    reason: 'It would copy secrets from {} to a place that is not protected.',
    advice: (way) =>
      `leave secret files out of copies and archives, and write a template from the names that ${way.keys} lists. ${noBackup(way)}`,
  },
  'stage-secret': {
    reason: 'It would put the secrets of {} into git.',
    advice: (way) =>
      `stage the other files by name. Or keep each such file out of git, with ${way.untrack} and ${way.ignore}, then try again without naming or forcing it`,
  },
  overwrite: { reason: 'It would overwrite values in {}, which may exist nowhere else.', advice: changeEntries },
  delete: { reason: 'It would remove {}, whose values may exist nowhere else.', advice: leaveFileOut },
  'log-secret': {
    reason: 'The code would log {}.',
    advice: () => 'log presence only, as in `Boolean(process.env.NAME)`, or log the ordinary settings by name',
  },
  'write-mask': {
    reason: 'It would write a [serein:MASK] to {}. A mask only stands for a value, and does not work in its place.',
    advice: (way) =>
      `make a smaller edit that leaves out the lines with a mask, or move the real text with \`mv\` or \`cp\`. Or save the value with ${way.serein("set NAME='[serein:MASK]'")}, and have the code read that variable`,
  },
  'seek-mask': {
    reason: 'The text to replace holds a [serein:MASK]. {} has the real value there, so the edit cannot match.',
    advice: (way) =>
      `first save the value with ${way.serein("set NAME='[serein:MASK]'")}, unless an env file has it. Then replace its line by number, or by a pattern that leaves the value out, with a shell command such as \`sed\``,
  },
  'unset-variable': {
    reason: 'The shell would expand {} before `serein run` has loaded it, so the command would get no value.',
    advice: (way) => `leave the expansion to a shell inside, as in ${way.runInShell}`,
  },
  'switch-off': {
    reason: 'It would weaken Serein through {}, which only the user may do.',
    advice: () =>
      "make any other change with your edit tool or by writing the whole file, and keep Serein's entries. Or ask the user",
  },
  'own-rules': {
    reason: "The user's own rules deny or ask about this command, and `serein run` would hide it from them.",
    advice: () => 'run the command without `serein run`, or ask the user',
  },
  'denied-look': {
    reason: "This agent's deny rules stop any call that names {}.",
    advice: (way) => `see whether it is there, and what it sets, with ${way.keys}. ${noBackup(way)}`,
  },
  'denied-create': {
    reason: "This agent's deny rules stop any call that writes {}.",
    advice: (way) => `create it with ${way.init}, which copies its template and lists what is left to fill in`,
  },
  'denied-write': { reason: "This agent's deny rules stop any call that changes {}.", advice: changeEntries },
  'too-complex': {
    reason: 'It is past the limits of what Serein checks (4 MB, 40 levels of nesting, 20,000 commands).',
    advice: () => 'split it into smaller commands, or save it as a script, and run that in another call',
  },
  failure: {
    reason: 'Serein could not check it. {}',
    advice: (way) =>
      `ask the user to run ${way.serein('status')}, or to delete ~/.serein/bin, restart the agent and work unprotected`,
  },
} satisfies Record<string, Wording>;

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

const MOST_SUBJECTS = 4;
const LONGEST_SUBJECTS = 400;

function nameSubjects(subjects: readonly string[]): string {
  const list = subjects.slice(0, MOST_SUBJECTS).join(', ').replaceAll(UNKNOWN, '*');
  return printable(list).slice(0, LONGEST_SUBJECTS) || 'the environment';
}

export function refusal(rule: RuleId, subjects: readonly string[], details: AdviceDetails = {}): Refusal {
  const { reason, advice }: Wording = RULES[rule];
  const named = nameSubjects(subjects);
  const alternative = printable(advice(commandsFor(details)));
  return { allowed: false, rule, reason: reason.replace('{}', () => named), alternative, files: [], variables: [] };
}

export const refusalText = ({ rule, reason, alternative }: Refusal): string =>
  `Serein refused this call (${rule}). ${reason} Instead, ${alternative}.`;
