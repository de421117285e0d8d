// Reads the pieces of HTML of one page, and draws their formulas with MathJax, set up as in JupyterLab.
// Each becomes SVG for the eye, and MathML for a screen reader.

import process from "node:process";
import { json } from "node:stream/consumers";
import MathJax from "mathjax";

// JupyterLab's, without noerrors and noundefined, which would hide faults.
const PACKAGES = `action ams amscd bbox boldsymbol braket bussproofs cancel cases centernot color colortbl
  configmacros empheq enclose extpfeil gensymb html mathtools mhchem newcommand require tagformat textcomp
  textmacros unicode upgreek verb`.split(/\s+/);
const PHONE_EX = 42; // the widest line of a formula that fits a phone, when it is shrunk a little
const UNUSED = /^(data-latex|data-mjx-texclass|xmlns)/; // attributes that make up a third of a formula's bytes

process.on("uncaughtException", (error) => {
  console.error(error.stack ?? error); // Node.js would first print MathJax's whole source, which is one line.
  process.exit(1);
});

await MathJax.init({
  loader: {
    load: ["input/tex-base", "output/svg", "ui/safe", "a11y/assistive-mml", ...PACKAGES.map((name) => `[tex]/${name}`)],
  },
  tex: { packages: ["base", ...PACKAGES], inlineMath: [["$", "$"], ["\\(", "\\)"]] },
  output: { font: "mathjax-tex" },
  svg: { fontCache: "global" },
  startup: { typeset: false },
});
const { adaptor, document, output } = MathJax.startup;
const widthOf = (svg) => Number(adaptor.getAttribute(svg, "width").replace("ex", "")); // NaN if it has a \tag

/** Put a copy in several lines before a long formula. site.css shows one of the two. */
function addBrokenCopy(item) {
  const whole = adaptor.firstChild(item.typesetRoot);
  if (!(widthOf(whole) > PHONE_EX)) return;
  item.root.attributes.set("overflow", "linebreak");
  item.metrics.containerWidth = PHONE_EX * item.metrics.ex;
  const broken = adaptor.firstChild(output.typeset(item, document));
  adaptor.setAttributes(broken, { class: "broken", "aria-hidden": "true" });
  adaptor.insert(broken, whole);
}

function trim(node) {
  if (adaptor.kind(node).startsWith("#")) return;
  for (const { name } of adaptor.allAttributes(node)) if (UNUSED.test(name)) adaptor.removeAttribute(node, name);
  adaptor.childNodes(node).forEach(trim);
}

const boxes = (await json(process.stdin)).map((html) =>
  adaptor.append(adaptor.body(document.document), adaptor.node("div", {}, adaptor.childNodes(adaptor.body(adaptor.parse(html))))),
);
await document.renderPromise();

const faults = boxes.map(() => []);
for (const item of document.math) {
  if (item.isEscaped) continue;
  for (const error of item.root.findNodes("merror")) {
    const box = boxes.findIndex((box) => adaptor.contains(box, item.typesetRoot));
    faults[box].push(`${item.start.delim}${item.math}${item.end.delim} (${error.attributes.get("data-mjx-error")})`);
  }
  if (item.display) addBrokenCopy(item);
  for (const svg of adaptor.childNodes(item.typesetRoot).filter((node) => adaptor.kind(node) === "svg")) {
    if (item.display && widthOf(svg)) adaptor.setStyle(svg, "min-width", `${(0.75 * widthOf(svg)).toFixed(1)}ex`);
  }
  trim(item.typesetRoot);
}

const glyphs = adaptor.node("svg", { style: { display: "none" } }, [output.fontCache.getCache()]);
process.stdout.write(JSON.stringify({
  pieces: boxes.map((box) => adaptor.innerHTML(box)),
  faults,
  shared: adaptor.outerHTML(glyphs) + adaptor.outerHTML(output.styleSheet(document)),
}));
