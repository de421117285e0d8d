// Shows the frame that Python drew for the sliders' positions, and asks for its neighbours early.

const KEEP = 1500; // frames in a figure's cache
const STRIP = 350; // steps of one slider that are fetched ahead, at most
const BATCH_MS = 14; // of the kernel's time, in one request
const QUEUE_MS = 60; // of the kernel's time, in all requests that are on their way
const STALE_MS = 100; // before a fade is set up, since even one that never starts slows a drag

const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
export const keyOf = JSON.stringify;

/** Return the number of the step nearest to a position. */
export const stepNear = (steps, place) =>
  steps.reduce((best, step, k) => (Math.abs(step - place) < Math.abs(steps[best] - place) ? k : best), 0);

/** Return the step that a position stands on, despite rounding, or else the position itself. */
function onStep(steps, place) {
  const step = steps[stepNear(steps, place)];
  const rounding = 1e-9 * (Math.abs(step) + Math.abs(steps[1] - steps[0]));
  return place !== null && Math.abs(step - place) <= rounding ? step : place;
}

/** Move each of `places` onto the step that it stands on. */
export const tidy = (spec, places) => places.map((place, i) => onStep(spec.sliders[i].steps, place));

/** Keep a figure's frames. `sliders` have get and set; `fetchFrames` takes a list of positions. */
export function createPlayer(spec, sliders, fetchFrames) {
  const present = () => tidy(spec, sliders.map((slider) => slider.get()));
  const cache = new Map(), asked = new Set();
  const player = { views: new Set(), frame: spec.first, active: -1, notice: "", cache };
  let wanted = keyOf(tidy(spec, spec.start)), missed = []; // the keys visited since the one on show
  let cost = 5, queued = 0, movedAt = 0, halted = false, fetching = false;
  if (!spec.first.stopped) cache.set(wanted, spec.first);

  function show(frame) {
    player.frame = frame;
    player.waiting = missed.length > 0;
    for (const view of player.views) view.paint();
  }

  async function request(batch) {
    const keys = batch.map(keyOf), work = 2 + cost * batch.length;
    for (const key of keys) asked.add(key);
    queued += work;
    const { frames, ms } = await fetchFrames(batch);
    for (const key of keys) asked.delete(key);
    queued -= work;
    if (frames.length) cost = ms / frames.length;
    frames.forEach((frame, i) => frame.stopped || cache.set(keys[i], frame));
    while (cache.size > KEEP) cache.delete(cache.keys().next().value);
    if (frames.at(-1)?.stopped) {
      if (missed.length) show(frames.at(-1)); // a picture that is right can stay
      [halted, missed] = [true, []]; // after ■, nothing runs until a slider moves again
    }
    player.refresh();
  }

  /** Show the newest frame that the sliders have visited, and ask for the one that they are on. */
  player.refresh = () => {
    const places = present(), key = keyOf(places);
    if (key !== wanted) {
      [wanted, halted, movedAt] = [key, false, performance.now()];
      missed.push(key);
    }
    const newest = missed.findLastIndex((visited) => cache.has(visited));
    const frame = newest < 0 ? player.frame : cache.get(missed[newest]);
    missed = missed.slice(newest + 1);
    show(missed.length && player.notice ? { svg: "", caption: "" } : frame);
    const room = queued < QUEUE_MS + BATCH_MS;
    if (missed.length && room && !asked.has(key) && !player.notice) request([places]);
    player.fetchAhead();
  };

  /** List positions worth having: the active slider's, nearest first, and at rest all the others. */
  function wishes(atRest) {
    const places = present();
    const ranked = spec.sliders.flatMap(({ steps }, i) => {
      if (i !== player.active && !atRest) return [];
      const here = stepNear(steps, places[i]), later = i === player.active ? 0 : STRIP;
      const low = Math.max(0, Math.min(here - STRIP / 2, steps.length - STRIP));
      const strip = steps.slice(low, low + STRIP);
      return strip.map((step, k) => [later + Math.abs(low + k - here), places.with(i, step)]);
    });
    for (const [, preset] of atRest ? spec.presets : []) {
      ranked.push([STRIP + 1, Object.assign([...places], preset)]);
    }
    return ranked.sort(([a], [b]) => a - b).slice(0, KEEP / 2).map(([, wish]) => wish);
  }

  /** Ask in small batches with pauses between, so that no cell or missed frame waits for long. */
  player.fetchAhead = async () => {
    if (fetching) return;
    fetching = true;
    while (!halted && !player.notice && [...player.views].some((view) => view.attended())) {
      const atRest = performance.now() - movedAt > 250;
      const needed = wishes(atRest).filter((wish) => !cache.has(keyOf(wish)) && !asked.has(keyOf(wish)));
      const batch = needed.slice(0, Math.max(1, Math.round(BATCH_MS / cost)));
      if (!batch.length && atRest) break;
      if (batch.length && queued < QUEUE_MS) request(batch);
      await sleep(Math.max(20, 1.3 * cost * batch.length));
    }
    fetching = false;
  };
  return player;
}

