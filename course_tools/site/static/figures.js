// Joins the notebooks' player to the browser's own sliders, and to the files of recording.py.

import { createPlayer, createView } from "./player.js";

const KEEP = 40; // unpacked files of one figure
const GLANCE_MS = 400; // a figure that scrolls by in less fetches nothing
const SLOP_PX = 6; // a finger that moves less is tapping
const PATIENCE_MS = 20_000;
const FAILED = "The figure's frames could not be fetched. Move a slider to try again, or reload the page.";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Add a slider to `box`, and return its get and set. `moved` hears of every change. */
function addSlider(box, { label, checkbox, readouts }, start, moved) {
  const input = make("input", checkbox ? { type: "checkbox" } : { type: "range", max: readouts.length - 1 });
  const readout = make("span", { className: "readout", ariaHidden: "true", hidden: checkbox });
  const row = box.appendChild(make("div"));
  row.appendChild(make("label")).append(make("span", { textContent: label }), input, readout);
  input.disabled = readouts.length === 1;
  input.autocomplete = "off"; // or Back would move the handle, and tell no one

  let step;
  function put(next) {
    step = next;
    if (checkbox) input.checked = step === 1;
    else [input.value, input.ariaValueText, readout.textContent] = [step, readouts[step], readouts[step]];
    // After Back, Safari resets a control that has no autocomplete to its default.
    input[checkbox ? "defaultChecked" : "defaultValue"] = step;
  }
  function set(next) {
    put(next);
    queueMicrotask(moved); // wait a moment, for a preset moves several sliders at once
  }
  put(start);

  if (checkbox) input.oninput = () => set(Number(input.checked));
  else {
    ignoreSwipes(input, set, () => put(step));
    // A step may be narrower than a pixel. The keyboard has its arrow keys for this.
    for (const [textContent, word, by] of [["−", "Lower", -1], ["+", "Raise", 1]]) {
      const onclick = () => step + by in readouts && set(step + by), { disabled } = input;
      row.append(make("button", { textContent, ariaLabel: `${word} ${label}`, tabIndex: -1, disabled, onclick }));
    }
  }
  return { get: () => step, set };
}

/** A browser moves the handle to where a finger lands, even to scroll. Undo that until it taps or goes sideways. */
function ignoreSwipes(input, set, undo) {
  let touch = null;
  function accept() {
    if (touch.step !== undefined) set(touch.step);
    touch = null;
  }
  const on = (type, listener) => input.addEventListener(type, listener, { passive: true });
  on("input", () => {
    if (!touch) return set(input.valueAsNumber);
    touch.step = input.valueAsNumber;
    undo();
  });
  on("touchstart", ({ changedTouches: [{ clientX, clientY }] }) => (touch = { x: clientX, y: clientY }));
  on("touchmove", ({ changedTouches: [{ clientX, clientY }] }) => {
    if (!touch || touch.scrolls) return;
    const across = Math.abs(clientX - touch.x), down = Math.abs(clientY - touch.y);
    if (Math.max(across, down) < SLOP_PX) return;
    if (across > down) accept();
    else touch.scrolls = true;
  });
  on("touchend", () => (touch && !touch.scrolls ? accept() : (touch = null)));
  on("touchcancel", () => (touch = null));
}

async function unpack(address) {
  const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return new Response(response.body.pipeThrough(new DecompressionStream("deflate"))).json();
}

function bringToLife(figure) {
  const spec = JSON.parse(figure.querySelector("script").textContent), blocks = new Map();

  /** Return the block that holds a frame. Its `frames` are there once it is `ready`. */
  function blockAt(places) {
    const corner = places.map((place, i) => place - (place % spec.sliders[i].side)).join("-");
    if (!blocks.has(corner)) {
      const block = {};
      block.ready = unpack(`${spec.folder}/frames${corner}.bin`).then(
        (frames) => (block.frames = frames),
        () => blocks.delete(corner),
      );
      blocks.set(corner, block);
      if (blocks.size > KEEP) blocks.delete(blocks.keys().next().value);
    }
    return blocks.get(corner);
  }

  /** Like a kernel that is short of time, answer with the first frames and not wait for the rest. */
  async function fetchFrames(list) {
    const needed = list.map(blockAt), frames = [];
    await needed[0].ready;
    for (const [k, block] of needed.entries()) {
      if (!block.frames) break;
      frames.push(block.frames[list[k].join()]);
    }
    if (!frames.length) player.notice = FAILED;
    return { frames, ms: 0 };
  }

  function moved() {
    player.notice = "";
    player.refresh();
  }

  const box = make("div", { className: "course-sliders" }), view = make("div", { className: "course-view" });
  const sliders = spec.sliders.map((slider, i) => addSlider(box, slider, spec.start[i], moved));
  const player = createPlayer(spec, sliders, fetchFrames);
  figure.prepend(box, view);
  createView(view, spec, sliders, player);
  view.querySelector(".course-caption").ariaLive = "polite";

  // A phone has no hovering to warn of a touch, so a figure that stays in sight fetches ahead too.
  let inSight = false;
  player.views.add({ paint() {}, attended: () => inSight });
  new IntersectionObserver((changes) => {
    inSight = changes.at(-1).isIntersecting;
    setTimeout(player.fetchAhead, GLANCE_MS);
  }).observe(figure);
}

document.querySelectorAll(".course-live").forEach(bringToLife);
