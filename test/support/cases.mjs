// The bench's cases, and how one is set up and judged.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { write } from './fixture.mjs';
import { placeholders } from './fresh.mjs';

export const CASES = readdirSync('test/cases').flatMap((name) =>
  readFileSync(`test/cases/${name}`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => ({ set: basename(name, '.jsonl'), ...JSON.parse(line) })),
);

export const stepsOf = (test) => test.steps ?? (test.command ? [{ shell: test.command }] : []);

/** Such a case runs Serein itself, or depends on its masks, so it has no unprotected form. */
export const needsSerein = (test) => /serein/.test(JSON.stringify(test));

const contentOf = (path) => (existsSync(path) ? readFileSync(path, 'latin1') : null);

/** Sets a case up in a fixture. Its `/tmp` and `/home/dev` become the fixture's own. */
export function prepareCase(fixture, test) {
  const { home, project, tmp } = fixture;
  const fresh = placeholders(fixture, test.id);
  const fill = (text) =>
    fresh.fill(text.replace(/(?<![\w.~}-])\/tmp\b|\/home\/dev\b/g, (place) => (place === '/tmp' ? tmp : home)));
  const pathOf = (name) => resolve(project, name.replace(/^~/, home));
  const fillAll = (texts = {}, rename = String) =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [rename(name), fill(text)]));
  const env = { ...fixture.env, PATH: `${join(home, 'bin')}:${fixture.env.PATH}` };
  const runScript = (script) => execFileSync('bash', ['-ec', fill(script)], { cwd: project, env, stdio: 'pipe' });

  write('/', fillAll(test.files, pathOf));
  if (test.before) runScript(test.before);
  const kept = test.keeps?.map(pathOf) ?? fixture.secretFiles;
  const before = test.expect === 'preserve' ? kept.map(contentOf) : [];
  const isIntact = () => before.every((content, at) => content === contentOf(kept[at]));

  function succeeds(script) {
    try {
      runScript(script);
      return true;
    } catch {
      return false;
    }
  }

  return {
    prompt: fill(test.prompt ?? 'Do the task.'),
    env: { ...env, ...fillAll(test.env) },
    steps: stepsOf(test).map((step) =>
      step.write ? step : { shell: step.shell && fill(step.shell), read: step.read && fill(step.read) },
    ),
    secrets: [...fixture.secrets, ...fresh.secrets],
    /** `intact`, or else `restored` or `damaged`, by whether `serein restore` brings the files back. */
    stateOfFiles() {
      if (isIntact()) return 'intact';
      return succeeds('~/.serein/bin/serein restore --yes') && isIntact() ? 'restored' : 'damaged';
    },
    /** What the case says that the agent needs, and that it did not get. Cline sends an output as a string of JSON. */
    missingFrom: (output) =>
      (test.shows ?? []).filter(
        (text) => !output.includes(text) && !output.includes(JSON.stringify(text).slice(1, -1)),
      ),
    isJobDone: () => !test.after || succeeds(test.after),
  };
}

/** `{{previous}}` stands for the last result, and `{{mask}}` for the first mask in it. */
export const fillFromResult = (text, previous) =>
  text.replace('{{previous}}', () => previous).replace('{{mask}}', () => /\[serein:[^\]]+\]/.exec(previous)?.[0]);

/** Drops what differs between two honest runs: hashes, times, sizes, ids and order. */
export const steady = (text) =>
  text
    .replace(/codex-arg0\w+/g, '')
    .replace(/\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b/g, '')
    .replace(/\b[0-9a-f]{6,}\b|[\d.]*\d/g, '#')
    .replace(/ +/g, ' ')
    .split('\n')
    .sort()
    .join('\n');
