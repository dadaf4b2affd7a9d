"""Plays on a table's page as a person would, for any game whose template has marks."""

import json

# What to press next for a move: a marked element or a button that takes it further.
NEXT_PRESS = """(root, { action, args }) => {
  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const fits = (given) => Object.entries(given).every(([name, value]) => same(args[name], value));
  const marksOf = (element) => element.getAttributeNames()
    .filter((name) => name.startsWith("data-mark-"))
    .map((name) => JSON.parse(element.getAttribute(name)))
    .filter(([name]) => name === action)
    .map(([, given]) => given);
  const all = (selector) => [...root.querySelectorAll(selector)];
  const buttons = all(".t-buttons button:not([aria-disabled])");
  const live = all(".is-live:not(.t-ghost)");
  const sorted = (value) =>
    Array.isArray(value) ? value.map((item) => JSON.stringify(item)).sort() : value;

  const finish = buttons.find((button) => {
    const move = JSON.parse(button.dataset.move ?? "{}");
    return move.action === action
      && Object.keys(args).every((name) => same(sorted(move.args[name]), sorted(args[name])));
  });
  const choices = buttons.filter((each) => each.dataset.choose && each.ariaPressed !== "true");
  const offering = (test) => live.find((element) => marksOf(element).some(test))
    ?? choices.find((button) => {
      const mark = JSON.parse(button.dataset.choose);
      return mark.action === action && test(mark.args);
    });
  const picked = all(".is-selected").flatMap(marksOf);
  const item = () => Object.entries(args).filter(([, value]) => Array.isArray(value))
    .flatMap(([name, items]) => items.map((value, index) => {
      const isIt = (given) => same(given[name], value);
      const needed = items.slice(0, index + 1).filter((other) => same(other, value)).length;
      return picked.filter(isIt).length < needed ? offering(isIt) : null;
    })).find(Boolean);
  const turn = root.querySelector(".t-preview-piece") && buttons[0];
  return offering(fits) ?? finish ?? item() ?? turn
    ?? root.querySelector(`.t-buttons form[data-action="${action}"] :is(input, select)`);
}"""

# Which key brings the focus closer to an element.
NEXT_KEY = """(target) => {
  const focused = document.activeElement;
  if (focused === target) return null;
  const later = focused.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING;
  const group = target.closest(".t-grid, .t-hand, .t-dice, .t-hex-grid, .t-map");
  const byArrow = group?.contains(focused) && focused.matches(".is-marked");
  if (byArrow) return later ? "ArrowRight" : "ArrowLeft";
  return later ? "Tab" : "Shift+Tab";
}"""

# A point of the element that nothing covers, as in a hand of overlapping cards.
FREE_POINT = """(target) => {
  if (target.closest(".t-map-cells")) target.focus({ preventScroll: true }); // pans to it
  document.querySelector(".tap-shield")?.remove(); // as if the player had taken their time
  target.scrollIntoView({ block: "center", behavior: "instant" });
  const box = target.getBoundingClientRect();
  for (const down of [0.5, 0.2, 0.8]) for (const across of [0.5, 0.2, 0.08, 0.8]) {
    const [x, y] = [box.x + box.width * across, box.y + box.height * down];
    if (target.contains(document.elementFromPoint(x, y))) return [x, y];
  }
  throw new Error(`Something covers ${target.outerHTML}`);
}"""

# innerText leaves white space as it is in the log that a phone has folded away.
LINES = """(items) => items.map((item) =>
  item.checkVisibility() ? item.innerText : item.innerText.replace(/\\s+/g, " ").trim())"""


