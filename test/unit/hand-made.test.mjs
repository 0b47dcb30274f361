import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { applyChange, carryOut } from '../../src/install/apply';
import { handMadeIn, makePlan } from '../../src/install/plan';
import { DEFAULT_POLICY, LAYERS } from '../../src/policy/policy';
import { DIST, newHome, snapshot } from '../support/sandbox.mjs';

const SETTINGS = '.claude/settings.json';
const RULES = ['Edit(**/.env)', 'Edit(**/.env.*)', 'Read(**/.env)', 'Read(**/.env.*)'];
const OWN_RULES = ['Read(!**/.env.example)', 'Bash(rm:*)'];
const [SCRIPT_HOOK, OWN_HOOK] = ['~/.claude/hooks/protect-env.sh', 'lint'].map((command) => ({
  type: 'command',
  command,
}));
const TITLE = 'Secrets et environnement :';
const POINTS = [
  '- Aucun fichier `.env*` ne se lit.',
  '- Contrôle la présence par `Boolean(process.env.A)`,\n  et rien de plus.',
  '- `~/.claude/hooks/protect-env.sh` bloque les lectures par Bash.',
  '- Quand un hook bloque un accès aux secrets, demande-moi.',
];
const OWN_POINTS = [
  '- Nomme les variables en camelCase.',
  '- Les hooks React vont dans src/hooks.',
  '- Aucun secret dans un ticket.',
  "- Ajoute chaque variable d'environnement à `.env.example`.",
  '- Si un hook git bloque, demande-moi.',
  '- Ne modifie pas protect-env.sh.',
  '  - Valide `process.env` au démarrage.',
];
const PASSAGE = `${TITLE}\n\n${POINTS.join('\n')}\n`;

const newSetUp = (instructions = `# Mine\n\n- Be brief.\n\n${PASSAGE}\n## Style\n`) =>
  newHome({
    [SETTINGS]: JSON.stringify({
      permissions: { deny: [...RULES, ...OWN_RULES] },
      hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [SCRIPT_HOOK, OWN_HOOK] }] },
    }),
    'AGENTS.md': instructions,
  });
const [REPLACE, REMOVE] = [{ add: ['claude'], replaceHandMade: true }, { remove: ['claude'] }];
const apply = (home, request) => carryOut(home.machine, DIST, request);
const isReplaced = (home) =>
  !/protect-env|Read\(\*\*\/\.env\.\*\)|Aucun fichier/.test(home.read(SETTINGS) + home.read('AGENTS.md'));

test('it is kept unless the user agrees; replaced, it comes back on removal', () => {
  const home = newSetUp();
  const before = snapshot(home.home);
  expect(home.serein(['protect', '--yes']).stdout).toContain('--replace-hand-made');
  expect(home.read(SETTINGS)).toContain('protect-env.sh');
  home.serein(['protect', '--yes', '--replace-hand-made']);
  expect([isReplaced(home), home.serein(['status']).status]).toEqual([true, 0]);
  expect(home.read('AGENTS.md')).toMatch(/^# Mine\n\n- Be brief\.\s+## Style\n/);
  home.serein(['unprotect', '--yes']);
  expect(snapshot(home.home)).toEqual(before);
});

test.each([
  ['after the points', [...POINTS, ...OWN_POINTS], '\n'],
  ['before them', [...OWN_POINTS, ...POINTS], '\r\n'],
  ['among them', OWN_POINTS.flatMap((own, at) => [own, POINTS[at] ?? []].flat()), '\n'],
  ['in a list with blank lines', [...POINTS, ...OWN_POINTS], '\n\n'],
])("the user's own bullets stay, %s", (_, bullets, separator) => {
  const home = newSetUp(`${TITLE}\n\n${bullets.join(separator)}`);
  const left = handMadeIn(home.machine, ['claude']).at(-1).without(home.read('AGENTS.md'));
  expect(left.split(/[\r\n]+/).filter(Boolean)).toEqual([TITLE, ...OWN_POINTS]);
});

test("a list of the user's own that names the script is no passage", () => {
  const home = newSetUp(OWN_POINTS.join('\n'));
  expect(handMadeIn(home.machine, ['claude']).map(({ path }) => path)).toEqual([home.path(SETTINGS)]);
});

test.each([false, true])(
  'after later edits, removal gives it back beside them (repaired since: %s)',
  async (repairs) => {
    const home = newSetUp();
    await apply(home, REPLACE);
    home.write({
      [SETTINGS]: home.read(SETTINGS).replace('{', '{"model":"opus",'),
      'AGENTS.md': home.read('AGENTS.md').replace('# Mine', '# Mine\n\nNew.').replace('## Style', '## Style\nShort.'),
    });
    if (repairs) await apply(home, { policy: { ...DEFAULT_POLICY, protectedFiles: ['a.key'] } });
    await apply(home, REMOVE);
    const { model, permissions, hooks } = JSON.parse(home.read(SETTINGS));
    expect([model, permissions.deny]).toEqual(['opus', [...RULES, ...OWN_RULES]]);
    expect(hooks.PreToolUse).toEqual([SCRIPT_HOOK, OWN_HOOK].map((hook) => ({ matcher: 'Bash', hooks: [hook] })));
    expect(home.read('AGENTS.md')).toBe(`# Mine\n\nNew.\n\n- Be brief.\n\n${PASSAGE}\n## Style\nShort.\n`);
  },
);

test('it comes back even where its files were deleted', async () => {
  const home = newSetUp();
  await apply(home, REPLACE);
  for (const name of [SETTINGS, 'AGENTS.md']) rmSync(home.path(name));
  await apply(home, REMOVE);
  expect(JSON.parse(home.read(SETTINGS)).permissions.deny).toEqual(RULES);
  expect(home.read('AGENTS.md').trim()).toBe(PASSAGE.trim());
});

test('it stays replaced while layers or the agent are switched off and on, and returns with Claude Code alone', async () => {
  const home = newSetUp();
  const before = snapshot(home.home);
  await apply(home, REPLACE);
  const layersOff = (...off) => ({ layers: Object.fromEntries(LAYERS.map((layer) => [layer, !off.includes(layer)])) });
  for (const change of [
    ...LAYERS.map((layer) => layersOff(layer)),
    layersOff(...LAYERS),
    { agents: { claude: false } },
  ]) {
    await apply(home, { policy: { ...DEFAULT_POLICY, ...change } });
    await apply(home, { policy: DEFAULT_POLICY });
    expect(isReplaced(home), JSON.stringify(change)).toBe(true);
  }
  await apply(home, { add: ['pi'] });
  await apply(home, REMOVE);
  expect(home.read('AGENTS.md')).toMatch(/protect-env[\s\S]*serein:start/);
  await apply(home, { remove: ['pi'] });
  expect(snapshot(home.home)).toEqual(before);
});

test('killed at any write to a file of the user or to its backups, removal still gives all back', async () => {
  for (const request of [REPLACE, REMOVE]) {
    for (let [count, hasMore] = [1, true]; hasMore; count++) {
      const home = newSetUp();
      const before = snapshot(home.home);
      if (request === REMOVE) await apply(home, REPLACE);
      const { changes } = await makePlan(home.machine, DIST, request);
      const stops = changes.filter(({ path }) => /settings\.json|AGENTS\.md/.test(path));
      for (const change of changes.slice(0, changes.indexOf(stops[count - 1]) + 1)) await applyChange(change);
      hasMore = count < stops.length;
      await apply(home, REMOVE);
      expect(snapshot(home.home), `write ${count}`).toEqual(before);
    }
  }
});
