// Conveniences only: every page works without this.

const REFRESH_MS = 20_000;

/**
 * Listens on the document, so that it outlives a refresh of the page's content.
 * @param {string} type
 * @param {string} selector
 * @param {(element: HTMLElement) => unknown} act
 */
function on(type, selector, act) {
  document.addEventListener(type, ({ target }) => {
    const element = target instanceof Element && target.closest(selector);
    if (element) act(/** @type {HTMLElement} */ (element));
  });
}

on("click", "[data-copy]", async (button) => {
  const code = /** @type {Element} */ (button.previousElementSibling);
  getSelection()?.selectAllChildren(code);
  // Browsers offer the clipboard only over HTTPS and on localhost.
  const copying = navigator.clipboard?.writeText(code.textContent ?? "");
  const isCopied = await copying?.then(() => true, () => false);
  button.textContent = isCopied ? "Copied" : "Selected";
  document.querySelector("#announcement")?.replaceChildren(button.textContent);
  setTimeout(() => (button.textContent = "Copy"), 2000);
});

// A version, and those suggested, belong to the application that was chosen before.
on("change", "[data-clears]", (select) => {
  const input = select.closest("form")?.elements.namedItem(select.dataset.clears ?? "");
  if (!(input instanceof HTMLInputElement)) return;
  input.value = "";
  input.list?.replaceChildren();
});

/** @param {string} [name] The application whose lines stand out in the network. */
function highlight(name) {
  for (const edge of document.querySelectorAll(".edge")) {
    const ends = [edge.getAttribute("data-from"), edge.getAttribute("data-to")];
    edge.classList.toggle("near", name !== undefined && ends.includes(name));
  }
}
for (const type of ["pointerover", "focusin"]) on(type, ".node", (node) => highlight(node.dataset.name));
for (const type of ["pointerout", "focusout"]) on(type, ".node", () => highlight());

on("input", "form", (form) => form.toggleAttribute("data-edited", true));

/** Brings a page that is kept open up to date, or says that it no longer is. */
async function refresh() {
  const main = document.querySelector("main[data-live]");
  if (!main || document.hidden) return;
  const signal = AbortSignal.timeout(REFRESH_MS);
  const answer = await fetch(location.href, { signal }).catch(() => undefined);
  const html = answer?.ok ? await answer.text().catch(() => "") : "";
  const page = new DOMParser().parseFromString(html, "text/html");
  const fresh = page.querySelector("main[data-live]");
  if (fresh?.innerHTML === shown) return main.removeAttribute("data-stale");
  // What somebody is typing, or tabbing through, is not taken from under them.
  if (!fresh || main.querySelector("[data-edited], :focus-visible")) {
    return main.setAttribute("data-stale", "This page may be out of date. Reload it.");
  }
  shown = fresh.innerHTML;
  document.title = page.title;
  main.replaceWith(fresh);
}

let shown = document.querySelector("main")?.innerHTML;
setInterval(refresh, REFRESH_MS);
document.addEventListener("visibilitychange", refresh);

// On a phone the sections scroll sideways.
const section = document.querySelector(".top [aria-current]");
if (section instanceof HTMLElement) section.parentElement?.scrollTo(section.offsetLeft - innerWidth / 3, 0);
