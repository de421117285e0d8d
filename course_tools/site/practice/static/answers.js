// The reader's answers, kept in this browser. docs/website.md gives the format, which must stay readable.

const course = new URL("..", import.meta.url).pathname; // so that two courses on one host keep apart
const keyOf = (notebook, name) => JSON.stringify(["regression-course", course, notebook, name]);

/** Return `{ code, passed }`: the text in the editor, and the last that `check` called right. */
export function load(notebook, name) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(notebook, name))) ?? {};
  } catch {
    return {}; // a browser may forbid storage
  }
}

/** Store some of those fields. Return whether the browser let us. */
export function save(notebook, name, fields) {
  try {
    localStorage.setItem(keyOf(notebook, name), JSON.stringify({ version: 1, ...load(notebook, name), ...fields }));
    return true;
  } catch {
    return false;
  }
}

export function isSolved(notebook, name) {
  const { code, passed } = load(notebook, name);
  return code !== undefined && code === passed;
}

/** Download the notebook behind a link, with each `{ cell, answer }` in place of that cell's text. */
export async function download(link, changes) {
  const notebook = await (await fetch(link.href, { cache: "no-cache" })).json();
  const cells = notebook.cells.filter(({ cell_type }) => cell_type === "code"), blank = { outputs: [], execution_count: null };
  for (const { cell, answer } of changes) {
    const place = cells.find(({ source }) => [source].flat().join("") === cell);
    if (place) Object.assign(place, blank, { source: answer });
    // The site may have been built again since this page was opened.
    else notebook.cells.push({ cell_type: "code", id: `answer-${notebook.cells.length}`, metadata: {}, source: answer, ...blank });
  }
  const href = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: decodeURIComponent(link.pathname.split("/").at(-1)) }).click();
}
