import { strToU8, zipSync } from "fflate";

/** An .xlsx file from rows of text by sheet. */
export function workbook(sheets) {
  const schemas = "http://schemas.openxmlformats.org";
  const each = (write) => Object.keys(sheets).map(write).join("");
  const cell = (row) => (text, column) => `<c r="${"ABCDE"[column]}${row}" t="inlineStr"><is><t>${text}</t></is></c>`;
  const sheet = (rows) =>
    rows.map((cells, index) => `<row r="${index + 1}">${cells.map(cell(index + 1)).join("")}</row>`).join("");
  const link = (name) =>
    `<Relationship Id="${name}" Type="${schemas}/officeDocument/2006/relationships/worksheet" Target="worksheets/${name}.xml"/>`;
  const parts = [
    [
      "xl/workbook.xml",
      `<workbook xmlns:r="r"><sheets>${each((name) => `<sheet name="${name}" r:id="${name}"/>`)}</sheets></workbook>`,
    ],
    ["xl/_rels/workbook.xml.rels", `<Relationships>${each(link)}</Relationships>`],
    ...Object.entries(sheets).map(([name, rows]) => [
      `xl/worksheets/${name}.xml`,
      `<worksheet><sheetData>${sheet(rows)}</sheetData></worksheet>`,
    ]),
  ];
  return zipSync(Object.fromEntries(parts.map(([name, xml]) => [name, strToU8(xml)])));
}
