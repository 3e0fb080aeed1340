// Reloading after a build, with the reader's place kept. The controls' state is in the address already.
(() => {
  const host = document.getElementById("_preview");
  const overlay = host.attachShadow({ mode: "open" });
  overlay.append(host.querySelector("template").content);
  const part = (selector) => overlay.querySelector(selector);
  const KEY = "sweepbook-preview";
  const LISTS = ["warning", "note"];
  const BLOCKS = "main :is(h1, h2, h3, h4, h5, h6, p, li, dt, pre, tr, summary, figcaption, .panels)";

  /** An element's words, less those that follow the controls. */
  function fixedText(element) {
    const copy = element?.cloneNode(true);
    for (const live of copy?.querySelectorAll("[data-slot]") ?? []) live.remove();
    return copy?.textContent;
  }

  /** Folds and tabs, each with its name and the property that says whether it is open. */
  function switches() {
    const seen = {};
    return [...document.querySelectorAll("details, .tabs > input")].map((element) => {
      const title = fixedText(element.querySelector("summary") ?? element.nextElementSibling);
      const name = `${element.closest(".illustration")?.id} ${element.className} ${title}`;
      seen[name] = (seen[name] ?? 0) + 1;
      return { element, name: `${name} ${seen[name]}`, property: element.matches("input") ? "checked" : "open" };
    });
  }

  /** The blocks of the text, by their words. Those that are alike are told apart by their order. */
  function blocks() {
    const found = new Map();
    for (const element of document.querySelectorAll(BLOCKS)) {
      const name = element.matches(".panels") ? element.closest("[id]").id : fixedText(element).slice(0, 200);
      found.set(name, [...(found.get(name) ?? []), element]);
    }
    return found;
  }

  /** The blocks around the top of the view, each with its distance from there: first those that are unique and near. */
  function landmarks() {
    const all = [...blocks()].flatMap(([name, elements]) =>
      elements.map((element, index) => ({ name, index, count: elements.length, element })).filter(({ element }) => element.checkVisibility()),
    );
    for (const block of all) block.top = block.element.getBoundingClientRect().top;
    const rank = ({ top, count }) => Math.abs(top) + (count > 1 || top < 0 ? innerHeight : 0);
    return all.sort((a, b) => rank(a) - rank(b)).slice(0, 40).map(({ name, index, top }) => ({ name, index, top }));
  }

  /** Load the page again, from `url` if it has been renamed. */
  function reload(url) {
    const states = switches().map(({ element, name, property }) => [name, element[property]]);
    const messages = LISTS.map((kind) => [part(`.${kind}s pre`).textContent, part(`.${kind}s`).open]);
    const place = { top: scrollY, landmarks: scrollY ? landmarks() : [], states, messages };
    sessionStorage.setItem(KEY, JSON.stringify(place));
    history.scrollRestoration = "manual";
    const path = `/${url?.split("/").map(encodeURIComponent).join("/")}`;
    const here = decodeURIComponent(location.pathname).slice(1);
    if (url && ![here, `${here}index.html`, `${here}.html`].includes(url)) location.replace(path + location.search + location.hash);
    else location.reload();
  }

  /** A fold is known by its title; one whose title was just edited, by its place. */
  function restore({ top, landmarks, states, messages }) {
    const now = switches();
    const known = new Map(states);
    now.forEach(({ element, name, property }, at) => {
      element[property] = known.get(name) ?? (now.length === states.length ? states[at][1] : element[property]);
    });
    LISTS.forEach((kind, at) => {
      [part(`.${kind}s pre`).textContent, part(`.${kind}s`).open] = messages[at];
    });
    const found = blocks();
    const landmark = landmarks.find(({ name, index }) => found.get(name)?.[index]?.checkVisibility());
    const scroll = () => {
      const moved = landmark && found.get(landmark.name)[landmark.index].getBoundingClientRect().top - landmark.top;
      scrollTo({ top: landmark ? scrollY + moved : top, behavior: "instant" });
    };
    scroll();
    // Fonts and pictures move the text as they arrive.
    addEventListener("load", async () => {
      await document.fonts.ready;
      scroll();
      history.scrollRestoration = "auto";
    });
  }

  function show(status) {
    const { building, error } = status;
    part(".stopped").hidden = true;
    part(".building").hidden = !building;
    part(".error").hidden = !error;
    if (error !== part(".error pre").textContent) part(".error").open = true;
    part(".error pre").textContent = error;
    for (const kind of LISTS) {
      const [list, texts] = [part(`.${kind}s`), status[`${kind}s`]];
      // A list that the author has closed opens again only for something new.
      list.open ||= texts.some((text) => !list.lastChild.textContent.includes(text));
      list.hidden = !texts.length;
      list.firstChild.textContent = `${texts.length} ${kind}${texts.length === 1 ? "" : "s"}`;
      list.lastChild.textContent = texts.join("\n");
    }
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
      reload(status.pages[host.dataset.page]);
    };
  }

  const place = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (place) restore(place);
  document.addEventListener("visibilitychange", listen);
  listen();
})();
