// The XML of a workbook that mrjoin writes, except for the rows of its sheets.
import { lettersOf } from './limits.js';
import { EXACT_CODE } from './number-formats.js';

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const SPREADSHEET = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

/**
 * The number formats of the styles from DATE_STYLE to EXACT_STYLE in layout.ts. A workbook has no time zones, so a
 * timestamp in UTC is marked by a letter in its format.
 */
const CODES = ['yyyy\\-mm\\-dd', 'hh:mm:ss', 'yyyy\\-mm\\-dd\\ hh:mm:ss', 'yyyy\\-mm\\-dd\\ hh:mm:ss\\Z', EXACT_CODE];
const FIRST_CUSTOM_FORMAT = 164;

const style = (format: number, more = ''): string =>
  `<xf numFmtId="${format}" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"${more}/>`;

const HEADER_XML =
  '<xf numFmtId="0" fontId="1" fillId="2" borderId="0" xfId="0" quotePrefix="1" applyFont="1" applyFill="1"/>';

const list = (name: string, items: string[]): string => `<${name} count="${items.length}">${items.join('')}</${name}>`;

const relations = (targets: [type: string, target: string][]): string =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets
    .map(([type, target], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`)
    .join('')}</Relationships>`;

/** Returns the name of a sheet's part. Sheets count from 0. */
export const sheetPart = (sheet: number): string => `xl/worksheets/sheet${sheet + 1}.xml`;

type Parts = [name: string, xml: string][];

const partsOf = (pieces: Record<string, string[]>): Parts =>
  Object.entries(pieces).map(([name, own]) => [name, DECLARATION + own.join('')]);

/** Returns the parts that can be written before any sheet is. `sheets` are the sheets' parts. */
export const leadingParts = (sheets: string[]): Parts =>
  partsOf({
    '[Content_Types].xml': [
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
      '<Default Extension="xml" ContentType="application/xml"/>',
      `<Override PartName="/xl/workbook.xml" ContentType="${SPREADSHEET}.sheet.main+xml"/>`,
      `<Override PartName="/xl/styles.xml" ContentType="${SPREADSHEET}.styles+xml"/>`,
      ...sheets.map((part) => `<Override PartName="/${part}" ContentType="${SPREADSHEET}.worksheet+xml"/>`),
      '</Types>',
    ],
    '_rels/.rels': [relations([['officeDocument', 'xl/workbook.xml']])],
    'xl/_rels/workbook.xml.rels': [
      relations([
        ...sheets.map((part): [string, string] => ['worksheet', part.replace('xl/', '')]),
        ['styles', 'styles.xml'],
      ]),
    ],
    'xl/styles.xml': [
      `<styleSheet xmlns="${MAIN}">`,
      list(
        'numFmts',
        CODES.map((code, at) => `<numFmt numFmtId="${FIRST_CUSTOM_FORMAT + at}" formatCode="${code}"/>`),
      ),
      list(
        'fonts',
        ['', '<b/>'].map((weight) => `<font>${weight}<sz val="11"/><name val="Calibri"/></font>`),
      ),
      list('fills', [
        ...['none', 'gray125'].map((type) => `<fill><patternFill patternType="${type}"/></fill>`),
        '<fill><patternFill patternType="solid"><fgColor rgb="FFE8EDF2"/></patternFill></fill>',
      ]),
      list('borders', ['<border><left/><right/><top/><bottom/><diagonal/></border>']),
      list('cellStyleXfs', ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>']),
      // The `_STYLE` constants in layout.ts are indexes into this list of cell styles.
      list('cellXfs', [
        style(0),
        style(0, ' quotePrefix="1"'),
        style(1),
        ...CODES.map((_, at) => style(FIRST_CUSTOM_FORMAT + at)),
        HEADER_XML,
      ]),
      list('cellStyles', ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
      '</styleSheet>',
    ],
  });

/** The size of a sheet. The header counts as a row. */
export interface Extent {
  columns: number;
  rows: number;
}

/**
 * Returns the range of a sheet's filter, such as `A1:C9`. With `$` as the sign it gives `$A$1:$C$9`, as a defined name
 * needs.
 */
const rangeOf = ({ columns, rows }: Extent, sign = ''): string =>
  `${sign}A${sign}1:${sign}${lettersOf(Math.max(columns, 1) - 1)}${sign}${rows}`;

/**
 * Returns the part that lists the sheets. It comes last, as it has to repeat the range of each sheet's filter, without
 * which LibreOffice shows no filter. The sheets' names are mrjoin's own, and need no escapes.
 */
export const trailingParts = (sheets: (Extent & { name: string })[]): Parts =>
  partsOf({
    'xl/workbook.xml': [
      `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets>`,
      ...sheets.map(({ name }, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`),
      '</sheets><definedNames>',
      ...sheets.map(
        (sheet, at) =>
          `<definedName name="_xlnm._FilterDatabase" localSheetId="${at}" hidden="1">'${sheet.name}'!${rangeOf(sheet, '$')}</definedName>`,
      ),
      '</definedNames></workbook>',
    ],
  });

const FROZEN_HEADER =
  '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>';

export function sheetStart(widths: number[]): string {
  const columns = widths.map((width, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`);
  return `${DECLARATION}<worksheet xmlns="${MAIN}">${FROZEN_HEADER}${columns.length > 0 ? `<cols>${columns.join('')}</cols>` : ''}<sheetData>`;
}

export const sheetEnd = (extent: Extent): string => `</sheetData><autoFilter ref="${rangeOf(extent)}"/></worksheet>`;
