// In a figure and in a show, JupyterLab's shortcuts would change the lesson: B adds a cell, X cuts
// one. So there, only the harmless ones get through.

const MUTE = "data-lm-suppress-shortcuts"; // JupyterLab ignores the keys pressed in such an element
const ANYWHERE = /^(escape|i|ctrl (enter|s|shift c))$/; // I, twice, interrupts the kernel
const IN_A_SHOW = /^(arrow\w+|(shift )? )$/;

const chordOf = (event) =>
  `${event.ctrlKey || event.metaKey ? "ctrl " : ""}${event.altKey ? "alt " : ""}${event.shiftKey ? "shift " : ""}${event.key?.toLowerCase()}`;

function mayBeShortcut(chord, target) {
  const inShow = document.querySelector(".jp-Deck.jp-NotebookPanel"), inFigure = target.closest(".course-live");
  if (ANYWHERE.test(chord) || !(inShow || inFigure)) return true;
  if (chord === "shift enter") return !(inShow && target.closest(".jp-Cell:last-child")); // it would add a cell
  if (inFigure) return false;
  return target.matches(":read-write") || IN_A_SHOW.test(chord) || (chord === "enter" && target.matches(".jp-CodeCell"));
}

if (!window.courseKeys) { // every figure runs this file
  window.courseKeys = true;
  let muted;
  window.addEventListener("keydown", (event) => {
    const { target, isTrusted } = event; // deck.js sends shortcuts of its own
    muted?.removeAttribute(MUTE);
    muted = isTrusted && !target.hasAttribute(MUTE) && !mayBeShortcut(chordOf(event), target) ? target : null;
    muted?.setAttribute(MUTE, "");
  }, { capture: true });
}
