// Reads a list of Markdown texts, and writes their HTML. The steps are those of JupyterLab's renderMarkdown.

import process from "node:process";
import { json } from "node:stream/consumers";
import { removeMath, replaceMath } from "@jupyterlab/rendermime/lib/latex.js";
import { marked } from "marked";

function toHtml(source) {
  const { text, math } = removeMath(source);
  return replaceMath(marked(text, { gfm: true }), math);
}

process.stdout.write(JSON.stringify((await json(process.stdin)).map(toHtml)));
