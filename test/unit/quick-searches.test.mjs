// The hand-written searches of the masker, each against the plain way to do the same.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutColours } from '../../src/detect/colours';
import { WordSearch } from '../../src/detect/word-search';

const textOf = (units, limits) => fc.string({ unit: fc.constantFrom(...units), size: 'max', ...limits });

test('the word search finds each word at each offset, in any letter case', () => {
  const anyWords = fc.uniqueArray(textOf('abc_', { minLength: 2, maxLength: 7 }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(anyWords, fc.array(fc.oneof(fc.nat(3), textOf('aBc x', { maxLength: 9 }))), (words, pieces) => {
      const text = pieces.map((piece) => words[piece] ?? piece).join('');
      const search = new WordSearch();
      for (const word of words) search.add(word, word);
      const hits = [];
      search.forEachHit(Buffer.from(text), (word, start) => hits.push([word, start]));
      const expected = [...text].flatMap((_, start) =>
        words.filter((word) => text.toLowerCase().startsWith(word, start)).map((word) => [word, start]),
      );
      expect(hits).toEqual(expected);
    }),
  );
});

test('colour codes go, and each character that stays knows where it stood', () => {
  const codes = ['\x1b[0m', '\x1b[38:5:2;1m', '\x1b[K', '\x1b(B', '\\u001b[31m'];
  const others = ['\x1b[2J', '\\u001b.', '\\n', 'é✓', 'word ', 'x'.repeat(300)];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...codes, ...others), { maxLength: 40, size: 'max' }), (pieces) => {
      const { text, originalOffset } = withoutColours(pieces.join(''));
      expect(text).toBe(pieces.filter((piece) => !codes.includes(piece)).join(''));
      let [at, originalAt] = [0, 0];
      for (const piece of pieces) {
        if (!codes.includes(piece)) {
          expect(originalOffset(at)).toBe(originalAt);
          at += piece.length;
        }
        originalAt += piece.length;
      }
    }),
  );
});
