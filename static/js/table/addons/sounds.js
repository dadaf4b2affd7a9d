// Plays the game's sounds for the notifications that a scene brings.

import { forThisBrowser } from "../site/memory.js";

/** A sound that takes longer than this to fetch no longer belongs to what is on the screen. */
const LATEST = 1000;

export function start(root) {
  const addresses = new Map(Object.entries(JSON.parse(root.dataset.sounds)));
  const buffers = new Map();
  let audio = null;

  const load = (type) => {
    if (!buffers.has(type)) {
      const buffer = fetch(addresses.get(type))
        .then((response) => response.arrayBuffer())
        .then((bytes) => audio.decodeAudioData(bytes))
        .catch(() => console.warn(`This browser cannot play ${addresses.get(type)}`));
      buffers.set(type, buffer);
    }
    return buffers.get(type);
  };

  // Browsers allow sound only once the page has been touched, and Safari only from that touch on.
  const wake = () => {
    if (isMuted() || navigator.userActivation?.hasBeenActive === false) return;
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume().catch(() => {});
    for (const type of addresses.keys()) load(type);
  };
  for (const name of ["click", "keydown"]) addEventListener(name, wake, { capture: true });

  const play = async (type) => {
    const asked = performance.now();
    const [buffer] = await Promise.all([load(type), audio.resume()]);
    if (!buffer || performance.now() - asked > LATEST || isMuted()) return;
    const source = new AudioBufferSourceNode(audio, { buffer });
    source.connect(audio.destination);
    source.start();
  };

  return ({ sounds }, isNews) => {
    wake();
    if (!isNews || !audio || isMuted()) return;
    for (const type of sounds) if (addresses.has(type)) play(type).catch(reportError);
  };
}

/** The studio shows several seats in frames, of which only the one in use is heard. */
function isMuted() {
  const isOn = document.getElementById("turn-sound")?.checked ?? forThisBrowser.get("turn-sound");
  return isOn === false || (window !== top && !document.hasFocus());
}
