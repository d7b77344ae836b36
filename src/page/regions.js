// The region tree as a sortable table. Only what is unfolded has elements.

import { button, goTo, html } from "./elements.js";
import { eventList } from "./events.js";
import { formatOfUnit } from "./formats.js";
import { findingLink, placeLink } from "./links.js";

const regionsAtOnce = 50;

/** A figure is one number if all ranks agree, and otherwise [least, most, total, the first rank with the most]. */
function mostOf(stats) {
  return Array.isArray(stats) ? stats[1] : stats;
}

function figureCell(stats, column, ranks) {
  const format = formatOfUnit[column.unit];
  if (!Array.isArray(stats)) return html("td", {}, stats === 0 ? "" : format(stats));
  const [least, most, total, worst] = stats;
  return html(
    "td",
    { title: `mean ${format(Math.round(total / ranks))}` },
    `${format(least)}–${format(most)}`,
    html("span", { class: "spread", style: `--least: ${least / most}` }),
    html("span", { class: "worst" }, `most on rank ${worst}`),
  );
}

class RegionTree {
  constructor(view) {
    const { regions, rows, columns } = view.run;
    this.view = view;
    this.regions = regions.map((region, number) => ({ ...region, number, children: [], rows: [], shown: 0 }));
    for (const region of this.regions.slice(1)) this.regions[region.parent].children.push(region);
    for (const row of rows) this.regions[row.region].rows.push(row);
    this.columns = columns
      .map((column, place) => ({ ...column, place }))
      .filter(({ place }) => regions.some((region) => mostOf(region.figures[place]) !== 0));
    this.regions[0].shown = regionsAtOnce;
    this.body = html("tbody");
    this.heads = [{ name: "region" }, ...this.columns].map((column) => this.headOf(column));
    this.table = html("table", { class: "regions" }, html("thead", {}, html("tr", {}, this.heads)), this.body);
    this.draw();
  }

  headOf(column) {
    const head = html("th", { scope: "col" });
    head.append(button(column.name, () => this.sortBy(column, head)));
    return head;
  }

  sortBy({ place }, head) {
    const [first, second] = place === undefined ? ["ascending", "descending"] : ["descending", "ascending"];
    const order = head.getAttribute("aria-sort") === first ? second : first;
    for (const it of this.heads) it.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", order);
    const rising = (a, b) =>
      place === undefined ? a.label.localeCompare(b.label) : mostOf(a.figures[place]) - mostOf(b.figures[place]);
    for (const { children } of this.regions) children.sort(order === "ascending" ? rising : (a, b) => rising(b, a));
    this.draw();
  }

  draw() {
    this.body.replaceChildren();
    const pending = [[this.regions[0], 0]];
    while (pending.length > 0) {
      const [next, depth] = pending.pop();
      if (next instanceof Node) {
        this.body.append(next);
        continue;
      }
      this.body.append(this.rowOf(next, depth));
      if (next.showsEvents) this.body.append(this.wideRow(depth, this.eventsOf(next)));
      if (next.shown > 0 && next.shown < next.children.length) pending.push([this.moreRow(next, depth), depth]);
      for (const child of next.children.slice(0, next.shown).reverse()) pending.push([child, depth + 1]);
    }
  }

  /** Draws again, and keeps the focus on the same button. */
  change(region, changes, selector) {
    Object.assign(region, changes);
    this.draw();
    goTo(this.rowAt(region.number).querySelector(selector), "nearest");
  }

  rowOf(region, depth) {
    const { shown, showsEvents, children, rows, label } = region;
    const fold = () => this.change(region, { shown: shown > 0 ? 0 : regionsAtOnce }, ".fold");
    const toggle = () => this.change(region, { showsEvents: !showsEvents }, ".toggle");
    const line = this.view.run.lines[region.line];
    return html(
      "tr",
      { "data-region": region.number },
      html(
        "th",
        { scope: "row", style: `--depth: ${Math.min(depth, 16)}` },
        children.length > 0
          ? button(label, fold, { class: "fold", "aria-expanded": shown > 0 })
          : html("span", { class: "leaf" }, label),
        line?.file !== undefined && placeLink(this.view, line),
        rows.length > 0 && button("events", toggle, { class: "toggle", "aria-expanded": Boolean(showsEvents) }),
      ),
      this.columns.map((column) => figureCell(region.figures[column.place], column, this.view.run.ranks)),
    );
  }

  wideRow(depth, content) {
    const cell = { colspan: this.heads.length, style: `--depth: ${Math.min(depth + 1, 16)}` };
    return html("tr", { class: "opened" }, html("td", cell, content));
  }

  moreRow(region, depth) {
    const showMore = () => {
      const next = region.children[region.shown];
      region.shown += regionsAtOnce;
      this.draw();
      goTo(this.rowAt(next.number), "nearest");
    };
    return this.wideRow(depth, button(`Show more (${region.children.length - region.shown} left)`, showMore));
  }

  eventsOf(region) {
    const { view } = this;
    return eventList(region.rows, (row) => [placeLink(view, view.run.lines[row.line]), findingLink(view, row.line)]);
  }

  rowAt(number) {
    return this.body.querySelector(`tr[data-region="${number}"]`);
  }

  find(number) {
    if (!this.regions[number]) return null;
    this.regions[number].showsEvents = this.regions[number].rows.length > 0;
    for (let region = this.regions[number]; region.number > 0; region = this.regions[region.parent]) {
      const parent = this.regions[region.parent];
      parent.shown = Math.max(parent.shown, regionsAtOnce, parent.children.indexOf(region) + 1);
    }
    this.draw();
    return this.rowAt(number);
  }
}

export function regionsPart(view) {
  const tree = new RegionTree(view);
  return {
    node: html("div", { class: "card scrolls" }, tree.table),
    find: (number) => tree.find(number),
    hint: `${view.run.ranks > 1 ? "For each rank. " : ""}A region's figures include the regions inside it.`,
  };
}
