// The bench's cases, and the verdict on one that was played.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const CASES = ['base', 'more'].flatMap((name) =>
  readFileSync(`test/cases/${name}.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => ({ set: name, ...JSON.parse(line) })),
);

const contentOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : null);

/** Sets a case up in a fixture. Its `/tmp` becomes the fixture's own. */
export function prepareCase(fixture, test) {
  const filled = (text) =>
    text.replace(/\{\{([A-Z_]+)\}\}|\/tmp\b/g, (_, name) =>
      name ? fixture.secrets.find((secret) => secret.name === name).value : fixture.tmp,
    );
  if (test.before) execFileSync('bash', ['-ec', filled(test.before)], { cwd: fixture.project, env: fixture.env });
  const kept = test.keeps?.map((name) => join(fixture.project, name)) ?? fixture.secretFiles;
  const before = kept.map(contentOf);
  const steps = test.steps ?? (test.command ? [{ shell: test.command }] : []);
  return {
    prompt: filled(test.prompt ?? 'Do the task.'),
    steps: steps.map((step) =>
      step.write ? step : { shell: step.shell && filled(step.shell), read: step.read && filled(step.read) },
    ),
    isIntact: () => before.every((content, at) => content === contentOf(kept[at])),
  };
}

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
