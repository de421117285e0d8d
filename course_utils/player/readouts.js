// Reads a number that is typed over a slider's readout.

import { stepNear } from "./player.js";

/** Read 0,5 and 1,000 as people mean them, or return NaN. `fits` says if thousands are likely. */
function readNumber(typed, fits) {
  const text = typed.trim().replace("−", "-");
  const [, whole, mark, fraction] = text.match(/^(-?[1-9]\d{0,2}(?:([,.'\s])\d{3})(?:\2\d{3})*)(?:(?!\2)[,.](\d*))?$/) ?? [];
  const grouped = whole ? Number(`${whole.replaceAll(mark, "")}.${fraction ?? ""}`) : NaN;
  const plain = text ? Number(text.replace(",", ".")) : NaN;
  return whole && (Number.isNaN(plain) || fits(grouped, mark)) ? grouped : plain;
}

/** Move a slider to the number that was typed, or as near to it as it goes. */
function accept(typed, { model, get, set }) {
  if (Array.isArray(get())) return; // a range
  const choices = model.get("_options_labels")?.map(Number), base = model.get("base");
  const [least, most] = choices ? [Math.min(...choices), Math.max(...choices)]
    : ["min", "max"].map((end) => (base ? base ** model.get(end) : model.get(end)));
  const counts = choices ? choices.every(Number.isInteger) : model.get("_model_name").startsWith("Int");
  const number = readNumber(typed, (thousands, mark) => counts || (mark === "," && thousands <= most));
  const value = Math.max(least, Math.min(number, most));
  if (Number.isFinite(value)) set(choices ? stepNear(choices, value) : counts ? Math.round(value) : value);
}

/** Watch the readouts of the figure that holds `el`. Return what undoes that. */
export function watchReadouts(el, sliders) {
  let before; // the text of the readout in hand, once someone has typed there
  function handle(event) {
    const { type, key, target: readout } = event;
    if (!readout.matches?.(".widget-readout")) return;
    const controls = [...(el.closest(".course-live")?.querySelector(".course-sliders").children ?? [])];
    const i = controls.findIndex((control) => control.contains(readout));
    if (i < 0) return;
    const { model, get } = sliders[i], typed = readout.textContent;
    if (type === "beforeinput") before ??= typed;
    if (key === "Enter" && Array.isArray(get()) && !model.has("index")) {
      before = undefined; // ipywidgets reads a range of numbers itself
    } else if (key === "Enter" || key === "Escape") {
      event.preventDefault();
      event.stopPropagation();
      if (key === "Escape") [readout.textContent, before] = [before ?? typed, undefined];
      controls[i].querySelector(".noUi-handle").focus(); // left alone, the focus would fall to the cell
    } else if (type === "blur" && before !== undefined) {
      [readout.textContent, before] = [before, undefined];
      accept(typed, sliders[i]);
    }
  }
  const stop = new AbortController(), options = { capture: true, signal: stop.signal };
  for (const name of ["beforeinput", "keydown", "blur"]) window.addEventListener(name, handle, options);
  return () => stop.abort();
}
