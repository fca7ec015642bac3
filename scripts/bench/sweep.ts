// `npm run bench:sweep`: what each option, format, codec and command costs over the plain join. See docs/performance.md.
import { mkdirSync } from 'node:fs';
import { Option } from 'commander';
import { requireMeasuringTools, runBenchmark } from './lifecycle';
import { type BuildOption, binOption, type CommonOptions, commonCommand } from './options';
import { describeSetUp, writeSection } from './report/page';
import { markdownTable } from './report/tables';
import { ENTRIES } from './sweep/entries';
import { PLAIN } from './sweep/entry';
import { inLibrary } from './sweep/library';
import { costOf, MOST_COST, sweep, type Timing } from './sweep/run';
import { VARIANTS } from './sweep/variants';

interface Options extends CommonOptions, BuildOption {
  variant: string;
  only?: RegExp;
}

const ROWS_ON_THE_PAGE = 15;

runBenchmark(async (signal) => {
  const options = parseOptions();
  requireMeasuringTools();
  mkdirSync(options.dataDir, { recursive: true });
  const variant = VARIANTS[options.variant];
  const [plain, ...entries] = variant.inLibrary ? inLibrary(ENTRIES, options.bin) : [PLAIN, ...ENTRIES];
  const chosen = entries.filter(({ label }) => options.only?.test(label) ?? true);
  if (chosen.length === 0) throw new Error('--only matches no entry of scripts/bench/sweep/entries.ts.');

  const { timings, faults } = await sweep([plain, ...chosen], { ...options, variant, signal });
  timings.sort((a, b) => costOf(b, 'cpuSeconds') - costOf(a, 'cpuSeconds'));
  const dear = timings.filter((timing) => costOf(timing, 'cpuSeconds') > MOST_COST);
  // A reason holds only if the peer that does the same work is no quicker.
  const open = dear.filter(({ entry, ours, peer }) => !entry.reason || !peer || peer.seconds < ours.seconds);
  const summary = [
    `Of ${timings.length} entries, on ${variant.title}, ${dear.length} take over ${MOST_COST} times the plain join's processor time.`,
    `In ${dear.length - open.length} of those, a peer that does the same work is no faster.`,
  ].join('\n');
  const openList = open.map(({ entry }) => `\n  ${entry.label}`).join('');
  console.log(`\n${tableOf(timings)}\n\n${summary}${openList && `\nThe others are:${openList}`}`);
  if (faults.length > 0) throw new Error(['The sweep failed.', ...faults].join('\n'));
  if (!options.write) return;
  const setUp = describeSetUp([`Node ${process.versions.node}`], options.scale);
  writeSection('sweep', [tableOf(timings.slice(0, ROWS_ON_THE_PAGE)), summary, setUp].join('\n\n'));
});

function tableOf(timings: Timing[]): string {
  const rows = timings.map((timing) => {
    const { entry, ours, peer } = timing;
    return [
      `\`${entry.label.replaceAll('|', '\\|')}\``,
      ...(['cpuSeconds', 'seconds'] as const).map((figure) => `${costOf(timing, figure).toFixed(1)}×`),
      peer ? `${(peer.seconds / ours.seconds).toFixed(1)}× as fast as ${peer.name}` : '',
      costOf(timing, 'cpuSeconds') > MOST_COST ? (entry.reason ?? '') : '',
    ];
  });
  return markdownTable(['entry', 'processor time', 'wall time', 'against a peer', 'why it costs more'], rows);
}

function parseOptions(): Options {
  const command = commonCommand('npm run bench:sweep --', 'Times every option against the plain join.', 1)
    .addOption(
      new Option('--variant <name>', 'the tables, and who joins them').choices(Object.keys(VARIANTS)).default('ascii'),
    )
    .option('--only <pattern>', 'a regular expression for the entries to run', (text) => new RegExp(text))
    .addOption(binOption());
  const options = command.parse().opts<Options>();
  if (options.write && options.only) command.error('error: --write replaces every figure, so it needs every entry');
  return options;
}
