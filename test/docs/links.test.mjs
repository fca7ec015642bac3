// The manual's links lead somewhere, and its index has every page and every option.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { flagsOf, formsOf, PROGRAM_NAMES } from '../../src/options/forms.ts';
import { ROOT } from '../support/shell.mjs';

const PAGES = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const proseOf = (path) => read(path).replace(/^```.*?^```$/gms, '');
const linksIn = (path) => [...proseOf(path).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) => link);

/** Returns the anchors that GitHub makes of a page's headings. */
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test.each(['README.md', 'CHANGELOG.md', ...PAGES.map((name) => `docs/${name}`)])('the links of %s', (page) => {
  const broken = linksIn(page).filter((link) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test.each(['README.md', 'docs/README.md'])('%s links to every page', (index) => {
  const linked = linksIn(index).map((link) => join(dirname(index), link));
  expect(PAGES.filter((name) => ![index, ...linked].includes(`docs/${name}`))).toEqual([]);
});

test('the index lists each option beside a page that mentions it', () => {
  const rows = [...read('docs/README.md').matchAll(/^\| \[.*?\]\((.*?)\) \|.*\|(.*)\|$/gm)];
  const listed = rows.flatMap(([, page, options]) =>
    (options.match(/-[\w-]+/g) ?? []).filter((flag) => read(`docs/${page}`).includes(flag)),
  );
  const missing = Object.keys(PROGRAM_NAMES)
    .flatMap((program) => formsOf(program, 'command line'))
    .filter(({ name, side, option }) => name !== 'help' && name !== 'job' && (!side || option.sides.only))
    .filter((form) => !flagsOf(form).some((flag) => listed.includes(flag)));
  expect(missing.map(({ name }) => name)).toEqual([]);
});
