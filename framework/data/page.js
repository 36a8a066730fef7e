/* What the pages share. A name from a scene reaches a page only as a text node. */
/* global Chart */
/* exported DATA, colourOf, add, addRow, addSwatch, addWarning, label, quantity, addPlot */
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);

/* Okabe and Ito's colours, which stay apart for most kinds of colour vision. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a5c00", "#444444"];
const colourOf = index => COLOURS[index % COLOURS.length];

function add(parent, tag, text, className) {
  const element =
      (typeof parent === "string" ? document.getElementById(parent) : parent).appendChild(document.createElement(tag));
  if (text !== undefined && text !== null) element.textContent = text;
  if (className) element.className = className;
  return element;
}

function addRow(table, tag, cells, className) {
  const row = add(table, "tr", null, className);
  for (const cell of cells) add(row, tag, cell);
  return row;
}

function addSwatch(element, colour) {
  element.insertBefore(add(element, "span", null, "swatch"), element.firstChild).style.background = colour;
}

function addWarning(source, text) {
  const item = add("warnings", "li");
  add(item, "b", source + ": ");
  add(item, "span", text);
}

const PROPER = {
  ergun: "(Ergun)",
  eisfeld_schnitzlein: "(Eisfeld-Schnitzlein)",
  brinkman: "(Brinkman)",
  benyahia_oneill: "(Benyahia and O'Neill)",
  deg: "(°)"
};

/* A figure's name, as words. */
function label(name) {
  const words = name.replace(new RegExp(`_(${Object.keys(PROPER).join("|")})$`), (all, ending) => " " + PROPER[ending])
                    .replace(/^stages\./, "").replace(/_/g, " ").replace(/\./g, ": ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

const PREFIXES = {
  "-15": "f",
  "-12": "p",
  "-9": "n",
  "-6": "µ",
  "-3": "m",
  0: "",
  3: "k",
  6: "M",
  9: "G"
};
const TAKES_PREFIX = ["m", "s", "m/s", "N", "N m", "J", "Pa", "Pa/m", "rad", "g"];

/* The multiple of a unit in which a number of this size reads best. */
function unitFor(size, unit) {
  if (unit === "kg" && size < 1) {
    const grams = unitFor(1000 * size, "g");
    return {factor: grams.factor / 1000, name: grams.name};
  }
  const highest = unit === "s" || unit === "m" ? 0 : 9;
  const power = TAKES_PREFIX.includes(unit) && size > 0 ?
      Math.min(Math.max(3 * Math.floor(Math.log10(size) / 3), -15), highest) :
      0;
  return {factor: 10 ** power, name: PREFIXES[power] + (unit || "").replace("m3", "m³").replace("m2", "m²")};
}

function digits(value, count) {
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e15) return String(value);
  return size < 1e-3 || size >= 1e7 ? value.toExponential(count - 1) :
      size >= 10 ** count           ? value.toFixed(0) :
                                      value.toPrecision(count);
}

function quantity(value, unit, spread) {
  if (value === null || value === undefined || Number.isNaN(value)) return "–";
  const shown = unitFor(Math.abs(value), unit);
  return `${digits(value / shown.factor, 4)}${spread > 0 ? " ± " + digits(spread / shown.factor, 2) : ""} ${shown.name}`
      .trim();
}

function axisOf(plot, side) {
  const largest =
      plot.curves.reduce((most, curve) => curve[side].reduce((a, b) => Math.max(a, Math.abs(b || 0)), most), 0);
  const unit = unitFor(largest, plot[side + "_unit"]);
  const text = (plot[side + "_name"] || "") + (unit.name ? ` (${unit.name})` : "");
  return {
    value: v => (v === null ? NaN : v / unit.factor),
    scale: {type: "linear", title: {display: true, text}, grid: {color: "#eef1f4"}}
  };
}

/* A plot as findings.json holds it. A curve may also have a `colour` and a `dash`, and be `unlisted`, or be `points`.
 */
function addPlot(parent, plot) {
  const x = axisOf(plot, "x"), y = axisOf(plot, "y");
  const hasBars = plot.curves.some(curve => curve.is_histogram);
  let measured = 0, references = 0;
  const datasets = plot.curves.map(curve => {
    const colour = curve.colour ||
        (curve.is_reference ? ["#5b6876", "#d55e00", "#009e73"][references++ % 3] : colourOf(measured++));
    return {
      type: curve.is_histogram ? "bar" : "scatter",
      label: curve.name || "",
      unlisted: curve.unlisted,
      order: curve.is_histogram ? 1 : 0,
      data: curve.x.map((at, k) => ({x: x.value(at), y: y.value(curve.y[k])})),
      borderColor: colour,
      backgroundColor: curve.is_histogram ? colour + "99" : colour,
      borderWidth: curve.is_reference ? 1.5 : 2,
      borderDash: curve.dash || (curve.is_reference ? [6, 4] : []),
      borderJoinStyle: "round",
      showLine: !curve.points,
      pointRadius: curve.points ? 5 : 0,
      pointHitRadius: 4,
      barPercentage: 1,
      categoryPercentage: 0.9,
      grouped: false,
    };
  });
  const figure = add(parent, "figure");
  add(figure, "h3", plot.title);
  const canvas = add(add(figure, "div"), "canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", plot.title);
  return new Chart(canvas, {
    type: "scatter",
    data: {datasets},
    options: {
      animation: false,
      aspectRatio: 1.35,
      interaction: {mode: "nearest", intersect: false},
      scales: {
        x: {...x.scale, offset: hasBars, bounds: hasBars ? "data" : "ticks", ...plot.x_scale},
        y: {...y.scale, beginAtZero: hasBars},
      },
      plugins: {
        legend: {
          display: datasets.length > 1,
          labels: {boxHeight: 1, boxWidth: 22, filter: item => !datasets[item.datasetIndex].unlisted}
        }
      },
    },
  });
}
