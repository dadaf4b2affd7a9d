// Answers for a player who is asked to react, at a moment that tells nobody whether they could.
//
// Nothing here looks at what is on offer besides passing.

import { Countdown } from "./countdown.js";
import { Standing } from "./standing.js";

export class Reactions {
  #words;
  #table;
  #countdown;
  #standing;
  #saving = Promise.resolve();
  /** {prompt, state, seconds, began}, while the player is asked. */
  #asked = null;
  /** A standing answer that the player chose ahead of time. */
  #heldAnswer = null;
  #isPassHeld = false;
  #isPassDue = false;
  #mayAct = false;

  /**
   * `table` has isRealTime, isChoosing(), pass(), sendOnLeaving(name, body),
   * and setStanding({state, answer}), which resolves to whether it was accepted.
   */
  constructor(root, words, table) {
    this.#words = words;
    this.#table = table;
    const box = root.querySelector(".t-reacting");
    this.#countdown = new Countdown(box);
    this.#standing = new Standing(root, (state, answer) => this.#choose(state, answer));
    box.querySelector("button").addEventListener("click", () => this.#stop());
    root.querySelector(".t-buttons").addEventListener("input", () => this.#stop());
    addEventListener("pagehide", () => this.#leave());
  }

  /** To be called for each scene as it is shown. */
  update({ actions, prompt, standing }, state) {
    if (standing) this.#standing.update(standing);
    const seconds = actions.find(({ after }) => after !== undefined)?.after;
    if ((seconds === undefined ? undefined : prompt) === this.#asked?.prompt) return;
    this.#stop();
    this.#saveHeld();
    this.#asked = seconds === undefined ? null : { prompt, state, seconds, began: performance.now() };
    this.#standing.ask(this.#asked && state);
    if (this.#isEarly()) this.#count();
  }

  enable(mayAct) {
    this.#mayAct = mayAct;
    if (!(mayAct && this.#isPassDue)) return;
    this.#isPassDue = false;
    this.#table.pass();
  }

  /** Whether a move must wait for the countdown's end, which then sends it. */
  holds(action) {
    this.#isPassHeld = action === "pass" && this.#isEarly();
    if (this.#isPassHeld) this.#count();
    else this.#stop();
    return this.#isPassHeld;
  }

  #isEarly() {
    const { seconds, began } = this.#asked ?? {};
    return this.#table.isRealTime && performance.now() < began + seconds * 1000;
  }

  /** An early standing answer would show as an early pass, so it waits too. */
  #choose(state, answer) {
    const isTooLate = !this.#heldAnswer && !this.#isEarly();
    if (state !== this.#asked?.state || isTooLate) return this.#save(state, answer);
    this.#heldAnswer = answer === "ask" ? null : answer;
    this.#standing.preview(state, this.#heldAnswer);
    if (this.#isEarly()) this.#count();
    else this.#saveHeld();
  }

  #count() {
    const hasAnswered = this.#isPassHeld || this.#heldAnswer !== null;
    const isThinking = () => !hasAnswered && this.#table.isChoosing();
    this.#countdown.start({
      ...this.#asked,
      text: hasAnswered ? this.#words.answering : this.#words.passing,
      onTick: () => isThinking() && this.#stop(),
      onEnd: () => {
        if (this.#heldAnswer && !this.#isPassHeld) return this.#saveHeld();
        this.#isPassHeld = false;
        this.#isPassDue = !isThinking();
        this.enable(this.#mayAct);
      },
    });
  }

  /** A held standing answer stays, and is saved once the player has answered this question. */
  #stop() {
    this.#countdown.stop();
    this.#isPassHeld = this.#isPassDue = false;
  }

  #saveHeld() {
    if (this.#heldAnswer) this.#save(this.#asked.state, this.#heldAnswer);
    this.#heldAnswer = null;
  }

  #save(state, answer) {
    this.#standing.preview(state, answer);
    this.#saving = this.#saving.then(async () => {
      this.#standing.settle(state, answer, await this.#table.setStanding({ state, answer }));
    });
  }

  #leave() {
    const [{ prompt, state }, answer] = [this.#asked ?? {}, this.#heldAnswer];
    if (this.#isPassHeld) this.#table.sendOnLeaving("act", { action: "pass", prompt });
    if (answer) this.#table.sendOnLeaving("standing", { state, answer });
    this.#heldAnswer = null;
    this.#stop();
  }
}
