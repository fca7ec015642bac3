// Workbooks as tests write and read them, with none of the product's code.
import { XMLParser } from 'fast-xml-parser';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

const escaped = (text) => text.replace(/[&<>"\r]/g, (sign) => `&#${sign.charCodeAt(0)};`);

export const relations = (targets) =>
  `<Relationships>${targets.map(([type, target], at) => `<Relationship Id="r${at}" Type="${RELATIONS}/${type}" Target="${target}"/>`).join('')}</Relationships>`;

/** A number in a format, given by its code or its built-in number. */
export const formatted = (value, format) => ({ value, format });

/** A date, a time or a duration as a Strict workbook holds it. */
export const strict = (iso, format) => ({ iso, format });

/** A cell as it stands in the sheet. */
export const raw = (xml) => ({ xml });

/** `sheets` has rows of values by name. Strings are shared, and no row or cell has a reference. */
export function workbook(sheets, { properties = '', hidden = [], parts = {}, merges = [] } = {}) {
  const [strings, formats] = [[], [0]];
  const cell = (own) => {
    if (own === null) return '<c/>';
    if (own.xml) return own.xml;
    if (own.iso) return `<c t="d" s="${formats.push(own.format) - 1}"><v>${own.iso}</v></c>`;
    if (typeof own === 'string') return `<c t="s"><v>${strings.push(own) - 1}</v></c>`;
    if (typeof own === 'boolean') return `<c t="b"><v>${Number(own)}</v></c>`;
    return `<c s="${own.format ? formats.push(own.format) - 1 : 0}"><v>${own.value ?? own}</v></c>`;
  };
  const names = Object.keys(sheets);
  const bodies = names.map((name) => sheets[name].map((row) => `<row>${row.map(cell).join('')}</row>`).join(''));
  const codes = formats.map((code, at) =>
    code.length ? `<numFmt numFmtId="${200 + at}" formatCode="${escaped(code)}"/>` : '',
  );
  const styles = formats.map((code, at) => `<xf numFmtId="${code.length ? 200 + at : code}"/>`);
  const list = names.map(
    (name, at) => `<sheet name="${name}" r:id="r${at}"${hidden.includes(name) ? ' state="hidden"' : ''}/>`,
  );
  const merged = `<mergeCells>${merges.map((range) => `<mergeCell ref="${range}"/>`).join('')}</mergeCells>`;
  const files = {
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook>${properties}<sheets>${list.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations([
      ...names.map((_, at) => ['worksheet', `/xl/${at}.xml`]),
      ['styles', 'styles.xml'],
      ['sharedStrings', 'strings.xml'],
    ]),
    'xl/styles.xml': `<styleSheet><numFmts>${codes.join('')}</numFmts><cellXfs>${styles.join('')}</cellXfs></styleSheet>`,
    'xl/strings.xml': `<x:sst>${strings.map((text) => `<x:si><x:t>${escaped(text)}</x:t></x:si>`).join('')}</x:sst>`,
    ...Object.fromEntries(
      bodies.map((body, at) => [`xl/${at}.xml`, `<worksheet><sheetData>${body}</sheetData>${merged}</worksheet>`]),
    ),
    ...parts,
  };
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)]))));
}

export const sheetXml = (bytes, sheet = 1) => strFromU8(unzipSync(bytes)[`xl/worksheets/sheet${sheet}.xml`]);

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '$',
  parseTagValue: false,
  trimValues: false,
  htmlEntities: true,
  alwaysCreateTextNode: true,
  isArray: (name) => name === 'row' || name === 'c',
});

/** The rows of a workbook that mrjoin wrote, of 26 columns at most: strings, numbers, booleans and nulls. */
export function rowsIn(bytes, sheet = 1) {
  const rows = parser.parse(sheetXml(bytes, sheet)).worksheet.sheetData.row;
  return rows.map(({ c = [] }, index) => {
    const values = new Array(rows[0].c.length).fill(null);
    for (const { $r, $t, v, is } of c) {
      if ($r.slice(1) !== String(index + 1)) throw new Error(`${$r} is in row ${index + 1}`);
      values[$r.charCodeAt(0) - 0x41] = is ? is.t['#text'] : $t === 'b' ? v['#text'] === '1' : Number(v['#text']);
    }
    return values;
  });
}
