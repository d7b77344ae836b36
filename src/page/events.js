// A list of rows, as under a line of source or a region.

import { html, pagedList } from "./elements.js";
import { formatBytes, formatCount } from "./formats.js";

/** `linksOf` gives what follows a row's text. */
export function eventList(rows, linksOf) {
  const entryOf = (row) =>
    html(
      "li",
      {},
      html("span", { class: "number" }, `${formatCount(row.count)} ×`),
      html("span", { class: "label" }, row.text),
      row.bytes > 0 && html("span", { class: "muted" }, formatBytes(row.bytes)),
      linksOf(row),
    );
  const largestFirst = [...rows].sort((a, b) => b.count - a.count);
  return pagedList(largestFirst, 20, entryOf, html("ul", { class: "events" })).node;
}
