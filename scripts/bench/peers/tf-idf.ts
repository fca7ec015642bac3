// TF-IDF of trigrams, searched with sparse_dot_topn, which is how string_grouper matches names.
import { THREADS } from '../workloads/join-job';
import type { Command, Peer } from '../workloads/workload';
import { timedPython } from './python';

/** The Python that has scikit-learn, pandas and sparse_dot_topn. `install-peers` makes it. */
export const TF_IDF_PYTHON = 'mrjoin-peers-tf-idf';

export const TF_IDF: Peer = {
  id: 'tf-idf',
  name: 'sparse_dot_topn',
  programs: [TF_IDF_PYTHON],
  versionArguments: ['-c', 'import sparse_dot_topn; print(sparse_dot_topn.__version__)'],
};

type Texts = [file: string, column: string];

/** Leaves the tables in `left` and `right`, and each left row's best right row and its score in `partners` and `scores`. */
export function bestByTfIdf(left: Texts, right: Texts, minScore: number, finish: string[]): Command {
  const setUp = [
    'import numpy as np',
    'import pandas as pd',
    'from sklearn.feature_extraction.text import TfidfVectorizer',
    'from sparse_dot_topn import sp_matmul_topn',
  ];
  const work = [
    `left, right = [pd.read_csv(file, dtype=str, keep_default_na=False) for file in ('${left[0]}', '${right[0]}')]`,
    "trigrams = TfidfVectorizer(analyzer='char_wb', ngram_range=(3, 3), strip_accents='unicode', dtype=np.float32)",
    `known = trigrams.fit_transform(right['${right[1]}']).T.tocsr()`,
    `asked = trigrams.transform(left['${left[1]}'])`,
    `best = sp_matmul_topn(asked, known, top_n=1, threshold=${minScore}, n_threads=${THREADS}).tocoo()`,
    'partners, scores = [pd.Series(values, best.row) for values in (best.col, best.data)]',
    ...finish,
  ];
  const { argv, ...command } = timedPython(setUp, work);
  return { ...command, argv: [TF_IDF_PYTHON, ...argv.slice(1)] };
}
