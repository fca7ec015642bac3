// Made-up names of firms, and the ways in which people misspell them.
import { Random } from './random';
import { csvTable, scaled } from './tables';

const words = (text: string) => text.trim().split(/\s+/);

const ONSETS = words('b br c ch cl d dr f fr g gr h j k l m n p pr r s sh st t th tr v w z');
const VOWELS = words('a e i o u a e i o ai ea ie ou y');
const CODAS = ['', '', '', ...words('n r l s t m nd rt ck ng ll x')];
const TRADES = words(`Trading Services Holdings Logistics Foods Systems Engineering Consulting Partners Motors Media
  Construction Medical Energy Software Supplies Industries Capital Design Freight Labs Properties Textiles Travel`);
const FORMS = words('Ltd Inc LLC GmbH Corp Co PLC SA Group');

const FIRMS = 200_000;
const PAYEES = 50_000;
const WORD_COUNT = 60_000;

/** Returns a function that makes a name. A few of its words are common and most are rare, as in a real register. */
function nameMaker(): () => string {
  const random = new Random(FIRMS);
  const syllable = () => random.pick(ONSETS) + random.pick(VOWELS) + random.pick(CODAS);
  const vocabulary = Array.from({ length: WORD_COUNT }, () =>
    Array.from({ length: 2 + Number(random.below(4) === 0) }, syllable)
      .join('')
      .replace(/^./, (letter) => letter.toUpperCase()),
  );
  const word = () => vocabulary[Math.floor(WORD_COUNT * (random.below(1e6) / 1e6) ** 3)];
  const perhaps = (list: string[]) => (random.below(3) > 0 ? [random.pick(list)] : []);
  return () => [word(), word(), ...perhaps(TRADES), ...perhaps(FORMS)].join(' ');
}

function misspelled(name: string, random: Random): string {
  const at = 1 + random.below(name.length - 2);
  const [before, letter, next, after] = [name.slice(0, at), name[at], name[at + 1], name.slice(at + 2)];
  return random.pick([
    `${before}${next}${after}`,
    `${before}${next}${letter}${after}`,
    `${before}${random.pick(VOWELS)}${next}${after}`,
    `${name.replace(/ \S+$/, '')} ${random.pick(FORMS)}.`,
    name.toUpperCase(),
  ]);
}

export const firms = csvTable('firms.csv', ['firm', 'name'], function* (scale) {
  const name = nameMaker();
  for (let firm = 0; firm < scaled(FIRMS, scale); firm++) yield `${firm},${name()}`;
});

/** Four in five payees are firms whose names have been changed twice, and the others are in no table. */
export const payees = csvTable('payees.csv', ['payment', 'payee'], function* (scale) {
  const [name, random] = [nameMaker(), new Random(PAYEES)];
  const known = Array.from({ length: scaled(FIRMS, scale) }, name);
  for (let payment = 0; payment < scaled(PAYEES, scale); payment++) {
    const payee = random.below(5) === 0 ? name() : random.pick(known);
    yield `${payment},${misspelled(misspelled(payee, random), random)}`;
  }
});
