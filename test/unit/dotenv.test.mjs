import { parse } from 'dotenv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileSecrets } from '../../src/detect/file-secrets';
import { withSetting } from '../../src/env-files/setting';
import { activeEntries, parseDotenv } from '../../src/sources/formats/dotenv';

const piece = fc.constantFrom('a', 'Z9', ' ', '#', '=', '$', ':', '/', 'é', '\\n', '\\"', "'", '"', '`', '\t');
const inside = (quote) =>
  fc
    .array(
      fc.oneof(
        piece.filter((text) => text !== quote),
        fc.constant('\n'),
      ),
    )
    .map((pieces) => quote + pieces.join('') + quote);
const bare = fc.array(piece).map((pieces) => `x${pieces.join('')}`);
const assignment = fc
  .tuple(
    fc.constantFrom('', 'export ', '  ', '\t'),
    fc.stringMatching(/^[A-Z_][A-Z_.-]{0,6}$/),
    fc.constantFrom('=', ' = ', ': '),
    fc.oneof(bare, inside('"'), inside("'"), inside('`')),
    fc.constantFrom('', ' # note', '  '),
  )
  .map((parts) => parts.join(''));
const envFile = fc
  .tuple(
    fc.constantFrom('', '\uFEFF'),
    fc.array(fc.oneof(assignment, fc.constantFrom('', '# a note', "# don't", 'some junk', 'EMPTY='))),
    fc.constantFrom('\n', '\r\n'),
  )
  .map(([mark, lines, lineEnd]) => mark + lines.join('\n').replaceAll('\n', lineEnd));

test('it finds every value that dotenv finds', () => {
  fc.assert(
    fc.property(envFile, (text) => {
      const ours = Object.fromEntries([...activeEntries(text)].map(([name, { value }]) => [name, value]));
      expect(ours).toMatchObject({ ...parse(text) });
    }),
    { numRuns: 1000 },
  );
});

test('it never throws', () => {
  const mangled = fc
    .tuple(envFile, fc.nat(200), fc.string({ unit: 'binary' }))
    .map(([text, at, junk]) => text.slice(0, at) + junk + text.slice(at + 3));
  fc.assert(fc.property(mangled, (text) => Array.isArray(fileSecrets(text))));
});

test('it keeps duplicates and commented-out values, with their lines', () => {
  const entries = parseDotenv('A=1\n# A=2\nB="x\ny"\nA=3');
  expect(entries.map(({ value, line, commented }) => [value, line, commented])).toEqual([
    ['1', 1, false],
    ['2', 2, true],
    ['x\ny', 3, false],
    ['3', 5, false],
  ]);
});

test('a setting that is written reads back, and leaves the others as they were', () => {
  fc.assert(
    fc.property(
      envFile,
      fc.string().filter((value) => !value.includes("'")),
      (text, value) => {
        expect({ ...parse(withSetting(text, 'PORT_1', value)) }).toEqual({ ...parse(text), PORT_1: value });
      },
    ),
  );
});
