// Makes docs/report.png, a picture of the report's page on two made-up tables. It needs a build, and Chromium.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join as pathOf } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import which from 'which';
import mrjoin from '../dist/index.js';

const UNKNOWN = [
  ...Array(312).fill('guest'),
  ...Array(141).fill('C107'),
  ...Array(58).fill('c990'),
  ...Array(23).fill('c991'),
];
const orders = Array.from({ length: 4200 }, (_, n) => ({
  order: 1001 + n,
  customer: UNKNOWN[n] ?? `c${100 + (n % 731)}`,
}));
const customers = Array.from({ length: 800 }, (_, n) => ({ id: `c${100 + n}` }));

const folder = mkdtempSync(pathOf(tmpdir(), 'picture-'));
const report = pathOf(folder, 'report.html');
const tables = [mrjoin.table(orders, { name: 'orders' }), mrjoin.table(customers, { name: 'customers' })];
await mrjoin.join(tables, { on: 'customer=id', type: 'left', report }).run();

const browser = await chromium.launch({ executablePath: which.sync('chromium') });
const page = await browser.newPage({ viewport: { width: 900, height: 2000 } });
await page.goto(pathToFileURL(report).href);
const { y, height } = await page.locator('.bars').first().boundingBox();
await page.screenshot({
  path: new URL('../docs/report.png', import.meta.url).pathname,
  clip: { x: 0, y: 24, width: 900, height: y + height - 8 },
});
await browser.close();
rmSync(folder, { recursive: true });
