// One viewer's table: plays the server's updates in order and sends the player's moves.
//
// It works on the markup of templates/table/table_dom.html, through a transport with:
//   send(name, body)  a command; resolves to {version} or {error}, rejects if it may be lost
//   resync()          asks for a full update
//   result()          resolves to the end screen's HTML
//   sendOnLeaving(name, body)  at a real-time table, sends a command from a page that is closing
// The transport hands updates to `receive`, and calls `loseTouch` when it may be missing some.
// The root element gets a "table:shown" event whenever it shows a new version.

import { Backoff } from "../backoff.js";
import { Addons } from "./addons.js";
import { animate } from "./animate.js";
import { parse, readJson, requestId, sleep } from "./dom.js";
import { Drafts } from "./drafts.js";
import { Fit } from "./fit.js";
import { Hooks } from "./hooks.js";
import { Input } from "./input.js";
import { keepingFocus } from "./keyboard.js";
import { LastMove } from "./last_move.js";
import { enableUncovering } from "./looking.js";
import { News } from "./news.js";
import { Parts } from "./parts.js";
import { Reactions } from "./reactions.js";
import { enableSheets } from "./sheets.js";
import { TableDom } from "./table_dom.js";
import { Updates } from "./updates.js";
import { ask, Widgets } from "./widgets.js";

const UPDATE_TIMEOUT = 3000;
const LONGEST_RETRY = 8000;
/** With more scenes than this waiting, the page is behind and skips the show. */
const LONGEST_QUEUE = 12;
const ENDED = ["finished", "abandoned"];
const OUTDATED = ["stale", "not_your_turn", "finished", "seat_left"];

export class Table {
  #root;
  #endingRetry = new Backoff(4000, 60_000);
  #transport;
  #words;
  #dom;
  #addons;
  #widgets;
  #fit;
  #news;
  #lastMove;
  #input;
  #parts;
  #hooks;
  #reactions;
  #confirmTurnEnd;
  #isConfirming = false;
  #actions = [];
  #loaded;
  #updates = new Updates();
  #queue = [];
  #playing = false;
  #inTouch = false;
  #shown = { version: 0, prompt: null };
  /** The request on its way: its {action}, and its {version} once the server has confirmed it. */
  #pending = null;

  /** "undo" or "restart", if it was pressed before the page had shown the player's last move. */
  #takingBack = null;
  /** Ends the wait for the scene on show. */
  #endScene = () => {};

