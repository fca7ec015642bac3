// Random fuzzy joins, and their results by a plain loop over all pairs. The score is written here as the manual gives it.
import fc from 'fast-check';

/** Each word is given as it may be typed, and then as it is compared. Many of them share trigrams. */
const WORDS = [
  ...[
    'acme',
    'acne',
    'acmeco',
    'co',
    'corp',
    'corporal',
    'north',
    'northwind',
    'wind',
    'ltd',
    'a',
    'aaaa',
    'zzyzx',
  ].map((word) => [word, word]),
  ['ACME', 'acme'],
  ['Nörth', 'north'],
  ["w'ind", 'wind'],
  ['north-wind', 'north wind'],
  ['c++', 'c + +'],
  ['XM4', 'xm 4'],
  ['xm 10004', 'xm 10004'],
  ['10005', '10005'],
  ['北京大学', '北 京 大 学'],
  ['北大', '北 大'],
  ['𠮷田', '𠮷 田'],
  ['Москва', 'москва'],
  ['...', ''],
];

const textOf = (maxLength) =>
  fc.array(fc.constantFrom(...WORDS), { maxLength, size: 'max' }).map((words) => ({
    typed: words.map(([typed]) => typed).join(' '),
    words: words.flatMap(([, plain]) => plain.split(' ')).filter(Boolean),
  }));

const rowsOf = (maxLength) =>
  fc.array(
    fc.record({
      key: fc.constantFrom('x', 'x', 'x', 'y', 'y', 'z', ''),
      text: fc.oneof({ arbitrary: textOf(3), weight: 20 }, { arbitrary: textOf(30), weight: 1 }),
    }),
    { minLength: 1, maxLength, size: 'max' },
  );

/** Gives each term of a text with the number of times that it counts. */
function termsOf(words) {
  const characters = [...` ${words.join(' ')} `];
  const trigrams = characters.slice(2).map((_, at) => [characters.slice(at, at + 3).join(''), 1]);
  const starts = words.map((word) =>
    /^\d/.test(word) ? [`number ${word}`, 6] : [`start ${[...word].slice(0, 4).join('')}`, 3],
  );
  return new Map([...trigrams, ...starts]);
}

/** Returns the function that scores two texts in thousandths, with the weights that these right texts give. */
function scorerFor(rightTexts) {
  const different = [...new Map(rightTexts.map((words) => [words.join(' '), termsOf(words)])).values()];
  const weighed = new Map();
  const weigh = (words) => {
    const weights = [...termsOf(words)].map(([term, shares]) => {
      const frequency = different.filter((terms) => terms.has(term)).length;
      const rarity = 1 - Math.log(frequency) / Math.log(different.length + 10);
      return [term, shares * (frequency === 0 ? 500 : Math.ceil(1000 * rarity * rarity))];
    });
    return weighed.set(words, new Map(weights)).get(words);
  };
  const total = (weights) => weights.reduce((sum, [, weight]) => sum + weight, 0);
  return (left, right) => {
    if (left.join('') === right.join('')) return 1000;
    const [a, b] = [left, right].map((words) => weighed.get(words) ?? weigh(words));
    const shared = total([...a].filter(([term]) => b.has(term)));
    const score = Math.round((1000 * shared) / Math.sqrt(total([...a]) * total([...b])));
    return shared === 0 ? 0 : Math.max(1, Math.min(score, 999));
  };
}

function pairsOf(tables, { on, minScore, top, oneToOne }) {
  const canMatch = ({ key, text }) => text.words.length > 0 && (!on || key !== '');
  const [lefts, rights] = tables.map((rows) => rows.filter(canMatch));
  const scoreOf = scorerFor(rights.map(({ text }) => text.words));
  const ranked = lefts.map((left) =>
    rights
      .filter(({ key }) => !on || key === left.key)
      .map((right) => ({ left, right, score: scoreOf(left.text.words, right.text.words) }))
      .sort((a, b) => b.score - a.score),
  );
  const fitting = ranked.map((pairs) => pairs.filter(({ score }) => score >= 1000 * minScore));
  if (!oneToOne) return { ranked, taken: fitting.flatMap((pairs) => pairs.slice(0, top)), canMatch };
  const used = new Set();
  const taken = fitting
    .flat()
    .sort((a, b) => b.score - a.score)
    .filter(({ left, right }) => !used.has(left) && !used.has(right) && used.add(left).add(right));
  return { ranked, taken, canMatch };
}

