{# What cannot wait for the page's script, or must work when the network has lost it. #}
(() => {
  const html = document.documentElement;
  html.className = "js";
  try {
    const theme = localStorage.getItem("sweepbook-theme");
    if (theme) html.dataset.theme = theme;
  } catch {}

  const started = () => window.sweepbook?.page;
  const explain = (root) => root?.querySelector(".notice")?.replaceChildren({{ words.loading | tojson }});
  {# A control that moves before the script is here leaves no number of the old state in sight. #}
  addEventListener("input", ({ target }) => {
    const root = !started() && target.closest(".control")?.closest(".illustration");
    if (!root) return;
    root.classList.add("stale", "stalled");
    root.ariaBusy = "true";
    if (target.type === "range") target.ariaValueText = target.parentNode.querySelector(".reading").textContent = "…";
    explain(root);
  });

  document.addEventListener("error", ({ target }) => (target.failed = true), true);
  const arrived = (file) => {
    try {
      return file.src ? started() : !file.failed && file.sheet?.cssRules.length;
    } catch {
      {# The host has sent the sheet from another origin. #}
      return true;
    }
  };
  {# Ask again for the script and the styles until they are here. Only a copy that comes whole takes the place of the first. #}
  async function retry(delay) {
    const parsing = document.readyState === "loading";
    const lost = [...document.querySelectorAll("[data-retry]")].filter((each) => !arrived(each));
    if (!started()) for (const [key] of new URLSearchParams(location.search)) explain(document.getElementById(key.split(/\.|--pin/)[0]));
    await Promise.allSettled(lost.map(async (old) => {
      const key = old.src ? "src" : "href", url = old[key].split("?")[0];
      if (old.src && parsing) return;
      const response = await fetch(url, { cache: "reload", signal: AbortSignal.timeout(4000 + delay) });
      if (!response.ok || /^\s*</.test(await response.text())) return;
      {# The page itself was cut short. #}
      if (old.src && !document.querySelector(".page-settings")) return document.querySelector(".stale") && location.reload();
      const copy = Object.assign(document.createElement(old.localName), { rel: old.rel, [key]: `${url}?${Date.now()}` });
      copy.dataset.retry = "";
      old.replaceWith(copy);
    }));
    if (parsing || lost.length) setTimeout(retry, delay, Math.min(2 * delay, 5000));
  }
  if (!origin.startsWith("http")) return;
  setTimeout(retry, 2500, 2000);
{% if first_files %}

  {# The link is idle from when a style sheet has come until the page is laid out, and then the fonts fill it. #}
  document.addEventListener("load", ({ target }) => {
    if (target.rel !== "stylesheet" || started()) return;
    window.earlyRequests ??= new Map({{ first_files | tojson }}.map((url) => {
      const address = {{ base | tojson }} + url, request = new AbortController();
      return [address, [request, fetch(address, { signal: request.signal, redirect: "manual" }).catch(() => {})]];
    }));
  }, true);
{% endif %}
})();
