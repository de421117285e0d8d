// Puts an editor in place of each exercise's starter, and shows in the contents what is solved.

import { download, isSolved, load, save } from "./answers.js";
import { fit, indent, makeEditor } from "./editor.js";
import { judge, loading, start } from "./python.js";

const NOT_SAVED = "This browser does not let the page keep your answer. Download the notebook before you leave.";
const CHANGED = "That was right, but you have changed it since. Check again.";
const { notebook, lessons } = JSON.parse(document.querySelector("#site-practice").textContent);
const tasks = [...document.querySelectorAll(".task[data-task]")].map((box) => ({ box, ...JSON.parse(box.dataset.task) }));

function bringToLife(task) {
  const { box, name, names, starter } = task;
  box.querySelector(".code").after(document.querySelector("#site-editor").content.cloneNode(true));
  const part = (selector) => box.querySelector(selector);
  const area = (task.area = part("textarea")), bar = part("progress"), verdict = part(".verdict");
  const tell = (state, message) => ([verdict.dataset.state, verdict.textContent] = [state, message]);
  let busy = false;
  area.setAttribute("aria-label", `Your code for ${name}`);

  function keep(fields) {
    part(".unsaved").textContent = save(notebook, name, { code: area.value, ...fields }) ? "" : NOT_SAVED;
    showSolved();
  }
  task.restore = () => {
    const { code = starter } = load(notebook, name);
    if (code === area.value || part(".unsaved").textContent) return; // then the editor has the only copy
    area.value = code;
    fit(area);
    tell(...(isSolved(notebook, name) ? ["solved", "You have solved this one."] : ["", ""]));
  };

  async function check() {
    if (busy) return;
    busy = true;
    touch();
    const answer = area.value, printed = part(".printed");
    const above = task.above.map((cell) => tasks.find(({ starter }) => starter === cell)?.area.value ?? cell);
    printed.textContent = "";
    tell("waiting", "Checking…");
    const { state, message } = await judge({ above, answer, names }, (text) => printed.append(text));
    if (state === "solved" && area.value !== answer) tell("", CHANGED);
    else tell(state, message);
    if (state !== "unjudged") keep({ passed: state === "solved" ? answer : null });
    busy = false;
  }
  function showLoading(progress) {
    bar.parentElement.hidden = !progress;
    if (!progress) return void loading.delete(showLoading);
    const [arrived, all] = [progress.arrived, progress.bytes].map((bytes) => Math.round(bytes / 1e6));
    bar.value = progress.arrived / progress.bytes;
    bar.nextElementSibling.textContent = bar.value < 1 ? `Fetching Python: ${arrived} of ${all} MB` : "Starting Python…";
  }
  function touch() {
    loading.add(showLoading);
    start();
  }

  makeEditor(area, check);
  area.addEventListener("focus", touch);
  area.addEventListener("input", () => {
    if (verdict.dataset.state === "solved") tell("", ""); // that was said of other code
    keep();
  });
  part(".check").onclick = check;
  part(".inward").onclick = () => indent(area, true);
  part(".outward").onclick = () => indent(area, false);
  part(".again").onclick = () => {
    if (area.value === starter || !confirm("Put the starter back? Your answer to this exercise will be gone.")) return;
    [area.value, part(".printed").textContent] = [starter, ""];
    tell("", "");
    area.dispatchEvent(new Event("input"));
  };
  task.restore();
}

/** Write after a link how many of these exercises are solved. */
function mark(link, notebook, names) {
  const solved = names.filter((name) => isSolved(notebook, name)).length;
  link?.querySelector(".solved")?.remove();
  const textContent = ` ✓ ${solved} of ${names.length} solved`;
  if (solved) link?.append(Object.assign(document.createElement("small"), { className: "solved", textContent }));
}

function showSolved() {
  const links = [...document.querySelectorAll(".contents a[href]")];
  const linkTo = (address) => links.find((link) => link.getAttribute("href") === address);
  for (const lesson of lessons) mark(linkTo(lesson.page), lesson.notebook, lesson.names);
  for (const section of new Set(tasks.map((task) => task.section))) {
    mark(linkTo(`#${section}`), notebook, tasks.filter((task) => task.section === section).map(({ name }) => name));
  }
}

function refresh() {
  for (const task of tasks) task.restore();
  showSolved();
}

tasks.forEach(bringToLife);
showSolved();
for (const news of ["storage", "pageshow"]) addEventListener(news, refresh); // from another tab, or after Back

// The link's own file has no answers, so "Save link as", a long press or a middle click must not take that.
function downloadWithAnswers(event) {
  if (event.type === "auxclick" && event.button !== 1) return;
  const link = event.target.closest("a[download]"), answered = tasks.filter(({ area, starter }) => area.value !== starter);
  if (!link || !answered.length || !decodeURIComponent(link.pathname).endsWith(`/${notebook}`)) return;
  event.preventDefault();
  const changes = answered.map(({ area, starter, ending }) => ({ cell: starter + ending, answer: area.value.trimEnd() + ending }));
  download(link, changes).catch(() => alert("The notebook could not be fetched. Check the connection, and try again."));
}
for (const type of ["click", "auxclick", "contextmenu"]) document.addEventListener(type, downloadWithAnswers);
