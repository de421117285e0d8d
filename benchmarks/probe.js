// Runs in the page. Watches one figure, and notes when the browser has painted each change.
(figure) => {
  const picture = figure.querySelector(".course-picture, .bench-picture");
  const last = figure.querySelector(".course-picture > :last-child, .bench-last");
  const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  const probe = { pressed: 0, painted: 0, pictures: 0, messages: [] };
  let waiting = false, whole = false;

  const observer = new MutationObserver((changes) => {
    whole ||= changes.some((change) => last.contains(change.target) && change.addedNodes.length);
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      probe.pictures += Number(whole);
      waiting = whole = false;
      const channel = new MessageChannel(); // its message arrives once this frame is painted
      channel.port1.onmessage = () => (probe.painted = performance.now());
      channel.port2.postMessage(0);
    });
  });
  const onKey = (event) => (probe.pressed = event.timeStamp);
  const onMessage = (_, { msg, direction }) => direction == "recv" && probe.messages.push(msg);
  observer.observe(picture, { subtree: true, childList: true, attributes: true });
  window.addEventListener("keydown", onKey, true);
  kernel.anyMessage.connect(onMessage);

  // Wait until the kernel has answered and the picture has been still for 50 ms.
  probe.next = async () => {
    const idle = () => probe.messages.at(-1)?.content.execution_state == "idle";
    while (!(probe.pictures && idle() && !waiting && performance.now() - probe.painted > 50)) {
      if (performance.now() - probe.pressed > 5000) throw new Error("no picture came");
      await new Promise((done) => setTimeout(done, 40));
    }
    const size = ({ buffers, ...rest }) =>
      new Blob([JSON.stringify(rest), ...(buffers ?? [])]).size;
    const bytes = probe.messages.reduce((sum, message) => sum + size(message), 0);
    probe.reset();
    return { ms: probe.painted - probe.pressed, bytes };
  };
  // After a run, JupyterLab polls for hidden outputs during 1,000 frames. Wait until it stops.
  probe.calm = async () => {
    const pause = () => new Promise((done) => setTimeout(done, 300));
    for (let tries = 0; tries < 100; tries++) {
      const before = requestAnimationFrame(() => {});
      await pause();
      if (requestAnimationFrame(() => {}) - before < 4) return;
    }
  };
  probe.reset = () => Object.assign(probe, { pictures: 0, messages: [] });
  probe.stop = () => {
    observer.disconnect();
    window.removeEventListener("keydown", onKey, true);
    kernel.anyMessage.disconnect(onMessage);
  };
  window.probe?.stop();
  window.probe = probe;
}
