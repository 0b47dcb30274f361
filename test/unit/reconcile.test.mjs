import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claude } from '../../src/agents/claude/setup';
import { presumedOwnership, reconcile } from '../../src/install/reconcile';
import { DEFAULT_POLICY } from '../../src/policy/policy';

const config = {
  machine: { home: '/home/a', env: {}, platform: 'linux' },
  folder: '/home/a/.claude',
  policy: DEFAULT_POLICY,
};
const entries = claude.parts(config).filter(({ kind }) => kind === 'entries');
const block = [{ kind: 'block', content: 'one\ntwo' }];

const optional = (value) => fc.option(value, { nil: undefined });
const groups = fc.array(
  fc.record({
    matcher: optional(fc.constant('Bash')),
    hooks: fc.array(fc.record({ type: fc.constant('command'), command: fc.string() }), { maxLength: 2 }),
  }),
  { maxLength: 2 },
);
const anySettings = fc.record({
  x: optional(fc.jsonValue({ maxDepth: 2 })),
  permissions: optional(
    fc.record({
      deny: optional(fc.array(fc.oneof(fc.string(), fc.constantFrom(...entries[0].values)), { maxLength: 3 })),
    }),
  ),
  hooks: optional(fc.record({ PreToolUse: optional(groups), Stop: optional(groups) })),
});
const asSaved = fc
  .tuple(
    anySettings,
    fc.constantFrom('', ' ', '  ', '    ', '\t'),
    fc.constantFrom('', '\uFEFF'),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '\n', '\n\n'),
  )
  .map(([settings, indent, mark, lineEnd, ending]) =>
    (mark + JSON.stringify(settings, null, indent) + ending).replaceAll('\n', lineEnd),
  );

function expectRoundTrip(text, parts) {
  const installed = reconcile(text, presumedOwnership(text, parts), parts);
  expect(installed.text).not.toBe(text);
  expect(reconcile(installed.text, installed.owned, parts)).toEqual(installed);
  expect(reconcile(installed.text, installed.owned, []).text).toBe(text);
}

test('install then remove is the identity on settings, with no help from the backup', () => {
  fc.assert(
    fc.property(fc.option(asSaved), (text) => expectRoundTrip(text, entries)),
    { numRuns: 100 },
  );
});

test('install then remove is the identity on Markdown', () => {
  const markdown = fc
    .tuple(
      fc.constantFrom('', '\uFEFF'),
      fc.array(fc.oneof(fc.string(), fc.constantFrom('', '# Title', 'see `<!-- serein:start -->`'))),
      fc.constantFrom('\n', '\r\n'),
    )
    .map(([mark, lines, lineEnd]) => mark + lines.join(lineEnd));
  fc.assert(fc.property(fc.option(markdown), (text) => expectRoundTrip(text, block)));
});
