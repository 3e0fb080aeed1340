// Reloading after a build, with the reader's place kept. The controls' state is in the address already.
(() => {
  const host = document.getElementById("_preview");
  const overlay = host.attachShadow({ mode: "open" });
  overlay.append(host.querySelector("template").content);
  const part = (selector) => overlay.querySelector(selector);
  const KEY = `sweepbook-preview:${location.pathname}`;

  /** Folds and tabs, each with its name and the property that says whether it is open. */
  function switches() {
    const seen = {};
    return [...document.querySelectorAll("details, .tabs > input"), part(".warnings")].map((element) => {
      const title = element.querySelector("summary") ?? element.nextElementSibling;
      const fixed = title?.cloneNode(true);
      fixed?.querySelectorAll("[data-slot]").forEach((live) => live.remove());
      const name = `${element.closest(".illustration")?.id} ${element.className} ${fixed?.textContent}`;
      seen[name] = (seen[name] ?? 0) + 1;
      return { element, name: `${name} ${seen[name]}`, property: element.matches("input") ? "checked" : "open" };
    });
  }

  function reload() {
    const states = switches().map(({ element, name, property }) => [name, element[property]]);
    sessionStorage.setItem(KEY, JSON.stringify({ top: scrollY, states }));
    history.scrollRestoration = "manual";
    location.reload();
  }

  /** A fold is known by its title; one whose title was just edited, by its place. */
  function restore({ top, states }) {
    const now = switches();
    const known = new Map(states);
    now.forEach(({ element, name, property }, at) => {
      const inPlace = now.length === states.length || at === now.length - 1;
      element[property] = known.get(name) ?? (inPlace ? states.at(at - now.length)[1] : element[property]);
    });
    const scroll = () => scrollTo({ top, behavior: "instant" });
    scroll();
    // Fonts and pictures move the text as they arrive.
    addEventListener("load", async () => {
      await document.fonts.ready;
      scroll();
      history.scrollRestoration = "auto";
    });
  }

  function show({ building, error, warnings }) {
    part(".stopped").hidden = true;
    part(".building").hidden = !building;
    part(".error").hidden = !error;
    if (error !== part(".error pre").textContent) part(".error").open = true;
    part(".error pre").textContent = error;
    part(".warnings").hidden = !warnings.length;
    part(".warnings summary").textContent = `${warnings.length} warning${warnings.length === 1 ? "" : "s"}`;
    part(".warnings pre").textContent = warnings.join("\n");
  }

  // A browser allows six connections to a host, so a hidden tab gives its own up.
  let events;
  function listen() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(host.dataset.events);
    events.onerror = () => (part(".stopped").hidden = false);
    events.onmessage = ({ data }) => {
      const status = JSON.parse(data);
      if (!status.version || status.version === host.dataset.version) return show(status);
      events.close();
      reload();
    };
  }

  const place = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (place) restore(place);
  document.addEventListener("visibilitychange", listen);
  listen();
})();
