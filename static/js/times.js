// Rewrites the moments that site/web/times.py marked, in the reader's own time zone.

const language = document.documentElement.lang || "en";
// The reader's region knows whether the day comes first, and how many hours a clock has.
const locale = navigator.languages.find((tag) => tag.startsWith(`${language}-`) && isLocale(tag)) ?? language;
const STYLES = { date: { dateStyle: "medium" }, datetime: { dateStyle: "medium", timeStyle: "short" } };
const UNITS = { year: 365 * 86400, month: 30 * 86400, week: 7 * 86400, day: 86400, hour: 3600, minute: 60 };
const REFRESH = 30_000;
const formats = {};

function isLocale(tag) {
  return /^[a-z]+-[a-z]{2}$/i.test(tag);
}

function absolute(kind, moment) {
  return (formats[kind] ??= new Intl.DateTimeFormat(locale, STYLES[kind])).format(moment);
}

/** Null for the last minute, which the server has a word for. */
function relative(moment) {
  const seconds = (moment - Date.now()) / 1000;
  const [unit, length] = Object.entries(UNITS).find(([, each]) => Math.abs(seconds) >= each) ?? [];
  if (!unit) return null;
  return (formats.relative ??= new Intl.RelativeTimeFormat(locale)).format(Math.round(seconds / length), unit);
}

function show({ withRelative }) {
  for (const element of document.querySelectorAll("[data-time]")) {
    const moment = new Date(element.getAttribute("datetime"));
    const kind = element.dataset.time;
    if (Number.isNaN(moment.getTime()) || !(kind in STYLES || kind === "relative")) continue;
    if (kind !== "datetime") element.setAttribute("title", absolute("datetime", moment));
    const text = kind === "relative" ? withRelative && relative(moment) : absolute(kind, moment);
    // The node itself stays, so that morph.js still knows it.
    const node = element.firstChild;
    if (text && node && node.data !== text) node.data = text;
  }
}

show({ withRelative: false });
new MutationObserver(() => show({ withRelative: false })).observe(document.body, {
  childList: true,
  characterData: true,
  attributeFilter: ["datetime"],
  subtree: true,
});
setInterval(() => show({ withRelative: true }), REFRESH);
