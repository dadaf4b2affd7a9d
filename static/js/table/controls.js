// Decides which buttons and fields the status bar needs for a half-made move.
//
// A control has a label and either the `move` that it sends, the `mark` that it stands for,
// or a `form` that asks for arguments. A form that `completes` some arguments makes a whole move.

import { isLegal, nextParam } from "./choice.js";
import { fill } from "./dom.js";
import { rangeLength, same, valuesOf } from "./offers.js";

const MOST_BUTTONS = 12;

export function controlsFor(choice, actions) {
  const isPass = (action) => action.after !== undefined;
  const plain = actions
    .filter((action) => !action.params.length && action.offers.length)
    .sort((a, b) => isPass(a) - isPass(b));
  const begun = choice.candidates.filter(
    (candidate) => actions.includes(candidate.action) && candidate.action.params.length,
  );
  return [
    ...begun.filter(isLegal).flatMap((candidate) => forCandidate(choice, candidate)),
    ...plain.map((action) => ({
      label: labelOf(action, {}),
      move: action.complete({}),
      secondary: choice.clicks.length > 0 || isPass(action),
    })),
  ];
}

function forCandidate(choice, candidate) {
  const { action, args, armed, open } = candidate;
  if (!armed) return [];
  const move = action.complete(args);
  const next = nextParam(candidate);
  const pick = open ?? (action.picks.includes(next) ? next : null);
  const controls = [];
  if (pick && !choice.isMarked(action, pick)) controls.push(...itemButtons(candidate, pick));
  if (pick && pick === action.params.at(-1)) controls.push(pickButton(candidate, pick, move));
  else if (move) controls.push({ label: labelOf(action, args), move });
  const ready = next && next !== pick && action.matching(args).length;
  if (ready && !isOnBoard(choice, action, next)) controls.push(...valueControls(choice, candidate));
  return controls;
}

/** A text can be typed even if the board has marks for some. */
function isOnBoard(choice, action, param) {
  return choice.isMarked(action, param) && !action.texts.includes(param);
}

function labelOf(action, args, shown = []) {
  const { name, label } = action;
  const text = label ?? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
  const words = Object.fromEntries(
    Object.keys(args).map((param) => [param, action.show(param, args[param])]),
  );
  const unnamed = shown.filter((param) => !text.includes(`{${param}}`));
  return [fill(text, words), ...unnamed.map((param) => words[param])].join(" ");
}

function pickButton({ action, args }, pick, move) {
  const { max } = action.matching(args, pick)[0][pick];
  const count = max > 1 ? `${args[pick]?.length ?? 0}/${max}` : null;
  return { label: labelOf(action, args), move, count, disabled: !move };
}

function itemButtons({ action, args }, pick) {
  const items = valuesOf(action.matching(args, pick)[0][pick]);
  return items.map((item, index) => ({
    label: action.show(pick, item),
    mark: { action: action.name, args: { [pick]: item } },
    item: `${action.name} ${pick} ${index}`,
    secondary: true,
  }));
}

/** A button for each way to fill the next parameters that have no marks, or else a form. */
function valueControls(choice, candidate) {
  const { action, args } = candidate;
  const rest = action.params.filter((name) => !(name in args));
  const end = rest.findIndex(
    (name) => isOnBoard(choice, action, name) || action.picks.includes(name),
  );
  const params = end < 0 ? rest : rest.slice(0, end);
  const offers = action.matching(args);
  const hasText = params.some((name) => offers.some((offer) => offer[name]?.$free_text));
  const ways = hasText ? null : combinations(offers, params);
  if (!ways) {
    const fields = (hasText ? params : params.slice(0, 1)).map((name) => field(action, name, offers));
    const completes = hasText && end < 0 ? args : undefined;
    return [{ label: labelOf(action, args), form: { action: action.name, fields }, completes }];
  }
  return ways.map((way) => ({
    label: labelOf(action, { ...args, ...way }, Object.keys(way)),
    mark: { action: action.name, args: way },
  }));
}

/** The distinct values of some parameters, or null if they are too many for buttons. */
function combinations(offers, params) {
  const found = [];
  for (const offer of offers) {
    let ways = [{}];
    for (const name of params) {
      if (offer[name]?.$range && rangeLength(offer[name].$range) > MOST_BUTTONS) return null;
      ways = ways.flatMap((way) =>
        valuesOf(offer[name]).map((value) => ({ ...way, [name]: value })),
      );
      if (ways.length > MOST_BUTTONS) return null;
    }
    found.push(...ways.filter((way) => !found.some((other) => same(other, way))));
    if (found.length > MOST_BUTTONS) return null;
  }
  return found;
}

function field(action, param, offers) {
  const offered = offers.map((offer) => offer[param]);
  const maxLength = Math.max(...offered.map((value) => value?.$free_text ?? 0));
  if (maxLength) return { param, maxLength };
  const ranges = offered.filter((value) => value?.$range).map((value) => value.$range);
  if (ranges.length && !combinations(offers, [param])) {
    const ends = ranges.flatMap((range) => [
      range[0],
      range[0] + (rangeLength(range) - 1) * range[2],
    ]);
    ends.push(...offered.filter(Number.isInteger));
    const step = offered.length === 1 ? Math.abs(ranges[0][2]) : 1;
    return { param, range: { min: Math.min(...ends), max: Math.max(...ends), step } };
  }
  const distinct = new Set(offered.flatMap(valuesOf).map((value) => JSON.stringify(value)));
  return { param, values: [...distinct].map((json) => [json, action.show(param, JSON.parse(json))]) };
}
