// Opens the report's pages in Chromium. Without that browser, these tests say that they skip.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { filesAt, lines } from '../support/library.mjs';
import { run } from '../support/shell.mjs';

const CHROMIUM = ['chromium', 'chromium-browser'].map((name) => which.sync(name, { nothrow: true })).find(Boolean);

const MARKUP = `</td><script>document.title='ran'</script><img src=x onerror=alert(1)> &amp; <a href="//example.com">`;
const inCsv = (cell) => `"${cell.replaceAll('"', '""')}"`;
const WIDE = Array.from({ length: 30 }, (_, column) => `column_${column}`).join();

const FILES = {
  '<i>l.csv': `id,${inCsv(MARKUP)},${WIDE}\n${lines(40, (n) => `${n < 30 ? n % 4 : inCsv(MARKUP)},${inCsv(MARKUP)},${WIDE}`)}`,
  'r.csv': `id,at\n0,5\n0,6\n1,7\n${'k'.repeat(300)},90\n`,
  'old.csv': 'id,v\n1,a\n2,b\n3,c\n',
  'new.csv': `id,v,${inCsv(MARKUP)}\n1,a,\n2,${inCsv(MARKUP)},\n4,d,\n`,
  'edges.csv': `child,parent\na,b\nb,a\nc,${inCsv(MARKUP)}\n`,
};

const PAGES = [
  ['a join', 'join <i>l.csv r.csv --on id', '40% of the rows of <i>l.csv found a match in r.csv'],
  [
    'a chain',
    'join new.csv --with old.csv --on v --with r.csv --as-of new.id=at --direction nearest',
    'new.csv was joined to 2 tables, which gave 1 row',
  ],
  ['a self-join', 'self-join edges.csv --closure', 'edges.csv has 3 links between 4 names'],
  ['a diff', 'diff old.csv new.csv --on id', 'From old.csv to new.csv, 1 row was changed, 1 added and 1 removed'],
  ['an empty result', 'join new.csv r.csv --on v=id', 'No row of new.csv found a match in r.csv'],
];

let browser;
beforeAll(async () => {
  browser = CHROMIUM && (await (await import('playwright-core')).chromium.launch({ executablePath: CHROMIUM }));
});
afterAll(() => browser?.close());

/** Runs in the page. Returns the least contrast of any text with what lies behind it, as the WCAG measure it. */
function leastContrast() {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const luminanceOf = (...layers) => {
    for (const colour of layers) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(
      (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const behind = (element) =>
    element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : ['white'];
  const hasText = (element) =>
    [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const contrasts = [...document.body.querySelectorAll('*')].filter(hasText).map((element) => {
    const ratio = luminanceOf(getComputedStyle(element).color) / luminanceOf(...behind(element));
    return Math.max(ratio, 1 / ratio);
  });
  return Math.min(...contrasts);
}

for (const [name, command, headline] of PAGES) {
  test(`the page of ${name} is plain text, and can be read on any screen and on paper`, async ({ skip }) => {
    skip(!CHROMIUM, 'Chromium is not installed');
    const at = filesAt(FILES);
    const { status, stderr } = await run('mrjoin', [...command.split(' '), '--report', 'r.html'], { cwd: at() });
    expect(status, stderr).toBe(0);
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    const requested = [];
    page.on('request', (request) => requested.push(request.url()));
    await page.goto(pathToFileURL(at('r.html')).href);

    expect([await page.title(), await page.innerText('h1'), requested.length]).toEqual([headline, headline, 1]);
    expect(await page.locator('script, img, a, link, iframe, [onerror]').count()).toBe(0);
    expect(readFileSync(at('r.html'), 'utf8')).not.toMatch(/url\(|@import/);
    expect(await page.innerText('main')).toContain(MARKUP);

    const bars = await page.$$eval('.bar', (all) =>
      all.map((bar) =>
        [...bar.children].map((part) => [
          part.offsetWidth / bar.offsetWidth,
          Number.parseFloat(part.style.width) / 100,
        ]),
      ),
    );
    expect(bars.length).toBeGreaterThan(0);
    for (const [drawn, share] of bars.flat()) expect(drawn).toBeCloseTo(share, 1);

    const inks = [];
    for (const [media, colorScheme, width] of [
      ['screen', 'light', 1200],
      ['screen', 'dark', 360],
      ['print', 'dark', 720],
    ]) {
      await page.emulateMedia({ media, colorScheme });
      await page.setViewportSize({ width, height: 800 });
      expect(await page.evaluate(() => document.documentElement.scrollWidth), `${media} ${width}`).toBe(width);
      expect(await page.evaluate(leastContrast), `${media} ${colorScheme}`).toBeGreaterThan(4.5);
      inks.push(await page.$eval('h1', (heading) => getComputedStyle(heading).color));
    }
    // Paper is white, whatever the screen is.
    expect(inks.map((ink) => ink === inks[0])).toEqual([true, false, true]);
  });
}
