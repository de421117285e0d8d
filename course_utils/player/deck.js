// During a show of jupyterlab-slideshow: obey a clicker, fit the slides to the screen, and offer
// to run the lesson that a link leads to.

/** Go one slide on or back. The slideshow shows the slide of whichever cell is active. */
function turnSlide(deck, forward) {
  const cells = [...deck.querySelectorAll(".jp-Notebook-cell")];
  const shown = () => cells.flatMap((cell, i) => (cell.matches(".jp-deck-mod-visible") ? [i] : [])).join();
  const before = shown(), here = cells.findIndex((cell) => cell.matches(".jp-mod-active"));
  const ahead = forward ? cells.slice(here + 1) : cells.slice(0, here).reverse();
  for (const cell of [...ahead, cells[here]]) { // with no slide ahead, end where we began
    cell.dispatchEvent(new FocusEvent("focusin", { bubbles: true })); // which makes it active
    if (shown() && shown() !== before) return; // a speaker's note shows nothing
  }
}

const deckOnShow = () => document.querySelector(".jp-Deck.jp-NotebookPanel");
let escaped = false; // a clicker's start button sends F5 and Escape in turn, so its keys may go on

function startShow() {
  const button = document.querySelector(".jp-NotebookPanel:not(.lm-mod-hidden) [data-command='deck:toggle']");
  // A toolbar's button acts on one of these two, and JupyterLab's versions differ in which.
  for (const type of ["mousedown", "click"]) button?.dispatchEvent(new MouseEvent(type, { bubbles: true }));
}

function onClicker(event) {
  const deck = deckOnShow(), key = event.ctrlKey || event.metaKey ? "" : event.key;
  const turns = deck && ["PageDown", "PageUp"].includes(key);
  const starts = (deck || escaped) && key === "F5"; // which would reload the page
  const blanks = !deck && escaped && /^b$/i.test(key); // which would add a cell
  escaped = deck ? key === "Escape" : escaped && /^(b|\.|PageDown|PageUp|Shift)$/i.test(key);
  if (!(turns || starts || blanks)) return;
  event.preventDefault();
  event.stopPropagation(); // or a slider or an editor would take the key too
  if (turns) turnSlide(deck, key === "PageDown");
  if (starts && !deck) startShow();
}

/** Run every cell, and stay on the first slide. A widget reaches JupyterLab only by its shortcuts. */
async function runLesson() {
  const first = deckOnShow().querySelector(".jp-Notebook-cell");
  const accel = /Mac/.test(navigator.platform) ? { metaKey: true } : { ctrlKey: true };
  first.focus();
  for (const [key, keyCode] of [["a", 65], ["Enter", 13]]) { // select all, and run
    first.dispatchEvent(new KeyboardEvent("keydown", { key, keyCode, ...accel, bubbles: true, cancelable: true }));
    await new Promise((done) => setTimeout(done, 50));
  }
  first.dispatchEvent(new FocusEvent("focusin", { bubbles: true }));
}

function fitSlides() {
  document.body.style.setProperty("--course-scale", Math.min(innerWidth / 1280, innerHeight / 720));
}

if (!window.courseDeck) { // every figure runs this file
  window.courseDeck = true;
  window.addEventListener("keydown", onClicker, { capture: true });
  window.addEventListener("pointerdown", () => (escaped = false), { capture: true });
  const run = { className: "course-run", textContent: "▶ Run this lesson", onclick: runLesson };
  document.body.append(Object.assign(document.createElement("button"), run));
  window.addEventListener("resize", fitSlides);
  fitSlides();
}
