// A fuzzy join: 50,000 misspelled payees are looked up among 200,000 firms.
import { firms, payees } from '../data/names';
import { bestByTfIdf, TF_IDF } from '../peers/tf-idf';
import { fasterThanEveryPeer } from '../targets';
import { scanOf } from './join-job';
import { MRJOIN, mrjoin } from './mrjoin';
import type { ExpectedRows, Workload } from './workload';

const MIN_SCORE = 0.75;

export function fuzzyWorkload(): Workload {
  const inputs = [payees, firms];
  // The two measures differ, so only the left rows are checked here. `fuzzy-accuracy.ts` compares the matches.
  const rows: ExpectedRows = { query: `SELECT payment, payee FROM ${scanOf(payees)}`, format: 'tsv', hasHeader: true };
  const output = { file: 'out.tsv', rows, ignoredLeadingCells: 2 };
  const options = ['--fuzzy', 'payee=name', '--min-score', `${MIN_SCORE}`, '--type', 'left'];
  const peer = bestByTfIdf([payees.file, 'payee'], [firms.file, 'name'], MIN_SCORE, [
    "left = left.assign(firm=partners.map(right['firm']), score=scores)",
    "left[['firm', 'score', 'payment', 'payee']].to_csv('out.tsv', sep='\\t', index=False)",
  ]);
  return {
    id: 'fuzzy',
    title: 'Fuzzy join of names',
    contenders: [
      { ...mrjoin('join', inputs, [...options, '--select', 'firm,score,payment,payee'], rows), output },
      { name: TF_IDF.name, peer: TF_IDF, inputs, ...peer, output },
    ],
    targets: [fasterThanEveryPeer(MRJOIN, { must: 3, aim: 10 })],
  };
}
