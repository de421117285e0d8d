"""A figure without `ahead` has several requests on their way, and still keeps its promises."""

import pytest

from course_utils.player.widget import _Player

# A bare player on a clock and a link that the test works by hand. A frame names its request.
BENCH = """async source => {
  const address = URL.createObjectURL(new Blob([source], {type: 'text/javascript'}));
  const { createFollower } = await import(address);
  const spec = {sliders: [{steps: []}], start: [0], first: {caption: 'first'}};
  const requests = [], seen = ['first'];
  let place = 0, now = 0;
  performance.now = () => now;
  const paints = [];
  window.requestAnimationFrame = (then) => paints.push(then);
  window.paint = async () => {
    for (const then of paints.splice(0)) then();
    await new Promise((done) => setTimeout(done));
    return state();
  };
  const ask = ([[place]]) => new Promise((answer) => requests.push({place, answer}));
  const player = createFollower(spec, [{get: () => place}], ask);
  player.views.add({paint() {
    if (player.frame.caption !== seen.at(-1)) seen.push(player.frame.caption);
  }});
  const state = () => ({asked: requests.map((r) => r.place), seen, waiting: player.waiting});
  window.move = (places, pause) => {
    for (place of places) { now += pause; player.refresh(); }
    return state();
  };
  window.answer = async (k, ms, kind, painted) => {
    now += ms;
    const frame = {caption: `${requests[k].place} #${k}`, stopped: kind == 'stopped'};
    requests[k].answer({frames: kind == 'passed over' ? [] : [frame], ms});
    await null;
    return painted ? paint() : state();
  };
}"""


class Follower:
    def __init__(self, page):
        page.evaluate(BENCH, _Player._esm)
        self.page = page

    def move(self, *places, pause=1000):
        return self.page.evaluate("a => move(...a)", [places, pause])

    def answer(self, *numbers, ms=10, kind="drawn", painted=True):
        calls = [[k, ms, kind, painted] for k in numbers]
        return [self.page.evaluate("a => answer(...a)", call) for call in calls][-1]

    def paint(self):
        return self.page.evaluate("paint()")


@pytest.fixture
def follower(browser):
    with browser.new_page() as page:
        yield Follower(page)


def test_an_older_answer_never_replaces_a_newer_one(follower):
    assert follower.move(1, 2, 3, 4)["asked"] == [1, 2, 3, 4]
    assert follower.answer(0, 2, 1)["waiting"]
    state = follower.answer(3)
    assert state["seen"] == ["first", "1 #0", "3 #2", "4 #3"] and not state["waiting"]


def test_the_newest_of_a_bunch_of_answers_each_wait_for_the_screen(follower):
    follower.move(1, 2, 3, 4, 5)
    state = follower.answer(*range(5), painted=False)
    assert state["seen"] == ["first", "1 #0"] and state["waiting"]
    assert follower.paint()["seen"][2:] == ["4 #3"]
    state = follower.paint()
    assert state["seen"][2:] == ["4 #3", "5 #4"] and not state["waiting"]


def test_no_frame_that_waits_for_the_screen_follows_an_interrupt(follower):
    follower.move(1, 2, 3)
    follower.answer(0, 1, painted=False)
    follower.answer(2, kind="stopped")
    assert follower.paint()["seen"] == ["first", "1 #0", "3 #2"]


def test_no_frame_is_used_twice(follower):
    follower.move(1)
    follower.answer(0)
    assert follower.move(2, 1, 2, 0)["asked"] == [1, 2, 1, 2, 0]
    assert follower.answer(1, 2, 3, 4)["seen"] == ["first", "1 #0", "2 #1", "1 #2", "2 #3", "0 #4"]


def test_a_silent_kernel_gets_ten_requests_and_then_where_the_hand_stopped(follower):
    assert follower.move(*range(1, 100))["asked"] == [*range(1, 11)]
    state = follower.answer(*range(11))
    assert state["asked"][10:] == [99] and state["seen"][-1] == "99 #10" and not state["waiting"]


def test_requests_go_no_faster_than_the_kernel_draws(follower):
    follower.move(1)
    follower.answer(0, ms=40)
    assert follower.move(*range(2, 10), pause=15)["asked"] == [1, 2, 5, 8]


def test_a_slow_solver_has_one_request_at_a_time(follower):
    follower.move(1, 2, 3)
    follower.answer(0, ms=500)
    assert follower.answer(1, 2, kind="passed over")["asked"] == [1, 2, 3, 3]
    assert follower.move(4, 5, 6)["asked"] == [1, 2, 3, 3]
    follower.answer(3, ms=500)
    assert follower.answer(4, ms=500)["seen"] == ["first", "1 #0", "3 #3", "6 #4"]


def test_after_an_interrupt_nothing_is_asked_until_the_hand_moves(follower):
    follower.move(*range(1, 20))
    follower.answer(0, kind="stopped")
    state = follower.answer(*range(1, 10), kind="passed over")
    assert state == {"asked": [*range(1, 11)], "seen": ["first", "1 #0"], "waiting": False}
    assert follower.move(20)["asked"][10:] == [20]


# A kernel hears each word as its status, except that "move" starts a hold and "later" ends it.
STATUSES = """async ([source, words]) => {
  const address = URL.createObjectURL(new Blob([source], {type: 'text/javascript'}));
  const { holdBusy } = await import(address);
  const told = [], timers = [];
  const kernel = Object.create({_updateStatus: (status) => told.push(status)});
  window.setTimeout = (then) => timers.push(then);
  [undefined, {}].forEach(holdBusy);
  for (const word of words) {
    if (word == 'move') holdBusy(kernel);
    else if (word == 'later') timers.shift()();
    else kernel._updateStatus(word);
  }
  return told;
}"""


@pytest.mark.parametrize(
    ("heard", "told"),
    [
        ("move busy idle move busy idle", "busy busy"),
        ("move busy idle move busy idle later", "busy busy idle"),
        ("move busy idle busy later", "busy busy"),
        ("move busy idle restarting later", "busy restarting"),
        ("move move later busy idle", "busy idle"),
    ],
)
def test_only_the_news_of_an_idle_kernel_waits_for_a_moment(browser, heard, told):
    with browser.new_page() as page:
        assert page.evaluate(STATUSES, [_Player._esm, heard.split()]) == told.split()
