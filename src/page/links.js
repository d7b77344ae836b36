// Links between the parts. An address is "#TEST/PART/NUMBER/...", and each part reveals what its numbers name.

import { html } from "./elements.js";

export function linkTo(view, part, numbers, content, attributes = {}) {
  return html("a", { href: `#${[view.number, part, ...numbers].join("/")}`, ...attributes }, content);
}

/** A place is a link if its file is known, whether or not the page has that file's text. */
export function placeLink(view, { place, file, line }) {
  if (file === undefined) return html("span", { class: "place" }, place);
  return linkTo(view, "source", [file, line], place, { class: "place" });
}

export function regionLink(view, region) {
  const labels = [];
  for (let it = region; it > 0; it = view.run.regions[it].parent) labels.unshift(view.run.regions[it].label);
  const path = labels.length > 4 ? ["…", ...labels.slice(-3)] : labels;
  return linkTo(view, "regions", [region], path.join(" / ") || "top level");
}

export function findingLink(view, line) {
  const number = view.findingOfLine.get(line);
  if (number === undefined) return null;
  const { title, severity } = view.run.findings[number].problems[0];
  return linkTo(view, "findings", [number], `Finding ${number + 1}: ${title}`, { class: `badge ${severity}` });
}

export function stepLink(view, line) {
  const place = view.run.step.events.findIndex((event) => event.line === line);
  return place >= 0 && linkTo(view, "step", [place], "In the step");
}

/** What links need to know of one test, or of the only run. */
export function makeView(page, number) {
  const test = page.tests[number];
  const view = { ...test, number, files: page.files, findingOfLine: new Map(), rowsOfLine: new Map() };
  for (const [place, finding] of view.run?.findings.entries() ?? []) view.findingOfLine.set(finding.line, place);
  for (const row of view.run?.rows ?? []) {
    if (!view.rowsOfLine.has(row.line)) view.rowsOfLine.set(row.line, []);
    view.rowsOfLine.get(row.line).push(row);
  }
  return view;
}
