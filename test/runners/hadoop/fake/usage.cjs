// Preloaded into the driver, to write its own processor time and peak memory, without those of the fake, to $FAKE_HDFS.usage.
delete process.env.NODE_OPTIONS;
process.on('exit', () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const usage = { seconds: (userCPUTime + systemCPUTime) / 1e6, peakBytes: 1024 * maxRSS };
  require('node:fs').writeFileSync(`${process.env.FAKE_HDFS}.usage`, JSON.stringify(usage));
});
