import { expect, test } from 'vitest';
import { tuningFrom } from '../../src/base/tuning';
import { formatOf } from '../../src/formats/formats';
import { Kernel } from '../../src/kernel/kernel';
import { noFindings } from '../../src/rules/counts';

test.each([0, 1])('a delimited scanner with %i kernels knows the line of each row, and counts nothing', (kernels) => {
  const dialect = { delimiter: ',', skip: 0, comment: '#', header: { key: [0], names: ['id', 'v'] } };
  const format = { name: 'delimited', dialect };
  const findings = noFindings();
  const scanner = formatOf(format).scanner(
    { format, key: [0], nullMarker: '', fields: [] },
    { rules: {}, maxRowBytes: 100, tuning: tuningFrom() },
    findings,
    kernels > 0 ? Kernel.withOwnHeap() : undefined,
  );
  const bytes = Buffer.from('1,é\n\n# note\n2,"a\nb"\nid,v\n,null key\n3,"never closed\n');
  expect(scanner.linesOfRows({ bytes })).toEqual([1, 4, 7]);
  expect(findings).toEqual(noFindings());
});
