// Joins a player to the ipywidgets sliders, and to the kernel.

import { createFollower } from "./follow.js";
import { createPlayer, createView } from "./player.js";
import { watchReadouts } from "./readouts.js";
import { holdBusy } from "./status.js";

const STOPPED = "The kernel has stopped. Run the cells above, and then this one again.";
const LOST = "The connection is lost. The figure goes on when it is back.";
const NO_MANAGER = "This version of anywidget gives the figure no way to reach its sliders, so it is a still " +
  'picture. Where Jupyter itself is installed, run: pip install "anywidget<0.12"';
const INTERRUPTED = { svg: "", caption: "Interrupted.", failed: true, stopped: true };

const unpack = (packed) =>
  new Response(new Response(packed).body.pipeThrough(new DecompressionStream("deflate"))).json();

/** Return `fetchFrames`, which asks widget.py, and `giveUp`, which ends all waiting with no frames. */
function openLine(line, kernel) {
  const replies = new Map();
  let round = 0; // see `_answer` in widget.py
  let unpacked; // the last answer: each waits for the one before, so that none overtakes an interrupt
  // JupyterLab 4.4 to 4.6 would have the frames drawn on a second thread, which ■ does not reach.
  const comm = line.comm?.jsServicesComm;
  if (comm?.commsOverSubshells) comm.commsOverSubshells = "disabled";

  function settle(id, answer) {
    replies.get(id)?.(answer);
    replies.delete(id);
  }
  line.on("msg:custom", ({ id, ms, round: newest }, [packed]) => {
    unpacked = Promise.all([unpack(packed), unpacked]).then(([frames]) => ({ frames, ms, round: newest }));
    settle(id, unpacked);
  });
  async function fetchFrames(places) {
    const id = Math.random(), reply = new Promise((resolve) => replies.set(id, resolve));
    // If ■ strikes before or after the drawing, the kernel goes idle with no answer.
    const status = ({ content }) =>
      content.execution_state === "idle" && settle(id, { frames: [INTERRUPTED], ms: 0 });
    holdBusy(kernel);
    line.send({ id, round, places }, { iopub: { status } });
    const answer = await reply;
    round = Math.max(round, answer.round ?? 0); // not before the player hears the answer too
    return answer;
  }
  return { fetchFrames, giveUp: () => replies.forEach((_, id) => settle(id, { frames: [] })) };
}

async function connect(spec, manager) {
  const { kernel } = manager;
  const line = await manager.get_model(spec.line), { fetchFrames, giveUp } = openLine(line, kernel);
  const models = await Promise.all(spec.sliders.map(({ model }) => manager.get_model(model)));
  let setting = false;
  const sliders = models.map((model, i) => {
    const { trait } = spec.sliders[i], get = () => model.serialize({ [trait]: model.get(trait) })[trait];
    const set = (place) => {
      setting = true;
      model.set(trait, place).save_changes();
      setting = false;
    };
    return { get, set, model };
  });
  const player = (spec.ahead ? createPlayer : createFollower)(spec, sliders, fetchFrames);
  // Ask before the slider sends its own news, but let a preset move all of its sliders first.
  function moved() {
    holdBusy(kernel);
    if (setting) queueMicrotask(player.refresh);
    else player.refresh();
  }
  models.forEach((model, i) => {
    line.listenTo(model, `change:${spec.sliders[i].trait}`, moved);
    line.listenTo(model, "change:_options_labels", () => player.cache?.clear());
  });

  let gone = false;
  function watch() {
    gone ||= !line.comm_live || kernel?.isDisposed || /restarting|dead/.test(kernel?.status);
    const notice = gone ? STOPPED : kernel && kernel.connectionStatus !== "connected" ? LOST : "";
    if (notice === player.notice) return;
    player.notice = notice;
    giveUp();
    player.refresh();
  }
  const signals = kernel ? [kernel.statusChanged, kernel.connectionStatusChanged, kernel.disposed] : [];
  for (const signal of signals) signal.connect(watch);
  line.on("comm_live_update", watch);
  line.once("destroy", () => signals.forEach((signal) => signal.disconnect(watch)));
  player.refresh();
  return { sliders, player };
}

export default () => {
  let connected; // two views of one figure share its player
  return {
    async render({ model, el }) {
      if (!model.widget_manager?.get_model) {
        el.append(Object.assign(document.createElement("p"), { className: "course-refusal", textContent: NO_MANAGER }));
        return;
      }
      connected ??= connect(model.get("spec"), model.widget_manager);
      const { sliders, player } = await connected;
      const undo = [createView(el, model.get("spec"), sliders, player), watchReadouts(el, sliders)];
      return () => undo.forEach((step) => step());
    },
  };
};
