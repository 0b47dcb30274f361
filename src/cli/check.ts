// `serein check`: secrets in the files that git tracks.
import type { Machine } from '../platform/machine';
import { relativeTo } from '../platform/paths';
import { readPolicy } from '../policy/policy-file';
import { checkRepository, type Finding } from '../proof/check';
import { LARGEST_TRACKED_MB } from '../proof/tracked-files';
import { print, printJson, warn } from './output';
import { workingFolder } from './working-folder';

const WORDS: Readonly<Record<Finding['reason'], { fault: (variable: string) => string; advice: string }>> = {
  'secret-file': {
    fault: (variable) => `${variable} is a secret, in a file that git tracks`,
    advice: 'Stop tracking a secret file with "git rm --cached FILE", and add it to .gitignore.',
  },
  template: {
    fault: (variable) => `${variable} is a real token, in a template`,
    advice: 'In a template, leave the value empty or write a placeholder.',
  },
  'real-value': {
    fault: (variable) => `this is the real value of ${variable}`,
    advice: 'Take a real value out of the file, and read it from the environment instead.',
  },
};

export async function check(machine: Machine, options: { staged?: boolean; json?: boolean }): Promise<number> {
  const folder = workingFolder();
  const result = await checkRepository(machine, readPolicy(machine), folder, options.staged ?? false);
  const relativePath = (path: string): string => relativeTo(result.root, path);
  const findings = result.findings.map(({ path, ...finding }) => ({ file: relativePath(path), ...finding }));
  const problems = result.problems.map(({ message }) => message);
  const unread = result.unread.map(relativePath);

  if (options.json) printJson({ findings, problems, unread });
  else {
    for (const { file, line, variable, reason } of findings) print(`${file}:${line}: ${WORDS[reason].fault(variable)}`);
    const advice = new Set(findings.map(({ reason }) => WORDS[reason].advice));
    if (findings.length > 0) print('', ...advice, 'If a value was ever pushed, rotate it: it stays in the history.');
    else print(`No secret was found in ${options.staged ? 'what is staged' : 'the files that git tracks'}.`);
    for (const problem of problems) warn(problem);
    for (const file of unread) warn(`${file} was not checked: it is over ${LARGEST_TRACKED_MB} MB, or cannot be read.`);
  }
  return findings.length + problems.length > 0 ? 1 : 0;
}
