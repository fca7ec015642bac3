import { expect, test } from 'vitest';
import { causeInLog, countersIn, lastingCause } from '../../../src/runners/hadoop/job-log.ts';

const SUMMARY = ['2026-01-02 INFO mapreduce.Job: Counters: 4', '\tJob Counters ', '\t\tLaunched map tasks=2'];

test('only our own group of counters is read', () => {
  const log = [...SUMMARY, '\tmrjoin', '\t\tleft rows=30000000000', '\tShuffle Errors', '\t\tBAD_ID=0'];
  expect([...countersIn(log)]).toEqual([['left rows', 30_000_000_000]]);
});

test('a job that counted nothing differs from a log with no counters', () => {
  expect(countersIn(SUMMARY).size).toBe(0);
  expect(countersIn(['Job job_1_0001 completed successfully'])).toBeUndefined();
});

test('exit status 127 means that node is missing, and 1 does not', () => {
  const failed = (code) => [`Error: java.lang.RuntimeException: subprocess failed with code ${code}`];
  expect(lastingCause(failed(127)).remedy).toContain('--node');
  expect(lastingCause(failed(1))).toBeUndefined();
});

test('an unexplained failure points to the logs', () => {
  const error = causeInLog(['Job job_17_0003 failed with state KILLED due to: by admin'], '', 'job_17_0003');
  expect(error.reason).toContain('KILLED due to: by admin');
  expect(error.remedy).toContain('yarn logs -applicationId application_17_0003');
});
