// The style sheet of the report's page. The class of each tone sets the CSS variable --tone, which colours the elements
// that have the class.
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f4f5f7; --card: #fff; --ink: #1b2230; --soft: #586273; --line: #dfe3e9; --well: #eef0f4;
  --good: #0f7f6c; --warning: #b35c00; --bad: #bf2f47; --accent: #3560c9; --neutral: #a3acba;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #11151c; --card: #1a2029; --ink: #e7ebf1; --soft: #9da8b8; --line: #2f3846; --well: #252d39;
    --good: #3cbfa6; --warning: #f0a73f; --bad: #f27589; --accent: #7fa3fa; --neutral: #5c6879;
  }
}
.good { --tone: var(--good) } .warning { --tone: var(--warning) } .bad { --tone: var(--bad) }
.accent { --tone: var(--accent) } .neutral { --tone: var(--neutral) }

* { box-sizing: border-box; margin: 0 }
body {
  max-width: 62rem; margin: 0 auto; padding: 3rem 1.5rem 2rem; background: var(--page); color: var(--ink);
  font: 1rem/1.5 system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif;
  font-variant-numeric: tabular-nums; overflow-wrap: anywhere; -webkit-print-color-adjust: exact; print-color-adjust: exact;
}
h1 { font-size: clamp(1.5rem, 4.5vw, 2.125rem); line-height: 1.2; letter-spacing: -.015em; margin: .25rem 0 .5rem; text-wrap: balance }
h2 { font-size: 1.25rem; line-height: 1.3 }
h3 { font-size: .8125rem; letter-spacing: .06em; text-transform: uppercase; color: var(--soft); border-top: 1px solid var(--line); padding-top: 1.25rem }
code {
  font: .875em ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace; background: var(--well);
  display: inline-block; padding: .1em .35em; border-radius: 4px; white-space: pre-wrap; unicode-bidi: isolate;
}
.kind { font-size: .8125rem; font-weight: 600; letter-spacing: .06em; text-transform: uppercase; color: var(--accent) }
.lead { font-size: 1.125rem; color: var(--soft) }
footer { margin-top: 1.5rem; text-align: center; font-size: .8125rem; color: var(--soft) }

.figures { display: grid; grid-template-columns: repeat(4, 1fr); gap: .75rem; margin-top: 1.5rem }
.figures div, section { background: var(--card); border: 1px solid var(--line); border-radius: 10px }
.figures div { display: flex; flex-direction: column-reverse; justify-content: flex-end; padding: .875rem 1rem }
dd { font-size: clamp(1.125rem, 2.8vw, 1.625rem); font-weight: 700; line-height: 1.25; color: var(--tone, inherit) }
dt { font-size: .875rem; color: var(--soft) }

section { margin-top: 1rem; padding: 1.5rem }
section > * + * { margin-top: .75rem }
section > figure, figure + p { margin-top: 1.25rem }
section > h3, figure + .subject, p + .subject { margin-top: 2rem }
.subject { font-weight: 600 }
.box { padding: .75rem 1rem; border-left: 4px solid var(--tone); border-radius: 4px; background: color-mix(in srgb, var(--tone) 10%, var(--card)) }
.box code { background: var(--card) }
header .box { margin-top: 1rem; font-weight: 600 }
figcaption { margin-bottom: .375rem; font-size: .875rem; color: var(--soft) }

.parts figcaption { display: flex; align-items: baseline; gap: 0 .75rem }
.parts figcaption b { font-size: 1rem; color: var(--ink) }
.parts figcaption small { flex: 1; font-size: .8125rem }
.parts figcaption span { margin-left: auto; white-space: nowrap }
.bar { display: flex; gap: 2px; height: 1.25rem; border-radius: 5px; overflow: hidden }
/* Warnings are striped, so that a long bar of them does not look like progress, even in black and white. */
.bar .warning, .parts .warning::before { background-image: repeating-linear-gradient(135deg, transparent 0 4px, #fff5 4px 6px) }
.bar:empty { background: var(--well) }
i { display: block; min-width: 3px; background-color: var(--tone) }
.parts ul { display: flex; flex-wrap: wrap; gap: 0 1.5rem; margin-top: .375rem; padding: 0; list-style: none; font-size: .875rem }
.parts li::before { content: ""; display: inline-block; width: .65em; height: .65em; margin-right: .45em; border-radius: 2px; background-color: var(--tone) }
.parts li span, .share { color: var(--soft) }

table { border-collapse: collapse; font-size: .875rem }
th, td { text-align: left; font-weight: 400 }
thead th { font-weight: 600; color: var(--soft); white-space: nowrap }
.bars { width: 100% }
.bars thead { font-size: .75rem }
.bars th, .bars td { padding: .2rem 0 .2rem 1rem; text-align: right; white-space: nowrap }
.bars th:first-child { padding-left: 0; text-align: left; white-space: normal }
.bars tbody th > * { display: inline-block; width: max-content; max-width: min(20rem, 32vw) }
.bars .track { width: 100% }
.bars i { height: .875rem; border-radius: 3px }
.rows { width: 100% }
.scroll { width: fit-content; min-width: min(100%, 30rem); max-width: 100%; overflow-x: auto; border: 1px solid var(--line); border-radius: 8px }
@media screen {
  /* The cover scrolls with the table, and so hides the shadow only when there is nothing more to the right. */
  .scroll {
    background: linear-gradient(to left, var(--card) 50%, transparent) right / 4rem 100% no-repeat local,
      linear-gradient(to left, var(--neutral), transparent) right / .875rem 100% no-repeat;
  }
}
.rows th, .rows td { padding: .35rem .75rem; vertical-align: top }
.rows th { background: var(--well) }
.rows td { border-top: 1px solid var(--line) }
.rows bdi { display: block; width: max-content; max-width: 22rem; white-space: pre-wrap }
.rows .key { font-weight: 600; color: var(--ink) }
u { text-decoration: none; background: color-mix(in srgb, var(--warning) 45%, transparent); border-radius: 2px }
em { color: var(--soft); font-weight: 400; white-space: nowrap }
mark { display: inline-block; min-width: 1.5em; min-height: 1.5em; vertical-align: top; padding: 0 .35em; border-radius: 4px; color: inherit; background: color-mix(in srgb, var(--tone) 18%, transparent) }

@media screen and (max-width: 40rem) {
  body { padding: 1.5rem .75rem 1rem }
  section { padding: 1rem }
  .figures { grid-template-columns: 1fr 1fr; gap: .5rem }
  .parts figcaption { flex-wrap: wrap }
  .parts figcaption small { order: 1; flex-basis: 100% }
  .bars th, .bars td { padding-left: .5rem }
}
@media print {
  html { font-size: 10pt }
  body { max-width: none; padding: 0; background: none }
  section { border-width: 1px 0 0; border-radius: 0; margin-top: 1.5rem; padding: 1rem 0 0 }
  figure, .box { break-inside: avoid }
  h2, h3, .subject { break-after: avoid }
  /* Paper can't scroll, so a wide table loses its last columns, and its cells wrap. */
  .rows tr > :nth-child(n + 11) { display: none }
  figure:has(.rows th:nth-child(11)) figcaption::after { content: ". Only the first 10 columns are printed." }
  .scroll { overflow: visible }
  .rows { font-size: .8125rem }
  .rows th, .rows td { padding: .2rem .3rem; white-space: normal }
  .rows bdi { width: auto }
}
`;
