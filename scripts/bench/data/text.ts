import type { Random } from './random';

const words = (text: string) => text.trim().split(/\s+/);

const GIVEN_NAMES = words(`Ada Amir Anna Carlos Chen David Elena Fatima Hannah Ivan James José Kenji Laura Lucas
  Maria Mei Nadia Noah Olga Omar Priya Robert Sofia Thomas Wei Yusuf Zoë`);
const FAMILY_NAMES = words(`Adeyemi Andersen Brown Costa Dubois García Hassan Ivanova Johnson Kim Kowalski Müller
  Nakamura Nguyen Novak Okafor Patel Rossi Schmidt Silva Smith Tanaka Williams Zhang`);
const CITIES = words(`Amsterdam Bangalore Barcelona Berlin Bogotá Cairo Chicago Istanbul Jakarta Kraków Lagos London
  Melbourne Montréal Nairobi Osaka Santiago Shanghai Singapore Stockholm Toronto Vancouver`);
const TITLE_WORDS = words(`about after again autumn better bread bridge broken café city coffee daily data early
  evening first friends from garden great guide holiday home ideas journey kitchen last learning letter light little
  market morning mountain music new night notes old photos plans project quick rain reading recipe review river
  running simple small spring story summer thoughts today train travel update weekend why winter with work`);
const MAIL_DOMAINS = ['example.com', 'example.org', 'mail.example.net'];

export const personName = (random: Random) => `${random.pick(GIVEN_NAMES)} ${random.pick(FAMILY_NAMES)}`;

export const city = (random: Random) => random.pick(CITIES);

export const email = (random: Random) =>
  `${random.pick(GIVEN_NAMES).toLowerCase()}${random.below(10_000)}@${random.pick(MAIL_DOMAINS)}`;

export function title(random: Random): string {
  return Array.from({ length: 4 + random.below(3) }, () => random.pick(TITLE_WORDS)).join(' ');
}

/** A CSV cell. One in five is written `Family, Given`, and so is quoted. */
export function csvPersonName(random: Random): string {
  return random.below(5) === 0 ? `"${random.pick(FAMILY_NAMES)}, ${random.pick(GIVEN_NAMES)}"` : personName(random);
}

/** A CSV cell. Of every hundred, 20 hold a comma, 5 doubled quotes and 2 a line break. */
export function csvTitle(random: Random): string {
  const kind = random.below(100);
  const text = title(random);
  if (kind < 20) return `"${text.replace(' ', ', ')}"`;
  if (kind < 25) return `"${text} ""${random.pick(TITLE_WORDS)}"""`;
  if (kind < 27) return `"${text.replace(' ', '\n')}"`;
  return text;
}
