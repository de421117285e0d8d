// Teaches a plain text area to indent. Tab is left alone, so that it always leads on.

const INDENT = "    ";

/** Replace a stretch of text as typing would, so that Undo knows of it. */
function type(area, from, to, text) {
  area.focus();
  area.setSelectionRange(from, to);
  document.execCommand(text ? "insertText" : "delete", false, text);
}

const lineStart = (area) => area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;

/** Move the selected lines one level in, or else out. */
export function indent(area, inward) {
  const { selectionStart: start, selectionEnd: end, value } = area, from = lineStart(area);
  const to = `${value}\n`.indexOf("\n", Math.max(start, end - 1)), lines = value.slice(from, to);
  const moved = inward ? lines.replace(/^/gm, INDENT) : lines.replace(/^ {1,4}/gm, "");
  if (moved === lines) return area.focus();
  type(area, from, to, moved);
  const cursor = Math.max(from, start + moved.length - lines.length);
  area.setSelectionRange(...(start === end ? [cursor, cursor] : [from, from + moved.length]));
}

/** Make the area as tall as its text. */
export function fit(area) {
  area.style.height = area.parentElement.style.minHeight = `${area.offsetHeight}px`; // or the page would jump
  area.style.height = "auto";
  area.style.height = `${area.scrollHeight + 2}px`;
  area.parentElement.style.minHeight = "";
}

export function makeEditor(area, onCheck) {
  area.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.shiftKey) onCheck();
    else if ((event.ctrlKey || event.metaKey) && !event.altKey && "[]".includes(event.key)) indent(area, event.key === "]");
    else return;
    event.preventDefault();
  });
  // A phone's keyboard does not say which key it sent, so listen for what the key would do.
  area.addEventListener("beforeinput", (event) => {
    const { selectionStart: start, selectionEnd: end } = area, line = area.value.slice(lineStart(area), start);
    if (event.inputType === "insertLineBreak") {
      event.preventDefault();
      type(area, start, end, `\n${line.match(/^ */)[0]}${/^[^#]*:\s*(#.*)?$/.test(line) ? INDENT : ""}`);
    } else if (event.inputType === "deleteContentBackward" && start === end && /^( {4})+$/.test(line)) {
      event.preventDefault();
      type(area, start - INDENT.length, end, "");
    }
  });
  area.addEventListener("input", () => fit(area));
  let width;
  new ResizeObserver(() => {
    if (width !== area.offsetWidth) requestAnimationFrame(() => fit(area));
    width = area.offsetWidth;
  }).observe(area);
}