class TablePage:
    """`page` is a Playwright page; `frame` is the frame that holds the table, if not the page."""

    def __init__(self, page, frame=None):
        self.page = page
        self.root = (frame or page).locator(".t-table")
        self._frame = frame or page

    @classmethod
    def open(cls, page, server, table, client=None, path=""):
        """Signs in as `client`, or as nobody, and waits for the table."""
        if client:
            server.sign_in(page, client)
        page.goto(table.url + path)
        return cls(page).settle()

    @property
    def version(self):
        return int(self.root.get_attribute("data-version"))

    @property
    def status(self):
        return self.root.locator(".t-description").inner_text()

    @property
    def refusal(self):
        return self.root.locator(".t-refusal p").text_content()

    @property
    def log(self):
        """The log's lines, oldest first."""
        return self.root.locator(".t-log li").evaluate_all(LINES)[::-1]

    @property
    def buttons(self):
        return self.root.locator(".t-buttons button").all_text_contents()

    def settle(self, version=None):
        """Waits until the page is in touch, shows at least `version`, and has nothing under way."""
        self._frame.wait_for_function(
            """(version) => {
              const shown = document.querySelector(".t-table")?.dataset;
              return shown?.phase === "ready" && Number(shown.version) >= version;
            }""",
            arg=version or 1,
            polling=10,
        )
        return self

    def take_time(self):
        """As if the last tap were long ago, so that the next is no double tap."""
        self._frame.evaluate("document.querySelector('.tap-shield')?.remove()")

    def marked(self, action, **args):
        """The elements that carry exactly this mark."""
        value = json.dumps([action, args], separators=(",", ":"), ensure_ascii=False)
        quoted = json.dumps(value, ensure_ascii=False)
        return self.root.locator(f"[data-mark-{'-'.join([action, *args])}={quoted}]")

    def prefer(self, preference, value):
        """Sets one of the game's preferences, by id."""
        self.open_tab("menu")
        self.page.get_by_role("button", name="Preferences").click()
        self.page.locator(f"#preference-{preference}").select_option(str(value))
        self.page.keyboard.press("Escape")
        self.close_tab()

    def open_tab(self, name):
        """On a phone, brings up "players", "log", "chat" or "menu". A desk shows them all."""
        tab = self.root.locator(f"[data-tab={name}][aria-expanded=false]")
        if tab.is_visible():
            tab.click()

    def close_tab(self):
        for tab in self.root.locator(".t-tab[aria-expanded=true]").all():
            tab.click()

    def play(self, move, keyboard=False):
        """Makes a legal {"action", "args"} move by mouse or by keys alone. Gives the version."""
        before = self.settle().version
        self._close_dialogs(keyboard)
        prompt = self.root.get_attribute("data-prompt")
        for _ in range(100):
            target = self.root.evaluate_handle(NEXT_PRESS, move).as_element()
            assert target, f"Nothing on the page leads to {move}. Status: {self.status}"
            self._use(target, move, keyboard)
            if self.root.locator(".t-question[open]").count():
                self.press(self.root.locator(".t-question [value=yes]").element_handle(), keyboard)
                self.settle(before + 1)
            self.settle()
            assert not self.refusal, f"{move} was refused: {self.refusal}"
            if self.root.get_attribute("data-prompt") != prompt:
                return self.version
        raise AssertionError(f"{move} was never sent")

    def press(self, target, keyboard=False):
        """Clicks an element handle, or goes to it by Tab and arrows and presses Enter."""
        if keyboard:
            self._walk_to(target)
            self.page.keyboard.press("Enter")
        else:
            x, y = target.evaluate(FREE_POINT)
            box = target.evaluate("(target) => target.getBoundingClientRect().toJSON()")
            outer = target.bounding_box() if self._frame is not self.page else box
            self.page.mouse.click(x + outer["x"] - box["x"], y + outer["y"] - box["y"])

    def _use(self, target, move, keyboard):
        if target.evaluate("(target) => target.localName") not in ("input", "select"):
            self.press(target, keyboard)
            return
        form = target.evaluate_handle("(field) => field.form").as_element()
        for field in form.query_selector_all("input, select"):
            if keyboard:
                self._walk_to(field)
            kind, value = field.get_attribute("type"), move["args"][field.get_attribute("name")]
            text = value if kind == "text" else json.dumps(value, separators=(",", ":"))
            field.fill(text) if kind else field.select_option(text)
        self.press(form.query_selector("button"), keyboard)

    def _walk_to(self, target):
        for _ in range(300):
            if (key := target.evaluate(NEXT_KEY)) is None:
                return
            self.page.keyboard.press(key)
        raise AssertionError(f"No key reaches {target.evaluate('(target) => target.outerHTML')}")

    def _close_dialogs(self, keyboard):
        for button in self.root.locator(".t-dialog[open] [data-closes]").element_handles():
            self.press(button, keyboard)
