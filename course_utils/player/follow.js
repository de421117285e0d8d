// The player for a figure without `ahead`. It asks only for positions that the hand has visited,
// several at a time, and shows each answer once.

import { keyOf, tidy } from "./player.js";

const MOST_ON_THEIR_WAY = 10; // requests; 60 a second fill a round trip of 160 ms
const WORK_MS = 200; // of the kernel's time, in all of them
const OVERHEAD_MS = 4; // of the kernel's time, for a request's messages and the slider's own
const MOST_IN_LINE = 2; // frames that wait for the screen; each puts the picture a refresh behind
const PATIENCE_MS = 3000;

const howToStop = () => (document.querySelector(".jp-Deck") ? "press I twice" : "press ■ in the toolbar");

export function createFollower(spec, sliders, fetchFrames) {
  const present = () => tidy(spec, sliders.map((slider) => slider.get()));
  const player = { views: new Set(), frame: spec.first, notice: "", hint: "" };
  let asked = keyOf(tidy(spec, spec.start)); // the position that needs no further request
  let sent = 0, answered = 0; // the numbers of the last request, and of the newest with a frame
  let onTheirWay = 0, cost = 0, sentAt = 0, nextTry, patience;
  let inLine = [], unpainted = false;

  function waitAfresh() {
    clearTimeout(patience);
    player.hint = "";
    if (!onTheirWay) return;
    patience = setTimeout(() => {
      player.hint = `Python is still running. To stop it, ${howToStop()}.`;
      player.refresh();
    }, PATIENCE_MS);
  }

  /** Answers come in bunches, so give each a refresh of the screen to itself. */
  function showNext() {
    if (unpainted || !inLine.length) return;
    [player.frame, unpainted] = [inLine.shift(), true];
    requestAnimationFrame(() => setTimeout(() => {
      unpainted = false;
      if (inLine.length) player.refresh();
    }));
  }

  async function request(places) {
    const number = ++sent;
    [asked, sentAt] = [keyOf(places), performance.now()];
    if (++onTheirWay === 1) waitAfresh();
    const { frames: [frame], ms } = await fetchFrames([places]);
    onTheirWay--;
    waitAfresh();
    if (number > answered) {
      if (frame) [inLine, answered, cost] = [[...inLine, frame].slice(-MOST_IN_LINE), number, ms];
      else if (number === sent) asked = null; // it was passed over, so ask again
    }
    if (frame?.stopped) { // after ■, nothing runs until a slider moves again
      [inLine, answered, asked] = [[frame], sent, keyOf(present())];
    }
    player.refresh();
  }

  /** Ask for the sliders' position, but no faster than the kernel draws: nothing piles up. */
  player.refresh = () => {
    const places = present();
    clearTimeout(nextTry);
    if (keyOf(places) !== asked && !player.notice) {
      const room = onTheirWay < MOST_ON_THEIR_WAY && (onTheirWay + 1) * cost <= WORK_MS;
      const early = sentAt + cost + OVERHEAD_MS - performance.now();
      if (!onTheirWay || (room && early <= 0)) request(places);
      else if (room) nextTry = setTimeout(player.refresh, early);
    }
    showNext();
    player.waiting = inLine.length > 0 || answered < sent || keyOf(places) !== asked;
    if (player.waiting && player.notice) [player.frame, asked] = [{ svg: "", caption: "" }, null];
    for (const view of player.views) view.paint();
  };
  return player;
}
