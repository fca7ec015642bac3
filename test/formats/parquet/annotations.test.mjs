// What Arrow, pandas and GeoParquet say about a column stays with it through a join, for as long as it is true.
import * as arrow from '@uwdata/flechette';
import { expect, test } from 'vitest';
import { filesAt, join } from '../../support/library.mjs';
import { footerOf, written } from './support.mjs';

const KEYS = { 'keys.csv': 'key\n1\n9\n' };
const ID = { data: [1n, 2n], type: 'INT64' };

const noted = (columns, notes, options) =>
  written(columns, { kvMetadata: Object.entries(notes).map(([key, value]) => ({ key, value })), ...options });

const arrowSchema = (fields) =>
  Buffer.from(arrow.tableToIPC(new arrow.Table({ fields }, []), { format: 'stream' })).toString('base64');

function notesOf(path) {
  const notes = Object.fromEntries((footerOf(path).key_value_metadata ?? []).map(({ key, value }) => [key, value]));
  const schema = notes['ARROW:schema'] && arrow.tableFromIPC(Buffer.from(notes['ARROW:schema'], 'base64')).schema;
  return {
    fields: schema && Object.fromEntries(schema.fields.map((field) => [field.name, field])),
    inArrow: schema?.metadata,
    pandas: notes.pandas && JSON.parse(notes.pandas),
    geo: notes.geo && JSON.parse(notes.geo),
  };
}

async function notesAfter(files, inputs, options) {
  const at = filesAt(files);
  await join(inputs.map(at), { output: at('out.parquet'), ...options }).run();
  return notesOf(at('out.parquet'));
}

const UNIT = new Map([['unit', 'kg']]);
const NULLABLE = { pandas_type: 'int64', numpy_type: 'Int64', metadata: null };
const FRAME = noted(
  {
    id: ID,
    size: ['small', 'large'],
    seen: { data: [new Date(0), null], type: 'TIMESTAMP' },
    span: ID,
  },
  {
    'ARROW:schema': arrowSchema([
      arrow.field('id', arrow.int64(), false, UNIT),
      arrow.field('size', arrow.dictionary(arrow.utf8(), arrow.int8(), true, 0)),
      arrow.field('seen', arrow.timestamp(arrow.TimeUnit.MILLISECOND, 'Asia/Tokyo')),
      arrow.field('span', arrow.int64(), true, new Map([['ARROW:extension:name', 'pandas.interval']])),
    ]),
    pandas: JSON.stringify({ index_columns: ['id'], columns: [{ name: 'id', field_name: 'id', ...NULLABLE }] }),
  },
);

test('categories, zones, dtypes and metadata follow a renamed column, but not a computed one', async () => {
  const select = "id as number, size, seen, key, coalesce(size, 'none') as other";
  const files = { ...KEYS, 't.parquet': FRAME };
  const { fields, pandas, inArrow } = await notesAfter(files, ['t.parquet', 'keys.csv'], { on: 'id=key', select });
  expect(fields).toMatchObject({
    number: { nullable: true, metadata: UNIT },
    size: { type: { dictionary: arrow.utf8(), indices: arrow.int32(), ordered: false } },
    seen: { type: { timezone: 'Asia/Tokyo' } },
    key: { type: arrow.utf8() },
    other: { type: arrow.utf8() },
  });
  const columns = [{ name: 'number', field_name: 'number', ...NULLABLE }];
  expect(pandas).toEqual({ index_columns: [], column_indexes: [], columns });
  expect(JSON.parse(inArrow.get('pandas'))).toEqual(pandas);
});

test('a type that has no nulls is kept in the unmatched rows, and dropped where the join adds nulls', async () => {
  const at = filesAt({ ...KEYS, 't.parquet': FRAME });
  const outputs = { output: at('out.parquet'), unmatchedLeft: at('left.parquet') };
  await join([at('t.parquet'), at('keys.csv')], { on: 'id=key', type: 'right', ...outputs }).run();
  const extensionIn = (file) => notesOf(at(file)).fields.span.metadata?.get('ARROW:extension:name');
  expect([extensionIn('left.parquet'), extensionIn('out.parquet')]).toEqual(['pandas.interval', undefined]);
});

const COVERING = { bbox: { xmin: ['bbox', 'xmin'] } };
const crs = (code) => ({ id: { authority: 'EPSG', code } });

function places(description) {
  const shape = { encoding: 'WKB', crs: crs(3857), geometry_types: ['Point'], bbox: [0, 0, 9, 9], ...description };
  const geo = { version: '1.1.0', primary_column: 'shape', columns: { shape: { ...shape, covering: COVERING } } };
  const schema = [
    { name: 'root', num_children: 3 },
    { name: 'id', type: 'INT64', repetition_type: 'REQUIRED' },
    { name: 'shape', type: 'BYTE_ARRAY', repetition_type: 'OPTIONAL' },
    { name: 'bbox', num_children: 1, repetition_type: 'OPTIONAL' },
    { name: 'xmin', type: 'DOUBLE', repetition_type: 'OPTIONAL' },
  ];
  const columns = { id: ID.data, shape: [Uint8Array.of(1), null], bbox: [{ xmin: 1 }, null] };
  return noted(columns, { geo: JSON.stringify(geo) }, { schema });
}

test("geometries keep their description without the file's bounding box, and only their own rows' boxes", async () => {
  const after = (select) => notesAfter({ 'p.parquet': places() }, ['p.parquet', 'p.parquet'], { on: 'id', select });
  const kept = { encoding: 'WKB', crs: crs(3857), geometry_types: ['Point'] };
  expect((await after('left.shape as a, right.shape as b, right.bbox as box')).geo).toEqual({
    version: '1.1.0',
    primary_column: 'a',
    columns: { a: kept, b: { ...kept, covering: { bbox: { xmin: ['box', 'xmin'] } } } },
  });
  expect((await after('left.id, left.bbox')).geo).toBeUndefined();
});

test('the parts of a folder keep only what they agree on', async () => {
  const after = async (description) => {
    const files = { ...KEYS, 'p/0.parquet': places(), 'p/1.parquet': places(description) };
    return (await notesAfter(files, ['p', 'keys.csv'], { on: 'id=key' })).geo?.columns.shape;
  };
  const others = { geometry_types: ['Polygon'], bbox: [1, 1, 2, 2] };
  expect(await after(others)).toEqual({ encoding: 'WKB', crs: crs(3857), geometry_types: [], covering: COVERING });
  expect(await after({ crs: crs(4326) })).toBeUndefined();
});

test('notes that make no sense are ignored', async () => {
  const file = noted({ id: ID }, { geo: '{"columns": 7', pandas: '{"columns": [null]}', 'ARROW:schema': 'AAAA' });
  const notes = await notesAfter({ ...KEYS, 't.parquet': file }, ['t.parquet', 'keys.csv'], { on: 'id=key' });
  expect(notes).toEqual({});
});
