// Numbers as text, in the units that the command prints.

const grouped = new Intl.NumberFormat("en");

function scaled(amount, step, units) {
  let value = amount;
  let unit = 0;
  while (Math.abs(value) >= step && unit + 1 < units.length) {
    value /= step;
    unit += 1;
  }
  return `${Number(value.toFixed(Math.abs(value) < 100 ? 1 : 0))} ${units[unit]}`;
}

export function formatCount(count) {
  return grouped.format(count);
}

export function formatBytes(bytes) {
  return scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"]);
}

export function formatTime(nanoseconds) {
  return scaled(nanoseconds, 1000, ["ns", "µs", "ms", "s"]);
}

export function countOf(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export const formatOfUnit = { count: formatCount, bytes: formatBytes, time: formatTime };
