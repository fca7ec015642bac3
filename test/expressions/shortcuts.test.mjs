// The quick ways of the text functions, against the general ways that they stand in for.
import fc from 'fast-check';
import { RE2JS } from 're2js';
import { describe, expect, test } from 'vitest';
import { viewOf } from '../../src/base/bytes.ts';
import { toByteText } from '../../src/base/text.ts';
import { changeUnicode, findText, withCase } from '../../src/expressions/functions/characters.ts';
import { changeCase, stripAccents } from '../../src/expressions/functions/make-text.ts';
import { NativeMatcher, nativePattern } from '../../src/expressions/functions/native-pattern.ts';
import { Vector } from '../../src/expressions/vectors.ts';
import { forAll } from '../oracle/property.mjs';

const stringOf = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength, size: 'max' });

describe("a pattern on JavaScript's engine", () => {
  const PIECES = String.raw`a a b k - / . . \. \- \d \s \S \w \W \b [ab] [^a] [^\s-] [a-c\]] [^] ] ^ $ * + ? *? {2} {1,2} | ( ( ) ) )? (?:`;
  const patterns = stringOf(PIECES.split(' '), 7);
  const matchesOf = (matcher, groups) => {
    const all = [];
    while (matcher.find())
      all.push([matcher.start(), ...Array.from({ length: groups + 1 }, (_, at) => matcher.group(at) ?? '')]);
    return all;
  };

  test('finds what RE2 finds', async () => {
    let compared = 0;
    const cases = fc.tuple(patterns, stringOf([...'aaabAK1 -.]\n\r\vé😀'], 10), fc.boolean(), fc.boolean());
    await forAll(cases, 3000, ([pattern, text, ignoresCase, isDotAll]) => {
      let reference;
      try {
        reference = RE2JS.compile(pattern, (ignoresCase ? RE2JS.CASE_INSENSITIVE : 0) | (isDotAll ? RE2JS.DOTALL : 0));
      } catch {
        return;
      }
      const native = nativePattern(pattern, ignoresCase, isDotAll);
      if (!native) return;
      compared++;
      const found = matchesOf(new NativeMatcher(native.regExp, text), reference.groupCount());
      expect(found).toEqual(matchesOf(reference.matcher(text), reference.groupCount()));
      const inBytes = matchesOf(new NativeMatcher(native.regExp, toByteText(text)), reference.groupCount());
      if (native.takesBytes)
        expect(inBytes.map(([, ...groups]) => groups)).toEqual(found.map(([, ...groups]) => groups.map(toByteText)));
      if (native.takesText) expect(found.filter(([, whole]) => whole === '')).toEqual([]);
    });
    expect(compared).toBeGreaterThan(100);
  });

  test.each([
    ['utm_campaign=([^&]+)', 1e6, Infinity],
    ['^(\\w+)@(\\w+)\\.com$', 3000, 4096],
    ['.*a.*b', 50, 64],
    ['a*a*a*a*a*a*b', 1, 4],
  ])('%s is kept to texts that it cannot take long over', (pattern, least, most) => {
    const { longest } = nativePattern(pattern, false, false);
    expect(longest).toBeGreaterThanOrEqual(least);
    expect(longest).toBeLessThanOrEqual(most);
  });

  test.each(['(a+)+b', '(a|b){9}', '(|a)?', '\\pL', '(?i)a', '[[:alpha:]]', 'é'])('%s is left to RE2', (pattern) => {
    expect(nativePattern(pattern, false, false)).toBeUndefined();
  });
});

test('letter case and accents change by the table as they do in strings', () => {
  const characters = [...'aZ @[`{éÉßİıȺΣςЖễ田한\u1112\u1161\u0301\u212a𐐀😀'].map(toByteText);
  const pieces = [
    ...characters,
    ...characters,
    'long ASCII',
    'Long @[ASCII]{'.repeat(10),
    '\xc3',
    '\xe0\x80\x80',
    '\xed\xa0\x80',
    '\x83',
  ];
  const stripped = (letters) => letters.normalize('NFD').replace(/\p{M}/gu, '').normalize('NFC');
  return forAll(stringOf(pieces, 6), 1500, (cell) => {
    const [text, out] = [new Vector('text', 1), new Vector('text', 1)];
    text.setText(0, cell);
    for (const isUpper of [false, true]) {
      changeCase(out, text, 0, isUpper);
      expect(out.text(0)).toBe(withCase(cell, isUpper));
    }
    stripAccents({ out, args: [text] })({ rows: [0], count: 1 });
    expect(out.text(0)).toBe(changeUnicode(cell, stripped));
  });
});

test('a search finds the first match, on either side of the place where it turns to native code', () =>
  forAll(
    fc.tuple(fc.integer({ min: 110, max: 140 }), stringOf([...'ab'], 12), stringOf([...'ab'], 4)),
    500,
    (given) => {
      const [padding, ending, wanted] = given;
      const text = `b${'-'.repeat(padding)}${ending}`;
      // The wanted text also lies beyond the end of the range, where it must not be found.
      const [view, needle] = [text + wanted, `x${wanted}`].map((own) => viewOf(Buffer.from(own)));
      expect(findText(view, 1, text.length, needle, 1, wanted.length)).toBe(text.indexOf(wanted, 1));
    },
  ));
