// How long a page waits before it tries again, and for an answer. Both grow with each failure, so
// that a server which is starting or overloaded is asked less, and its late answers still count.

const LONGEST_TIMEOUT = 60_000;

/** Between half of it and all of it, so that pages which failed together do not return together. */
export function jitter(milliseconds) {
  return milliseconds * (0.5 + Math.random() / 2);
}

export class Backoff {
  #first;
  #longest;
  #failures = 0;

  constructor(first, longest) {
    this.#first = first;
    this.#longest = longest;
  }

  /** Counts a failure, and gives the milliseconds to wait. */
  fail() {
    return jitter(Math.min(this.#longest, this.#first * 2 ** this.#failures++));
  }

  succeed() {
    this.#failures = 0;
  }

  /** The time to allow for an answer, given what is usual. */
  timeout(usual) {
    return Math.min(LONGEST_TIMEOUT, usual * 1.5 ** this.#failures);
  }
}
