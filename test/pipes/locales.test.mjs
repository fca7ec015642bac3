import { expect, test } from 'vitest';
import { bash, folderWith, sortedLines } from '../support/shell.mjs';

const KEYS = [
  'a',
  'A',
  'a b',
  'ab',
  'a-b',
  'aL',
  'aR',
  'c',
  'ch',
  'Ch',
  'h',
  'č',
  'é',
  'e\u0301',
  '1',
  '10',
  '1 0',
  '01',
  '张',
  '李',
  '_',
  '.',
];
const rowsOf = (values) => values.flatMap((value) => KEYS.map((key) => `${key}\t${value}\n`)).join('');
const [LEFT, RIGHT] = [
  ['b', 'Z', '9'],
  ['-', 'ch', '阿'],
];
const JOINED = KEYS.flatMap((key) => LEFT.flatMap((left) => RIGHT.map((right) => `${key}\t${left}\t${key}\t${right}`)));

/** Words in an order that only this locale gives them. */
const ORDERS = {
  C: 'B a ch h 张 阿',
  en_US: 'a B ch h 张 阿',
  cs_CZ: 'a B h ch 张 阿',
  zh_CN: '阿 张 a B ch h',
};

async function isInForce(locale, env) {
  const { stdout } = await bash('sort', { env, input: '阿\nh\nch\nB\n张\na\n' });
  return stdout.trim().replaceAll('\n', ' ') === ORDERS[locale];
}

/** Builds the locale if it is not installed. Gives the reason if neither works. */
async function environmentFor(locale) {
  const installed = { LC_ALL: locale === 'C' ? 'C' : `${locale}.UTF-8` };
  if (await isInForce(locale, installed)) return { env: installed };
  const env = { ...installed, LOCPATH: folderWith() };
  const { stderr } = await bash(`localedef -i ${locale} -f UTF-8 "$FOLDER/${env.LC_ALL}"`, {
    env: { FOLDER: env.LOCPATH },
  });
  return (await isInForce(locale, env))
    ? { env }
    : { reason: `${locale} is not installed, and localedef did not build it: ${stderr}` };
}

test.for(Object.keys(ORDERS))('plain sort in %s keeps every match, in the same order', async (locale, { skip }) => {
  const { env, reason } = await environmentFor(locale);
  if (reason && process.env.CI) throw new Error(reason);
  if (reason) {
    console.warn(`Skipped: ${reason}`);
    skip();
  }
  const cwd = folderWith({
    left: rowsOf(LEFT),
    right: rowsOf(RIGHT),
    gbk: Buffer.from('\xd5\xc5\t\xff\n\xc0\xee\t\xe9\n', 'latin1'),
  });
  const pipe = (sort) =>
    bash(`mrjoin-map --left left --left gbk --right right --right gbk | ${sort} | mrjoin-reduce`, { cwd, env });
  const [own, plain] = await Promise.all([pipe('sort'), pipe('LC_ALL=C sort')]);
  expect(own).toMatchObject({ status: 0, stderr: '', bytes: plain.bytes });
  const inGbk = Buffer.from('\xd5\xc5\t\xff\t\xd5\xc5\t\xff\n\xc0\xee\t\xe9\t\xc0\xee\t\xe9\n', 'latin1').toString();
  expect(sortedLines(own.stdout)).toEqual([...JOINED, ...sortedLines(inGbk)].sort());
});