function expectedOf(tables, options) {
  const { type, on, sorted, minScore } = options;
  const { ranked, taken, canMatch } = pairsOf(tables, options);
  const partnersOf = (row) => taken.filter(({ left, right }) => left === row || right === row);
  const unmatched = tables.map((rows) => rows.filter((row) => partnersOf(row).length === 0));
  const ofLeft = tables[0].flatMap((row) => {
    const pairs = partnersOf(row);
    if (type === 'semi' || type === 'anti') return pairs.length > 0 === (type === 'semi') ? [[row, row.line]] : [];
    if (pairs.length === 0) return type === 'left' || type === 'full' ? [[row, `${row.line},,,,`]] : [];
    return pairs.map(({ right, score }) => [row, `${row.line},${right.line},${score / 1000}`]);
  });
  const ofRight = type === 'right' || type === 'full' ? unmatched[1].map((row) => [row, `,,,${row.line},`]) : [];
  const sortKey = ([row]) => Buffer.from(canMatch(row) ? `0${on ? row.key : ''}${row.text.words.join(' ')}` : '1');
  const rows = [...ofLeft, ...ofRight].sort((a, b) => (sorted ? Buffer.compare(sortKey(a), sortKey(b)) : 0));

  const shown = (pairs, sign) =>
    [...new Map(pairs.map(({ left, right, score }) => [`${left.text.typed}|${right.text.typed}`, score])).values()]
      .sort((a, b) => sign * (a - b))
      .slice(0, 20)
      .map((score) => ({ score: score / 1000 }));
  const hasCloseSecond = (pairs) => {
    const [first] = pairs.length > 0 ? partnersOf(pairs[0].left) : [];
    return first && pairs.some((pair) => pair !== first && first.score - pair.score <= 50);
  };
  const sideOf = (table) => ({
    rows: tables[table].length,
    unmatched: unmatched[table].length,
    nullKeys: tables[table].filter((row) => !canMatch(row)).length,
  });
  const fallShort = ranked.flatMap(([best]) => (best?.score > 0 && best.score < 1000 * minScore ? best : []));
  const fuzzy = {
    closeSeconds: ranked.filter(hasCloseSecond).length,
    reusedRightRows: tables[1].filter((row) => partnersOf(row).length > 1).length,
    weakest: shown(
      taken.filter(({ score }) => score < 1000),
      1,
    ),
    bestNotTaken: shown(fallShort, -1),
  };
  return {
    lines: rows.map(([, line]) => line),
    unmatched: unmatched.map((own) => own.map(({ line }) => line)),
    pairs: taken.length,
    report: { left: sideOf(0), right: sideOf(1), output: { rows: rows.length }, fuzzy },
  };
}

export const fuzzyCases = fc
  .record({
    tables: fc.tuple(rowsOf(40), rowsOf(150)),
    type: fc.constantFrom('inner', 'left', 'right', 'full', 'semi', 'anti'),
    on: fc.constantFrom(undefined, 'key'),
    minScore: fc.constantFrom(0, 0.001, 0.25, 0.5, 0.75, 0.875, 1),
    top: fc.constantFrom(1, 1, 1, 2, 5, 1000, 'one to one', 'one to one'),
    sorted: fc.constantFrom(false, false, true),
  })
  .map(({ tables: given, top, ...rest }) => {
    const options = { ...rest, fuzzy: 'text', ...(top === 'one to one' ? { oneToOne: true } : { top }) };
    const tables = given.map((rows, table) =>
      rows.map((row, place) => ({ ...row, line: `${'lr'[table]}${place},${row.key},${row.text.typed}` })),
    );
    const [left, right] = tables.map((rows) => `id,key,text\n${rows.map(({ line }) => `${line}\n`).join('')}`);
    return { files: { 'l.csv': left, 'r.csv': right }, options, expected: expectedOf(tables, options) };
  });
