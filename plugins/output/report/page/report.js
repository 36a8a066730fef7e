/* global DATA, RAMP, SIGNED_RAMP, View, add, addPlot, addRow, addSwatch, addWarning, colourOf, label, quantity */
/* global readFrame */
"use strict";

const FRAME_MILLISECONDS = 60;
const COLOURED = {
  speed: {title: "Speed", unit: "m/s", value: (frame, k) => frame.speed(k)},
  force: {title: "Sum of normal contact forces", unit: "N", value: (frame, k) => frame.force(k)}
};
const OF_BONDS = {
  "bond force": {title: "Tension in the bonds", unit: "N", value: (frame, k) => frame.tension(k), isOfBonds: true},
  "bond strain": {title: "Strain of the bonds", value: (frame, k) => frame.strain(k), isOfBonds: true}
};
const byId = id => document.getElementById(id);
const isPreview = DATA.status === "preview";
const film = DATA.frames.map(readFrame);

function showHeading() {
  const {run} = DATA;
  document.title = byId("title").textContent = DATA.title || "Report";
  const ending = DATA.status === "interrupted" ? "was interrupted" : DATA.status;
  const ofRun = `${run.particles} particles; the run ${ending} at ${quantity(run.time, "s")}.`;
  byId("lead").textContent = isPreview ? "A preview: the equipment, and the particles at the start." : ofRun;
  if (DATA.status === "failed" || DATA.status === "interrupted")
    addWarning("run", "it did not reach its end, so these results are of an unfinished state");
  for (const warning of DATA.findings.warnings) addWarning(warning.section, warning.text);
}

function showFigures() {
  const tables = new Map();
  const tableOf = section => {
    if (!tables.has(section))
      addRow(tables.set(section, add("figures", "table")).get(section), "th", [label(section), ""]);
    return tables.get(section);
  };
  for (const figure of DATA.findings.figures)
    if (figure.value !== null || !figure.is_detail)
      addRow(
          tableOf(figure.section), "td", [label(figure.name), quantity(figure.value, figure.unit)],
          !figure.is_detail && "headline");
  for (const [name, key, unit] of [
           ["Time step", "step", "s"], ["Steps", "steps"], ["Clock time", "seconds", "s"],
           ["Deepest overlap", "max_overlap", "m"], ["Particles that escaped", "escaped"]])
    if (DATA.run[key] !== null && (!isPreview || key === "step"))
      addRow(tableOf("run"), "td", [name, quantity(DATA.run[key], unit)]);
}

function showSpecies() {
  addRow("species", "th", ["Species", "Shape", "Size", "Mass", "Count"]);
  DATA.species.forEach((species, k) => {
    const size = species.size.map(length => quantity(Number(length.toPrecision(3)), "m")).join(" × ");
    addSwatch(
        addRow("species", "td", [species.name, species.shape, size, quantity(species.mass, "kg"), species.count])
            .firstChild,
        colourOf(k));
  });
}

function showThinning() {
  const notes = [], drawn = film[film.length - 1].count, all = DATA.frames[film.length - 1].particles;
  if (film.length < DATA.recorded)
    notes.push(`Thinned to keep the file small: it plays ${film.length} of the ${DATA.recorded} frames recorded.`);
  if (drawn < all) notes.push(`Only ${drawn} of the ${all} particles are drawn; the figures are of them all.`);
  if (DATA.frames.some((frame, k) => film[k].bondCount < frame.bonds))
    notes.push("Some bonds are not drawn: they cross a periodic face, or would make the file too large.");
  byId("thinning").textContent = notes.join(" ");
}

/* The ends of the colour scale leave out the highest 1%, so that one impact does not darken all the rest. */
function rangeOf(frame, {value, isOfBonds, range}) {
  const values =
      Float32Array.from({length: isOfBonds ? frame.bondCount : frame.count}, (unused, k) => Math.abs(value(frame, k)));
  const highest = values.sort()[Math.floor(0.99 * (values.length - 1) + 0.999)] || values[values.length - 1] || 0;
  return range || [isOfBonds ? -highest : 0, highest];
}

/* A quantity that the particles carry has one scale for the whole run. */
function addColourings() {
  DATA.quantities.forEach(({name, unit}, number) => {
    const value = (frame, k) => frame.carried(k, number), range = [Infinity, -Infinity];
    for (const frame of film)
      for (let k = 0; k < frame.count; k++) {
        if (value(frame, k) < range[0]) range[0] = value(frame, k);
        if (value(frame, k) > range[1]) range[1] = value(frame, k);
      }
    if (range[0] <= range[1]) COLOURED[name] = {title: label(name), unit, value, range};
  });
  if (film.some(frame => frame.bondCount)) Object.assign(COLOURED, OF_BONDS);
  for (const name of Object.keys(COLOURED)) add("colour", "option", name);
}

function showLegend(colouring, range) {
  byId("legend").textContent = "";
  if (!colouring) {
    DATA.species.forEach((species, k) => addSwatch(add("legend", "div", species.name), colourOf(k)));
    return;
  }
  add("legend", "div", colouring.title);
  add("legend", "div", null, "ramp").style.background =
      `linear-gradient(to right, ${(colouring.isOfBonds ? SIGNED_RAMP : RAMP).join(", ")})`;
  const ends = add("legend", "div", null, "ends");
  for (const end of range)
    add(ends, "span", end ? quantity(Number(end.toPrecision(colouring.range ? 4 : 2)), colouring.unit) : "0");
}

function connect(view) {
  const slider = Object.assign(byId("frame"), {max: film.length - 1, value: film.length - 1});
  let timer = null;
  const update = () => {
    const frame = film[slider.value], colouring = COLOURED[byId("colour").value];
    const range = colouring && rangeOf(frame, colouring);
    const shareOf = k => (colouring.value(frame, k) - range[0]) / (range[1] - range[0]);
    view.setFrame(frame, colouring && shareOf, Boolean(colouring && colouring.isOfBonds));
    view.setCut(byId("cut-axis").value, byId("cut").value / 100);
    view.equipment.visible = byId("equipment").checked;
    view.draw();
    showLegend(colouring, range);
    byId("time").textContent = quantity(frame.time, "s");
  };
  const stop = () => {
    timer = clearInterval(timer) || null;
    byId("play").textContent = "Play";
  };
  const isAtEnd = () => Number(slider.value) === film.length - 1;
  byId("play").onclick = () => {
    if (timer) return stop();
    if (isAtEnd()) slider.value = 0;
    byId("play").textContent = "Pause";
    timer = setInterval(() => {
      slider.stepUp();
      update();
      if (isAtEnd()) stop();
    }, FRAME_MILLISECONDS);
    update();
  };
  byId("reset").onclick = () => view.resetCamera();
  for (const id of ["frame", "colour", "cut-axis", "cut", "equipment"]) byId(id).oninput = byId(id).onchange = update;
  byId("player").hidden = film.length < 2;
  update();
}

showHeading();
showFigures();
showSpecies();
showThinning();
addColourings();
for (const plot of DATA.findings.plots) addPlot("plots", plot);
byId("plots-heading").hidden = !DATA.findings.plots.length;
byId("scene").textContent =
    DATA.scene + (DATA.is_scene_cut ? "\n# The rest is too long to show here; resolved.yaml has it all." : "");
byId("footer").textContent = `Made by ${DATA.made_by}. Drawn with three.js and Chart.js, both under the MIT licence.`;
if (document.createElement("canvas").getContext("webgl")) connect(new View(byId("stage"), DATA, film));
else add("stage", "p", "This browser has no WebGL, so it cannot show the 3D view.");