  /**
   * `confirmTurnEnd(body)` resolves to whether a move that ends the turn is to be sent.
   * `draftMemory` has get() and set(value), for a half-made move.
   */
  constructor(root, transport, { isRealTime = false, confirmTurnEnd = null, draftMemory = null } = {}) {
    const drafts = new Drafts(draftMemory);
    this.#confirmTurnEnd = confirmTurnEnd;
    this.#root = root;
    this.#transport = transport;
    this.#words = readJson(root, ".t-words");
    this.#dom = new TableDom(root);
    this.#addons = new Addons(root, (sentence) => this.#dom.announce([sentence]));
    this.#widgets = new Widgets(root);
    this.#fit = new Fit(root);
    this.#news = new News(root);
    this.#lastMove = new LastMove(root);
    enableSheets(root);
    this.#input = new Input(root, this.#words, drafts, (move) => this.#act(move), (why) => this.tell(why));
    this.#parts = new Parts(root, this.#input);
    this.#reactions = new Reactions(root, this.#words, {
      isRealTime,
      isChoosing: () => this.#input.isChoosing,
      pass: () => this.#send("act", { action: "pass", args: {}, prompt: this.#shown.prompt }, OUTDATED),
      setStanding: (body) => this.#setStanding(body),
      sendOnLeaving: (name, body) => transport.sendOnLeaving(name, { ...body, id: requestId() }),
    });
    this.#hooks = new Hooks(root, drafts, {
      performAction: (action, args = {}) => this.#act({ action, args }),
      setButtons: (buttons) => this.#input.script({ buttons }),
    });
    this.#loaded = this.#hooks
      .load(root.dataset.script)
      .then((handles) => this.#input.script({ handles }));
    for (const name of ["undo", "restart"]) {
      this.#find(`.t-${name}`).addEventListener("click", () => {
        this.#takingBack = name;
        this.#refresh();
      });
    }
    enableUncovering(root);
    this.#find(".t-refusal button").addEventListener("click", () => this.tell(null));
    this.#fit.scale();
    this.#dom.giveRoles();
  }

  receive(update) {
    const scenes = this.#updates.read(update);
    if (!scenes) return this.resync();
    this.#queue.push(...scenes);
    if (update.full) this.#regainTouch();
    this.#play();
    this.#refresh();
  }

  /** Shows what it has received at once, without slides and pauses. */
  skipAhead() {
    for (const scene of this.#queue) scene.isSkipped = true;
    this.#endScene();
    for (const motion of this.#root.getAnimations({ subtree: true })) {
      if (Number.isFinite(motion.effect.getComputedTiming().endTime)) motion.finish();
    }
  }

  /** The version that the page has, though it may not show it yet. */
  get version() {
    return this.#updates.version;
  }

  /** Marks on the board what differs between an earlier page and the one that it shows. */
  markChanges(earlier, later) {
    this.#lastMove.compare(earlier, later);
  }

  #regainTouch() {
    this.#inTouch = true;
    this.#root.classList.remove("is-out-of-touch");
  }

  loseTouch() {
    this.#inTouch = false;
    this.#root.classList.add("is-out-of-touch");
    this.#refresh();
  }

  resync() {
    this.loseTouch();
    this.#transport.resync();
  }

  /** Shows why something was refused, until the player dismisses it or tries again. */
  tell(reason) {
    this.#find(".t-refusal").classList.toggle("is-shown", Boolean(reason));
    this.#find(".t-refusal p").textContent = reason ?? "";
  }

  #find(selector) {
    return this.#root.querySelector(selector);
  }

  async #play() {
    if (this.#playing) return;
    this.#playing = true;
    await this.#loaded;
    while (this.#queue.length) await this.#showScene(this.#queue.shift()).catch(reportError);
    this.#playing = false;
    this.#refresh();
  }

  async #showScene(scene) {
    const isFirst = this.#shown.version === 0;
    const ended = new Promise((resolve) => (this.#endScene = resolve));
    const hurry = isFirst || scene.isSkipped || document.hidden || this.#queue.length > LONGEST_QUEUE;
    const statusBefore = this.#dom.status;
    if (!isFirst && !scene.isSkipped) await this.#hooks.notify(scene.events);
    const [page] = await Promise.all([this.#parts.prepare(scene.page), this.#addons.prepare(scene.page)]);

    let facts, news;
    const change = () =>
      keepingFocus(() => {
        facts = this.#lastMove.around(() => this.#dom.draw(page), scene);
        if (isFirst || scene.goesBack) this.#lastMove.clear();
        this.#parts.update();
        news = this.#dom.write(scene.lines, scene.replacesLog);
        this.#root.classList.toggle("is-my-turn", scene.actions.length > 0);
        this.#hooks.update(scene);
        this.#actions = scene.actions;
        this.#input.update(scene.actions, scene.prompt);
        this.#reactions.update(scene, facts.state);
        this.#dom.giveRoles();
        this.#widgets.update();
        // These two measure the page, so they come after all that changes it.
        this.#news.update(scene, news.length);
        this.#fit.scale(scene.isOwn && scene.actions.length > 0);
      });
    const isStill = (piece) => this.#parts.isStill(piece);
    const arrival = hurry ? change() : animate(this.#root, change, isStill);
    const { status } = this.#dom;
    if (status !== statusBefore && !news.includes(status)) news.push(status);
    if (!isFirst) this.#dom.announce(news);
    const rolled = this.#addons.update(scene, scene.follows && !scene.isSkipped && this.#queue.length <= LONGEST_QUEUE);
    if (scene.version !== undefined) this.#arrive(scene, facts);
    await Promise.race([Promise.all([arrival, rolled]), ended]);
    if (!hurry) await Promise.race([sleep(scene.seconds * 1000), ended]);
    if (scene.version !== undefined) await this.#showEnding(ENDED.includes(scene.status));
  }

  #arrive({ version, prompt, status, actions, isOwn }, facts) {
    const isNewChoice = prompt !== this.#shown.prompt;
    this.#shown = { version, prompt };
    const myTurn = actions.length > 0;
    Object.assign(this.#root.dataset, { version, status, prompt: prompt ?? "" });
    this.#find(".t-undo").hidden = !facts.undo || status !== "playing";
    this.#find(".t-restart").hidden = !facts.restart || status !== "playing";
    if (this.#pending?.version <= version) this.#release(true);
    this.#refresh();
    if (isNewChoice) this.#fit.showChoices();
    const detail = { ...facts, version, status, myTurn, prompt, isOwn };
    this.#root.dispatchEvent(new CustomEvent("table:shown", { detail }));
  }

  /** The ranks go above the final board, and the statistics below it. */
  async #showEnding(hasEnded) {
    const ending = this.#find(".t-ending");
    if (!hasEnded) {
      ending.replaceChildren();
      this.#find(".t-statistics")?.remove();
    }
    if (!hasEnded || ending.children.length) return;
    const html = await this.#transport.result().catch(() => null);
    if (html === null) return void setTimeout(() => this.resync(), this.#endingRetry.fail());
    this.#endingRetry.succeed();
    ending.append(parse(html));
    this.#find(".t-frame").after(...ending.querySelectorAll(".t-statistics"));
    ending.scrollIntoView({ block: "nearest" });
    this.#dom.announce([ending.querySelector("h2").textContent]);
  }

  #phase() {
    if (this.#isConfirming) return "confirming";
    if (this.#pending) return this.#pending.version <= this.version ? "showing" : "pending";
    if (!this.#inTouch) return this.#shown.version ? "out-of-touch" : "loading";
    return this.#playing ? "showing" : "ready";
  }

  /** What others do beside a player, in a simultaneous state, does not interrupt their choice. */
  #mayAct() {
    const { prompt } = this.#shown;
    const isFree = !this.#pending && !this.#isConfirming;
    return this.#inTouch && isFree && prompt !== null && prompt === this.#updates.prompt;
  }

  #refresh() {
    this.#root.dataset.phase = this.#phase();
    this.#root.classList.toggle("is-waiting", !this.#mayAct());
    this.#input.enable(this.#mayAct());
    this.#reactions.enable(this.#mayAct());
    this.#takeBack();
  }

  /** It waits for the player's move to be shown, but not for its pieces to arrive. */
  #takeBack() {
    const name = this.#takingBack;
    if (!name || this.#pending || this.#shown.version < this.version) return;
    this.#takingBack = null;
    const isPossible = this.#inTouch && !this.#isConfirming && !this.#find(`.t-${name}`).hidden;
    if (isPossible) this.#send(name, { version: this.#shown.version });
  }

  async #act({ action, args }) {
    if (!this.#mayAct()) return false;
    this.#root.dispatchEvent(new CustomEvent("tap:used"));
    if (this.#reactions.holds(action)) return true;
    const body = { action, args, prompt: this.#shown.prompt, id: requestId() };
    const confirmation = this.#confirmation(body);
    if (!confirmation || (await confirmation)) return this.#send("act", body);
    this.#input.finish(action, false);
    this.#refresh();
    return false;
  }

  /** The player's answer, if the move needs one. The game's own question replaces the countdown. */
  #confirmation(body) {
    const question = this.#find(`[data-ask-before="${CSS.escape(body.action)}"]`)?.textContent;
    if (question) return ask(this.#root, question);
    const offered = this.#actions.find(({ name }) => name === body.action);
    if (!(this.#confirmTurnEnd && offered?.endsTurn && offered.matching(body.args).length)) return null;
    this.#isConfirming = true;
    this.tell(null);
    this.#refresh();
    return this.#confirmTurnEnd(body).finally(() => (this.#isConfirming = false));
  }

  /** Sends an earlier page's move again, if its decision is still open. */
  resend(body) {
    if (body.prompt === this.#shown.prompt && !this.#pending) this.#send("act", body);
  }

  /** It is no move, so the player's input goes on meanwhile. */
  async #setStanding(body) {
    const { error } = await this.#deliver("standing", { ...body, id: requestId() });
    if (error) this.tell(error.message);
    return !error;
  }

  /** Refusals with one of the `untold` codes are not shown. */
  async #send(name, body, untold = []) {
    const pending = (this.#pending = { action: body.action });
    this.tell(null);
    this.#refresh();
    const { error, version } = await this.#deliver(name, { id: requestId(), ...body });
    pending.version = version;
    if (error || version <= this.#shown.version) this.#release(!error);
    if (error && !untold.includes(error.code)) this.tell(error.message);
    if (OUTDATED.includes(error?.code)) this.resync();
    setTimeout(
      () => this.#pending === pending && this.version < version && this.resync(),
      UPDATE_TIMEOUT,
    );
    this.#refresh();
    return !error;
  }

  /** Repeats a request until it is answered. Its id makes sure that it counts once. */
  async #deliver(name, body) {
    for (const backoff = new Backoff(400, LONGEST_RETRY); ; ) {
      try {
        return await this.#transport.send(name, body);
      } catch {
        await sleep(backoff.fail());
      }
    }
  }

  #release(wasAccepted) {
    const { action } = this.#pending;
    this.#pending = null;
    if (!wasAccepted) this.#takingBack = null; // it would take back the move before
    this.#input.finish(action, wasAccepted);
  }
}
