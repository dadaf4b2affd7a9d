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
