// Writes the report as one page of HTML, which has no script and loads nothing.
import { version } from '../../../package.json';
import { sum } from '../../base/sum.js';
import { counted, figure, printable } from '../../base/text.js';
import { percent } from '../../rules/percent.js';
import type { Report } from '../../rules/report.js';
import type { Phrase, ReportBlock, ReportCell, ReportPage } from './blocks.js';
import { pageOf } from './page.js';
import { STYLE } from './style.js';

/** HTML that is safe to insert as it is. Any other value in an `html` template is treated as text, and escaped. */
class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | undefined | Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  if (content === false || content === undefined) return '';
  return printable(String(content)).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

const html = (tags: TemplateStringsArray, ...values: Content[]): Markup =>
  new Markup(tags.map((own, at) => own + sourceOf(values[at])).join(''));

export function reportHtml(report: Report): string {
  const page = pageOf(report);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${page.headline}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
${summaryHtml(page)}
<main>
${page.sections.map(({ title, blocks }) => html`<section>\n<h2>${title}</h2>\n${blocks.map(blockHtml)}</section>\n`)}</main>
<footer>Made by mrjoin ${version}</footer>
</body>
</html>
`.source;
}

function summaryHtml({ kind, headline, lead, alerts, figures }: ReportPage): Markup {
  const tiles = figures.map(
    ({ label, count, tone }) =>
      html`<div class="${count > 0 && tone}"><dt>${label}</dt><dd>${figure(count)}</dd></div>`,
  );
  return html`<header>
<p class="kind">${kind}</p>
<h1>${headline}</h1>
<p class="lead">${phraseHtml(lead)}</p>
${alerts.map(blockHtml)}<dl class="figures">${tiles}</dl>
</header>`;
}

const phraseHtml = (phrase: Phrase): Content =>
  phrase.map((part) => (typeof part === 'string' ? part : html`<code>${part.literal}</code>`));

function blockHtml(block: ReportBlock): Markup {
  switch (block.kind) {
    case 'heading':
      return html`<h3>${block.text}</h3>\n`;
    case 'subject':
      return html`<p class="subject">${phraseHtml(block.text)}</p>\n`;
    case 'text':
      return html`<p${block.tone && html` class="box ${block.tone}"`}>${phraseHtml(block.text)}</p>\n`;
    case 'parts':
      return partsHtml(block);
    case 'bars':
      return barsHtml(block);
    case 'table':
      return tableHtml(block);
  }
}

const widthOf = (count: number, whole: number): string => ((100 * count) / whole).toFixed(2);

function partsHtml({ title, detail, unit, parts: all }: ReportBlock & { kind: 'parts' }): Markup {
  const parts = all.filter(({ count }) => count > 0);
  const whole = sum(parts.map(({ count }) => count));
  const stretches = parts.map(
    ({ count, tone }) => html`<i class="${tone}" style="width:${widthOf(count, whole)}%"></i>`,
  );
  const legend = parts.map(
    ({ label, count, tone }) =>
      html`<li class="${tone}"><b>${figure(count)}</b> ${label} <span>${percent(count, whole)}</span></li>`,
  );
  return html`<figure class="parts">
<figcaption><b>${title}</b> ${detail && html`<small>${detail}</small>`} <span>${counted(whole, unit)}</span></figcaption>
<div class="bar" aria-hidden="true">${stretches}</div>
<ul>${legend}</ul>
</figure>\n`;
}

function barsHtml({
  title,
  heads,
  items,
  tone,
  whole,
  isEstimate,
  hasLiterals,
}: ReportBlock & { kind: 'bars' }): Markup {
  const most = Math.max(...items.map(({ count }) => count));
  const rows = items.map(({ label, count }) => {
    const name = hasLiterals ? html`<code>${label}</code>` : html`<span>${label}</span>`;
    const bar = html`<i style="width:${widthOf(count, most)}%"></i>`;
    const share = whole !== undefined && html`<td class="share">${percent(Math.min(count, whole), whole)}</td>`;
    return html`<tr><th scope="row">${name}</th><td class="track">${bar}</td><td>${isEstimate && 'about '}${figure(count)}</td>${share}</tr>\n`;
  });
  return html`<figure>
<figcaption>${title}</figcaption>
<table class="bars ${tone}">
<thead><tr><th>${heads[0]}</th><td></td><th>${heads[1]}</th>${whole !== undefined && html`<th>Share</th>`}</tr></thead>
<tbody>\n${rows}</tbody>
</table>
</figure>\n`;
}

function tableHtml({ title, columns, rows, keyColumns = 0 }: ReportBlock & { kind: 'table' }): Markup {
  const keyClass = (column: number): Content => column < keyColumns && html` class="key"`;
  const lines = rows.map(
    (cells) => html`<tr>${cells.map((cell, at) => html`<td${keyClass(at)}>${cellHtml(cell)}</td>`)}</tr>\n`,
  );
  return html`<figure>
<figcaption>${title}</figcaption>
<div class="scroll" tabindex="0"><table class="rows">
<thead><tr>${columns.map((name, at) => html`<th${keyClass(at)}>${name}</th>`)}</tr></thead>
<tbody>\n${lines}</tbody>
</table></div>
</figure>\n`;
}

function cellHtml(cell: ReportCell): Markup {
  if (cell === null) return html`<em>null</em>`;
  if (typeof cell !== 'string') return html`<mark class="${cell.tone}">${cellHtml(cell.text)}</mark>`;
  // Spaces at the ends of a cell are a common reason why keys do not match, so they are highlighted.
  const [before, after] = [
    cell.length - cell.trimStart().length,
    Math.max(cell.trimEnd().length, cell.length - cell.trimStart().length),
  ];
  const spaces = (own: string): Content => own !== '' && html`<u>${own}</u>`;
  return html`<bdi>${spaces(cell.slice(0, before))}${cell.slice(before, after)}${spaces(cell.slice(after))}</bdi>`;
}
