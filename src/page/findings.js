// One card for each finding.

import { aside, badge, html, pagedList } from "./elements.js";
import { placeLink, regionLink, stepLink } from "./links.js";

function termsOf(pairs) {
  const given = pairs.filter(([, value]) => value);
  return html(
    "dl",
    {},
    given.map(([term, value]) => [html("dt", {}, term), html("dd", {}, value)]),
  );
}

function adviceOf(problem, cost) {
  return [
    html("p", {}, problem.what),
    termsOf([
      ["Cost", cost],
      ["Fix", problem.fix],
      ["Rule", problem.rule && html("code", { class: "rule" }, problem.rule)],
    ]),
  ];
}

function findingCard(view, finding, number) {
  const [first, ...others] = finding.problems;
  const { lines } = view.run;
  const regions = new Set((view.rowsOfLine.get(finding.line) ?? []).map((row) => row.region));
  const otherLines = new Set(finding.problems.map((problem) => problem.other).filter((line) => line !== undefined));
  const code = view.files[lines[finding.line].file]?.text[lines[finding.line].line];
  return html(
    "article",
    { class: `card finding ${first.severity}` },
    html(
      "h3",
      {},
      html("span", { class: "muted" }, `${number + 1}.`),
      placeLink(view, lines[finding.line]),
      badge(first.severity, first.title),
      html("span", { class: "muted" }, first.frequency),
    ),
    code && html("pre", { class: "excerpt" }, code.trim()),
    adviceOf(first, finding.cost),
    others.map((it) => html("details", {}, html("summary", {}, `Also: ${it.title}, ${it.frequency}`), adviceOf(it))),
    html(
      "p",
      { class: "links" },
      stepLink(view, finding.line),
      [...otherLines].map((line) => html("span", {}, "Other line: ", placeLink(view, lines[line]))),
      [...regions].slice(0, 3).map((region) => html("span", {}, "Region: ", regionLink(view, region))),
    ),
  );
}

export function findingsPart(view) {
  const { findings } = view.run;
  if (findings.length === 0) return { node: aside("Nothing was found to fix.") };
  const list = pagedList(
    findings,
    4,
    (it, number) => findingCard(view, it, number),
    html("div", { class: "findings" }),
  );
  return { node: list.node, find: list.nodeAt };
}
