// Runs in the page. Watches one figure, and notes when the browser has painted each change.
export default (figure) => {
  const caption = figure.querySelector(".course-caption, .bench-caption");
  const { kernel } = window.jupyterapp.shell.currentWidget.sessionContext.session;
  const probe = { pressed: 0, painted: 0, pictures: 0, bytes: 0, costs: [] };
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  let waiting = false;

  // Each kind of figure changes its line of numbers last, or together with its picture.
  const observer = new MutationObserver(() => {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      waiting = false;
      const channel = new MessageChannel(); // its message arrives once this frame is painted
      channel.port1.onmessage = () => {
        probe.painted = performance.now();
        probe.pictures += 1;
      };
      channel.port2.postMessage(0);
    });
  });
  const onKey = (event) => Object.assign(probe, { pressed: event.timeStamp, pictures: 0 });
  const onMessage = (_, { msg: { buffers, ...rest }, direction }) => {
    if (direction !== "recv" || !buffers?.length) return;
    probe.bytes += JSON.stringify(rest).length + buffers[0].byteLength;
    const ms = rest.content.data?.content?.ms; // the kernel's time for one of the course's answers
    if (ms) probe.costs.push(ms);
  };
  observer.observe(caption, { subtree: true, childList: true });
  window.addEventListener("keydown", onKey, true);
  kernel.anyMessage.connect(onMessage);

  /** Return the time from the last key press to its picture. */
  probe.delay = async () => {
    while (!probe.pictures) {
      if (performance.now() - probe.pressed > 10_000) throw new Error("no picture came");
      await pause(20);
    }
    return probe.painted - probe.pressed;
  };
  /** Run empty cells until the time `end`. Return how long each took. */
  probe.runCells = async (end) => {
    const times = [];
    do {
      const start = performance.now();
      await kernel.requestExecute({ code: "", silent: true }).done;
      times.push(performance.now() - start);
      await pause(Math.min(100, end - performance.now()));
    } while (performance.now() + times.at(-1) < end);
    await pause(end - performance.now());
    return times;
  };
  /** Wait until the pictures of a drag have all come. */
  probe.drain = async () => {
    for (let before = -1; before !== probe.pictures; ) {
      before = probe.pictures;
      await probe.runCells(0);
      await pause(30);
    }
  };
  probe.screenRate = async () => {
    const times = [];
    while (times.length < 21) times.push(await new Promise(requestAnimationFrame));
    return 1000 / times.slice(1).map((time, k) => time - times[k]).sort((a, b) => a - b)[10];
  };
  probe.stop = () => {
    observer.disconnect();
    window.removeEventListener("keydown", onKey, true);
    kernel.anyMessage.disconnect(onMessage);
  };
  window.probe?.stop();
  window.probe = probe;
};