/** Put the buttons, the picture and the line of numbers into `el`. Return what undoes that. */
export function createView(el, spec, sliders, player) {
  el.innerHTML = `<div class="course-player"><div class="course-buttons"></div>
    <p class="course-notice" role="status"></p><div class="course-picture" role="img"></div>
    <p class="course-caption"></p></div>`;
  const [buttons, notice, picture, caption] = el.firstChild.children;
  const sheet = picture.attachShadow({ mode: "open" }); // so that no two figures share an id
  const figure = () => el.closest(".course-live");
  const [width, height] = spec.size;
  let stacked, painted, playing, pausedAt, staleSoon;
  picture.setAttribute("aria-label", spec.description);

  function paint() {
    const { frame } = player, { classList } = el.firstChild, words = player.notice || player.hint || "";
    const waiting = classList.toggle("course-waiting", Boolean(player.waiting && !player.notice));
    if (frame !== painted || !waiting) { // a new picture's wait starts afresh
      clearTimeout(staleSoon);
      staleSoon = null;
      classList.toggle("course-stale", false);
    }
    if (waiting) staleSoon ??= setTimeout(() => classList.add("course-stale"), STALE_MS);
    if (notice.textContent !== words) notice.textContent = words;
    if (frame === painted) return;
    for (const layer of sheet.querySelectorAll("svg > g")) layer.innerHTML = frame.svg;
    caption.textContent = frame.caption;
    caption.classList.toggle("course-error", Boolean(frame.failed));
    caption.setAttribute("role", frame.failed ? "alert" : "paragraph");
    painted = frame;
  }

  function layOut(narrow) {
    if (narrow === stacked) return;
    const panels = narrow ? spec.panels : [[0, width]], widest = Math.max(...panels.map(([, w]) => w));
    sheet.innerHTML = panels.map(([x, w]) =>
      `<svg viewBox="${x} 0 ${w} ${height}" width="${(100 * w) / widest}%" stroke-linejoin="round"
        style="display: block; margin: auto"><image href="${spec.background}" width="${width}"
        height="${height}" preserveAspectRatio="none"/><g></g></svg>`).join("");
    [stacked, painted] = [narrow, null];
    paint();
  }

  function addButton(text, onclick) {
    const button = Object.assign(document.createElement("button"), { textContent: text, onclick });
    button.className = "jupyter-button";
    return buttons.appendChild(button);
  }

  const epochs = spec.sliders.findIndex(({ name, steps }) => name === "epochs" && steps.length > 1);
  const play = epochs >= 0 && addButton("▶ play", () => (playing ? pause() : start()));
  function pause() {
    clearInterval(playing);
    [playing, play.textContent] = [null, "▶ play"];
  }
  function start() {
    const { steps } = spec.sliders[epochs], slider = sliders[epochs];
    if (slider.get() !== pausedAt || pausedAt === steps.at(-1)) slider.set(steps[0]);
    [pausedAt, play.textContent] = [slider.get(), "❚❚ pause"];
    playing = setInterval(() => {
      if (slider.get() !== pausedAt || pausedAt === steps.at(-1) || player.frame.failed) return pause();
      if (player.waiting) return;
      slider.set(steps[stepNear(steps, pausedAt) + Math.ceil(steps.length / 200)] ?? steps.at(-1));
      pausedAt = slider.get();
    }, 90);
  }
  for (const [label, preset] of spec.presets) {
    addButton(label, () => Object.entries(preset).forEach(([i, place]) => sliders[i].set(place)));
  }

  const sliderAt = (target) =>
    [...(figure()?.querySelector(".course-sliders").children ?? [])].findIndex((s) => s.contains(target));
  function arrive({ target }) {
    if (!figure()?.contains(target)) return;
    const slider = target === play ? epochs : sliderAt(target);
    if (slider >= 0) player.active = slider;
    player.fetchAhead?.();
  }
  const stop = new AbortController(), options = { capture: true, signal: stop.signal };
  for (const name of ["pointerover", "focusin"]) document.addEventListener(name, arrive, options);
  const resized = new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width) requestAnimationFrame(() => layOut(contentRect.width < 600));
  });
  const view = { paint, attended: () => playing || figure()?.matches(":hover, :focus-within") };
  layOut(false);
  resized.observe(el);
  player.views.add(view);
  return () => {
    stop.abort();
    resized.disconnect();
    clearInterval(playing);
    player.views.delete(view);
  };
}
