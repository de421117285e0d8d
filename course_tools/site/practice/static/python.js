// The page's one Python: started at the first touch of an editor, and again after an endless answer.

const SECONDS = 5;
const SILENCE_MS = 90_000; // so long without news, and the loading has stalled
const STOPPED = `Stopped after ${SECONDS} seconds. Look for a loop that never ends, and check again.`;
const NOT_LOADED = "Python could not be started. Your answer is kept: check the connection, and press Check again.";
const CRASHED = "Python gave up, perhaps for lack of memory. Look for a huge array, and check again.";

let worker, ready, listener, queue = Promise.resolve();

/** Is told `{ arrived, bytes }` while Python loads, and `null` when that is over. */
export const loading = new Set();

function end() {
  worker.terminate();
  worker = null;
}

/** Start Python unless it is there. Resolve to whether it is ready. */
export function start() {
  if (worker) return ready;
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const own = worker, hear = (news) => own === worker && listener(news);
  const watch = () => setTimeout(hear, SILENCE_MS, { failed: true });
  ready = new Promise((resolve) => {
    let timer = watch();
    listener = (news) => {
      clearTimeout(timer);
      for (const tell of loading) tell(news.progress ?? null);
      if (news.failed) end();
      if (news.progress) timer = watch();
      else resolve(!news.failed);
    };
  });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = () => hear({ failed: true });
  return ready;
}

async function ask(request, print) {
  if (!(await start())) return { state: "unjudged", message: NOT_LOADED };
  return new Promise((resolve) => {
    function giveUp(message) {
      clearTimeout(timer);
      end();
      start();
      resolve({ state: "wrong", message });
    }
    const timer = setTimeout(giveUp, 1000 * SECONDS, STOPPED);
    listener = ({ printed, verdict, failed }) => {
      if (printed) print(printed);
      if (failed) giveUp(CRASHED);
      if (!verdict) return;
      clearTimeout(timer);
      resolve(verdict);
    };
    worker.postMessage(request);
  });
}

/** Resolve to judge.py's verdict. Answers take turns, so that each has its own time limit. */
export const judge = (request, print) => (queue = queue.then(() => ask(request, print)));
