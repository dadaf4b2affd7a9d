// What the browser remembers. Some privacy settings refuse storage, and then nothing is.

function store(kind) {
  return {
    get(key) {
      try {
        return JSON.parse(window[kind].getItem(`turnery.${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        window[kind].setItem(`turnery.${key}`, JSON.stringify(value));
      } catch {
        // The page works without it.
      }
    },
  };
}

export const forThisTab = store("sessionStorage");
export const forThisBrowser = store("localStorage");

/** Gives the page's checkbox for sounds, if it has one. One choice holds for all tables and replays. */
export function rememberSoundSwitch() {
  const box = document.getElementById("turn-sound");
  if (!box) return null;
  box.checked = forThisBrowser.get(box.id) ?? true;
  box.addEventListener("change", () => forThisBrowser.set(box.id, box.checked));
  return box;
}
