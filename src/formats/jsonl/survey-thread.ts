// A thread that collects the keys and types of some pieces of a JSON table, and posts what it has found. If it fails,
// the driver reads them itself.
import { parentPort, workerData } from 'node:worker_threads';
import { openFile, openStored } from '../../storage/local/read.js';
import { type Share, type ShareResult, surveyReader } from './sniff.js';
import { Survey } from './survey.js';

async function surveyShare({ pieces, sizes }: Share): Promise<ShareResult> {
  const survey = new Survey(sizes);
  let lines = 0;
  for (const { file, range } of pieces) {
    lines = await surveyReader(survey, await (range ? openStored(file, range) : openFile(file)), sizes, 0);
  }
  return { found: survey.found(), lines };
}

surveyShare(workerData as Share).then(
  (result) => parentPort?.postMessage(result),
  () => parentPort?.postMessage(undefined),
);
