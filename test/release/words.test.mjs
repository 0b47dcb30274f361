// The translations and the docs, against the code that they describe.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CHANNELS } from '../../src/agents/agent';
import { AGENTS } from '../../src/agents/setups';
import { inEnglish } from '../../src/core/message';
import { LAYERS } from '../../src/policy/policy';

const read = (path) => readFileSync(path, 'utf8');
const json = (path) => JSON.parse(read(path));
const holes = (text) => text.match(/\{\d\}/g)?.sort() ?? [];

test('every text that the editor can show has a French one, and no other has', () => {
  const sources = readdirSync('src', { recursive: true }).filter(
    (name) => name.endsWith('.ts') && !name.startsWith('cli'),
  );
  const literals = sources.flatMap((name) => [
    ...read(`src/${name}`).matchAll(/\b(?:say|l10n\.t)\(\s*(['"])((?:\\.|(?!\1).)*)\1/g),
  ]);
  const french = json('l10n/bundle.l10n.fr.json');
  expect(new Set(Object.keys(french))).toEqual(new Set(literals.map(([, , text]) => text.replace(/\\(.)/g, '$1'))));
  for (const [english, translated] of Object.entries(french)) expect(holes(translated)).toEqual(holes(english));
  const used = new Set(read('package.json').match(/(?<="%)[\w.]+(?=%")/g));
  for (const file of ['package.nls.json', 'package.nls.fr.json'])
    expect(new Set(Object.keys(json(file)))).toEqual(used);
});

test('the changelog has a section for this version', () => {
  expect(read('CHANGELOG.md')).toContain(`## ${json('package.json').version}\n`);
});

test('every agent has a setting, and no workspace can change a setting', () => {
  const { properties } = json('package.json').contributes.configuration;
  expect(Object.keys(properties)).toEqual(expect.arrayContaining(AGENTS.map(({ id }) => `serein.agents.${id}`)));
  expect(new Set(Object.values(properties).map(({ scope }) => scope))).toEqual(new Set(['machine']));
});

test.each(AGENTS)("the docs' table agrees with the entry of $name", (agent) => {
  const page = read('docs/agents.md');
  const [header, , ...rows] = page.match(/^\|.*$/gm).map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
  const cells = rows.slice(0, LAYERS.length + CHANNELS.length).map((row) => row[header.indexOf(agent.name)]);
  const expected = [
    ...LAYERS.map((layer) => (agent.lacks[layer] ? 'by the hook' : 'yes')),
    ...CHANNELS.map((channel) => agent.channels[channel]),
  ];
  expect(cells.map((cell) => cell.replace(' †', ''))).toEqual(expected);
  expect(cells.every((cell) => cell.endsWith('†'))).toBe(!agent.live);
  for (const gap of agent.gaps)
    expect(page.replaceAll('`', '').replace(/\s+/g, ' ')).toContain(inEnglish(gap).replaceAll('"', ''));
});

test.each(['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)].filter((path) => path.endsWith('.md')))(
  'the tables in %s are whole',
  (path) => {
    for (const paragraph of read(path)
      .split('\n\n')
      .filter((text) => /\|$/m.test(text))) {
      const widths = paragraph
        .trim()
        .split('\n')
        .map((row) => row.startsWith('|') && row.split(/(?<!\\)\|/).length);
      expect([...new Set(widths)], paragraph).toEqual([expect.any(Number)]);
    }
  },
);
