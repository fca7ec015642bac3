// Arrow, pandas and GeoParquet each describe a file's columns in its footer. This module splits those descriptions up
// by column when a table is read, and puts them together again for the columns that reach a Parquet result unchanged.
// It leaves out whatever a join can make untrue, such as a bounding box or which columns are pandas' index.
import type { KeyValue } from 'hyparquet';
import { type ByteText, fromByteText, toByteText } from '../../base/text.js';
import type { Annotations, Column } from '../typed/types.js';
import { ARROW_SCHEMA, arrowFieldTexts, mayNotBeNull, writeArrowSchema } from './arrow-schema.js';

interface PandasNote {
  columns: { name?: unknown; field_name?: string; pandas_type: string; numpy_type: string }[];
}

interface GeoColumn {
  geometry_types?: string[];
  bbox?: number[];
  /** The paths of the values that bound each row's geometry, such as `xmin: ['bbox', 'xmin']`. */
  covering?: { bbox?: Record<string, string[]> };
}

interface GeoNote {
  version: string;
  primary_column: string;
  columns: Record<string, GeoColumn>;
}

type Found = [column: string, annotations: Annotations];

/**
 * Returns the entries of pandas' note by column. Periods are left out, because they are written as dates or text. So
 * are categories, which Arrow's schema restores, and whose number the note would misstate.
 */
const pandasAnnotations = ({ columns }: PandasNote): Found[] =>
  columns
    .filter(({ pandas_type, numpy_type }) => pandas_type !== 'categorical' && !numpy_type.startsWith('period'))
    .map(({ name, field_name = String(name), ...rest }) => [field_name, { pandas: JSON.stringify(rest) }]);

const geoAnnotations = ({ version, primary_column, columns }: GeoNote): Found[] =>
  Object.entries(columns).flatMap(([name, { geometry_types: types = [], bbox, covering, ...rest }]) => {
    const paths = Object.entries(covering?.bbox ?? {});
    const own: Annotations = {
      geo: JSON.stringify(rest),
      geoVersion: version,
      isPrimaryGeometry: name === primary_column,
      // The geometry type is kept only if there is just one, as a longer list may name a type that the result lacks.
      geometryType: types.length === 1 ? types[0] : undefined,
      geometryName: name,
    };
    const boxFields = JSON.stringify(paths.map(([side, path]) => [side, path.slice(1)]));
    return [[name, own], ...paths.slice(0, 1).map(([, [box]]): Found => [box, { boxOf: name, boxFields }])];
  });

const READERS: Record<string, (text: string) => Found[]> = {
  [ARROW_SCHEMA]: (text) => arrowFieldTexts(text).map(([name, arrow]) => [name, { arrow }]),
  pandas: (text) => pandasAnnotations(JSON.parse(text)),
  geo: (text) => geoAnnotations(JSON.parse(text)),
};

/** A cache of the last file's notes and their annotations, since the files of a table mostly have the same notes. */
let last: { texts: (string | undefined)[]; annotations: Map<ByteText, Annotations> } | undefined;

/** Returns what a footer's properties say about each column, by the column's name. */
export function readAnnotations(properties: Map<string, string>): Map<ByteText, Annotations> {
  const texts = Object.keys(READERS).map((key) => properties.get(key));
  if (last?.texts.every((text, index) => text === texts[index])) return last.annotations;
  const annotations = new Map<ByteText, Annotations>();
  for (const [index, read] of Object.values(READERS).entries()) {
    const text = texts[index];
    try {
      for (const [name, own] of text ? read(text) : []) {
        annotations.set(toByteText(name), { ...annotations.get(toByteText(name)), ...own });
      }
    } catch {
      // A note that is malformed, or has a type that is newer than the library, is ignored. The file can be read
      // without it.
    }
  }
  last = { texts, annotations };
  return annotations;
}

interface Annotated extends Annotations {
  name: string;
}

/** Returns the properties of a result's footer. `hasDurations` asks for Arrow's schema even if no column had one. */
export function writeAnnotations(columns: Column[], hasDurations: boolean): KeyValue[] | undefined {
  const annotated = columns.map(({ name, type }) => ({ name: fromByteText(name), ...stillTrue(type.annotations) }));
  const notes = new Map<string, string>();
  for (const [key, note] of Object.entries({ pandas: pandasNote(annotated), geo: geoNote(annotated) })) {
    if (note) notes.set(key, JSON.stringify(note));
  }
  // Where a file has Arrow's schema, pyarrow looks for the other notes inside it.
  if (hasDurations || annotated.some(({ arrow }) => arrow)) {
    notes.set(ARROW_SCHEMA, writeArrowSchema(columns, annotated, notes));
  }
  return notes.size > 0 ? [...notes].map(([key, value]) => ({ key, value })) : undefined;
}

function stillTrue(annotations: Annotations = {}): Annotations {
  const { passesThrough, isAlwaysMatched, arrow } = annotations;
  if (!passesThrough) return {};
  return arrow && !isAlwaysMatched && mayNotBeNull(arrow)
    ? { ...annotations, arrow: undefined, pandas: undefined }
    : annotations;
}

function pandasNote(annotated: Annotated[]) {
  const columns = annotated.flatMap(({ name, pandas }) =>
    pandas ? { name, field_name: name, ...JSON.parse(pandas) } : [],
  );
  return columns.length > 0 && { index_columns: [], column_indexes: [], columns };
}

function geoNote(annotated: Annotated[]): GeoNote | undefined {
  const geometries = annotated.filter(({ geo }) => geo);
  if (geometries.length === 0) return undefined;
  const describe = ({ geo = '', geometryType, geometryName, table }: Annotated): GeoColumn => {
    // A GeoParquet column of bounding boxes is valid only for a geometry column from the same input table.
    const box = annotated.find((own) => own.boxOf && own.boxOf === geometryName && own.table === table);
    const fields: [string, string[]][] = table !== undefined && box?.boxFields ? JSON.parse(box.boxFields) : [];
    const bbox = Object.fromEntries(fields.map(([side, path]) => [side, [box?.name, ...path]]));
    const types = geometryType ? [geometryType] : [];
    return { ...JSON.parse(geo), geometry_types: types, covering: fields.length > 0 ? { bbox } : undefined };
  };
  const versions = geometries.map(({ geoVersion = '1.1.0' }) => geoVersion).sort();
  return {
    version: versions[versions.length - 1],
    primary_column: (geometries.find(({ isPrimaryGeometry }) => isPrimaryGeometry) ?? geometries[0]).name,
    columns: Object.fromEntries(geometries.map((column) => [column.name, describe(column)])),
  };
}
