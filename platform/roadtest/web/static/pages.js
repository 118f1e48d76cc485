// Live progress and keys. Every page works without them.

const POLL_MILLISECONDS = 2000;
const TYPING = "textarea, select, input:not([type=radio], [type=checkbox])";

async function follow() {
  const shown = document.querySelector("#live[data-live]");
  if (!shown) return;
  if (!document.hidden) {
    try {
      // The last thing it does: a second reload would call off one that is still on its way.
      if (!(await refresh(shown))) return location.reload();
    } catch {
      shown.classList.add("stale");
    }
  }
  setTimeout(follow, POLL_MILLISECONDS);
}

// False if only a reload brings the page up to date.
async function refresh(shown) {
  const reply = await fetch(shown.dataset.live);
  // The sign-in has ended.
  if (reply.redirected) return false;
  if (!reply.ok) throw new Error(reply.statusText);
  const sent = new DOMParser().parseFromString(await reply.text(), "text/html");
  const fresh = sent.getElementById("live");
  const ended = "reload" in shown.dataset && !fresh.dataset.live;
  if (ended && !document.activeElement.matches(TYPING)) return false;
  if (fresh.isEqualNode(shown)) return true;
  const focused = shown.contains(document.activeElement) && document.activeElement.href;
  shown.replaceWith(fresh);
  [...fresh.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
  return true;
}

let lastStop = -1;

function move(by) {
  const stops = [...document.querySelectorAll("[data-stop]")];
  const at = stops.indexOf(document.activeElement);
  lastStop = Math.max(0, Math.min(stops.length - 1, (at < 0 ? lastStop : at) + by));
  stops[lastStop]?.focus({ preventScroll: true });
  stops[lastStop]?.scrollIntoView({ block: stops[lastStop].matches("a") ? "nearest" : "start" });
}

function onKey(event) {
  const { key, target } = event;
  if (event.isComposing) return;
  const review = document.querySelector("form.review");
  const saves = review?.contains(target) ? event.ctrlKey || event.metaKey : target.matches(".step, body");
  if (key === "Enter" && saves) return review?.requestSubmit();
  if (key === "Escape" && target.matches(TYPING)) return target.blur();
  if (!keys.checked || target.matches(TYPING) || event.ctrlKey || event.metaKey || event.altKey) return;
  const letter = key.toLowerCase();
  const control = document.querySelector(`[data-key~="${CSS.escape(letter)}"]`);
  if (control) {
    event.preventDefault();
    control.focus();
    control.click();
  } else if (letter === "j" || letter === "k") {
    move(letter === "j" ? 1 : -1);
  }
}

const keys = document.getElementById("keys");
if (keys) {
  keys.checked = localStorage.getItem("keys") !== "off";
  keys.addEventListener("change", () => localStorage.setItem("keys", keys.checked ? "on" : "off"));
  document.addEventListener("keydown", onKey);
}
document.documentElement.classList.add("has-script");
setTimeout(follow, POLL_MILLISECONDS);
