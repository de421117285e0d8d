// Starts Python, and hands each answer to judge.py. The page ends this worker if an answer never does.

const plainFetch = self.fetch;
const fail = (error) => postMessage({ failed: String(error) });

async function start(folder) {
  const at = (name) => new URL(name, folder).href;
  const { pyodide, lock, archives, bytes } = await (await plainFetch(at("python.json"), { cache: "no-cache" })).json();

  // Pyodide fetches its own files, and reports neither progress nor failure. So count them here.
  let arrived = 0;
  self.fetch = async (address) => {
    try {
      const response = await plainFetch(address), chunks = [];
      if (!response.ok) throw new Error(`${address}: ${response.status}`);
      const reader = response.body.getReader();
      for (let chunk; (chunk = (await reader.read()).value); chunks.push(chunk)) {
        postMessage({ progress: { arrived: (arrived += chunk.length), bytes } });
      }
      return new Response(new Blob(chunks), { headers: { "Content-Type": "application/wasm" } });
    } catch (error) {
      fail(error);
      throw error;
    }
  };
  const scripts = ["pyodide.js", "pyodide.asm.js"].map((name) => import(at(`${pyodide}/${name}`)));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(scripts);
  const [python, ...zips] = await Promise.all([
    loadPyodide({ indexURL: at(pyodide), lockFileContents: lock, createPyodideModule }),
    ...archives.map(async (name) => (await fetch(at(name))).arrayBuffer()),
  ]);
  python.setStdin({ error: true });
  for (const zip of zips) python.unpackArchive(zip, "zip");
  python.runPython("import numpy.random"); // now, and not in the first answer's time
  return python.pyimport("course_site.judge").verdict;
}

const started = start(new URL("../python/", import.meta.url));
started.then(() => postMessage({ ready: true }), fail);
self.onmessage = async ({ data }) => {
  try {
    const verdict = (await started)(JSON.stringify(data), (printed) => postMessage({ printed }));
    postMessage({ verdict: JSON.parse(verdict) });
  } catch (error) {
    fail(error);
  }
};
