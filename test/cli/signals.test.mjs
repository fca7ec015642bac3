import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { abortOnSignal } from '../../src/cli/signals.ts';
import { filesAt } from '../support/library.mjs';
import { start } from '../support/shell.mjs';

const PATIENTLY = { timeout: 30_000 };

/** A job that has temporary files, and waits for more input. */
async function stalledJob() {
  const at = filesAt({ 'tmp/.keep': '' });
  const job = start('mrjoin', ['join', '-', '-', '--on', '1', '--temp-dir', 'tmp', '-o', 'out'], {
    cwd: at(),
    input: null,
  });
  job.child.stdin.write('1\ta\n'.repeat(1000));
  await vi.waitUntil(() => readdirSync(at('tmp')).length > 1, PATIENTLY);
  return { ...job, at };
}

test.each([
  ['SIGTERM', 'SIGTERM'],
  ['SIGINT', 'SIGTERM'],
  ['SIGHUP', 'SIGHUP'],
])('%s and then %s, again and again, leave nothing', async (first, next) => {
  const { child, done, at } = await stalledJob();
  child.kill(first);
  const again = setInterval(() => child.kill(next), 1);
  const { signal } = await done.finally(() => clearInterval(again));
  expect([first, next]).toContain(signal);
  expect(readdirSync(at(), { recursive: true }).sort()).toEqual(['tmp', 'tmp/.keep']);
});

test('a signal that comes much later ends the process at once', () => {
  const kill = vi.spyOn(process, 'kill').mockReturnValue(true);
  const now = vi.spyOn(Date, 'now');
  const { signal, release } = abortOnSignal();
  onTestFinished(() => [release(), vi.restoreAllMocks()]);
  const signalAt = (ms) => [now.mockReturnValue(ms), process.listeners('SIGHUP').at(-1)('SIGHUP')];
  signalAt(0);
  signalAt(500);
  expect([signal.reason, kill.mock.calls]).toEqual(['SIGHUP', []]);
  signalAt(5000);
  expect(kill.mock.calls).toEqual([[process.pid, 'SIGHUP']]);
});

test('SIGHUP says how to outlive the terminal', async () => {
  const { child, done } = await stalledJob();
  child.kill('SIGHUP');
  expect((await done).stderr).toContain('setsid mrjoin');
});

describe.runIf(process.platform === 'linux')('when its terminal closes', () => {
  test.each(['setsid JOB &', 'JOB & disown;'])('%s goes on', async (way) => {
    const at = filesAt({ r: '1\tx\n' });
    const job = way.replace('JOB', 'mrjoin join feed r --on 1 --sorted -o out < /dev/null > log 2>&1');
    // Opening the pipe waits for the job. The shell then hangs up on its jobs, and the row comes once it has gone.
    const session = `mkfifo feed; ${job} exec 3> feed; setsid sh -c 'while kill -0 '$$'; do sleep 0.1; done; echo "1\ta" >&3' > /dev/null 2>&1 & disown; sleep 0.2; kill -HUP $$`;
    const env = { SHELL: '/bin/sh', SESSION: session, HISTFILE: '/dev/null' };
    await start('script', ['-qec', 'exec bash --norc -ic "$SESSION"', '/dev/null'], { cwd: at(), env, input: null })
      .done;
    await vi.waitUntil(() => readdirSync(at()).includes('out'), PATIENTLY);
    expect(readFileSync(at('out'), 'utf8')).toBe('1\ta\t1\tx\n');
  });
});
