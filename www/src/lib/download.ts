import { csvFormat } from "d3-dsv";

type Row = Record<string, string | number | boolean | undefined>;

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
const inert = (cell: Row[string]) =>
  typeof cell === "string" && /^\s*[=+\-@]/.test(cell) ? `'${cell}` : cell;

export function downloadCsv(name: string, rows: Row[]) {
  const safe = rows.map((row) =>
    Object.fromEntries(Object.entries(row).map(([column, cell]) => [column, inert(cell)])),
  );
  download(name, `${csvFormat(safe)}\n`, "text/csv");
}

export function download(name: string, contents: BlobPart, type: string) {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
