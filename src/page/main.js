// Puts the parts together, and follows the address.

import { aside, goTo, html } from "./elements.js";
import { findingsPart } from "./findings.js";
import { linkTo, makeView } from "./links.js";
import { regionsPart } from "./regions.js";
import { sourcePart } from "./source.js";
import { stepPart } from "./step.js";
import { entriesPart, headOf, testsPart } from "./verdict.js";

const page = JSON.parse(document.getElementById("data").textContent);
let shown = null;

/** A part has a `node`, and may have a `hint` and a `find` for the numbers in an address. */
function partsOf(view) {
  const hasPlaces = [...view.changes, ...view.rules].some((entry) => entry.places.length > 0);
  const parts = [
    page.tests.some((test) => test.name) && { name: "tests", title: "Tests", ...testsPart(view, page.tests) },
    view.changes.length > 0 && { name: "changes", title: "What changed", ...entriesPart(view, view.changes) },
    view.rules.length > 0 && { name: "rules", title: "Rules", ...entriesPart(view, view.rules) },
    view.run && { name: "findings", title: "Findings", ...findingsPart(view) },
    view.run && { name: "step", title: "One step", ...stepPart(view) },
    (view.run || hasPlaces) && { name: "source", title: "Source", ...sourcePart(view) },
    view.run && { name: "regions", title: "Regions", ...regionsPart(view) },
  ];
  return parts.filter(Boolean);
}

function showTest(number) {
  const view = makeView(page, number);
  const parts = partsOf(view);
  for (const part of parts) {
    const head = html("div", { class: "part-head" }, html("h2", {}, part.title), aside(part.hint));
    part.section = html("section", { id: part.name, "aria-label": part.title }, head, part.node);
  }
  const links = parts.map((part) => linkTo(view, part.name, [], part.title));
  document.getElementById("menu").replaceChildren(html("strong", {}, "kbudget"), ...links);
  document.getElementById("main").replaceChildren(headOf(page, view), ...parts.map((part) => part.section));
  shown = { number, parts };
}

function followAddress() {
  const [test, name, ...numbers] = location.hash.slice(1).split("/");
  const number = page.tests[Number(test)] ? Number(test) : 0;
  if (shown?.number !== number) showTest(number);
  const part = shown.parts.find((it) => it.name === name);
  if (!part) return;
  const target = numbers.length > 0 && part.find?.(...numbers.map(Number));
  goTo(target || part.section, target ? "center" : "start");
}

document.title = `${page.title}: ${page.headline}`;
addEventListener("hashchange", followAddress);
// A link to the address that is shown changes nothing by itself.
addEventListener("click", ({ target }) => {
  if (target.closest("a")?.hash === location.hash) setTimeout(followAddress);
});
followAddress();
