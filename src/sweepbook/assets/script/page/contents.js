// The list of contents: it marks the section in view, and a narrow screen can open it at any illustration.

/** @param {HTMLElement} contents */
export function startContents(contents) {
  contents.addEventListener("click", ({ target }) => target.closest("a") && contents.hidePopover?.());
  const opener = document.querySelector(".contents-button");
  for (const header of opener ? document.querySelectorAll(".illustration > header") : []) header.prepend(opener.cloneNode(true));

  const links = [...contents.querySelectorAll('ol ol a[href^="#"]')];
  const begun = ({ hash }) => document.getElementById(decodeURIComponent(hash.slice(1)))?.getBoundingClientRect().top < innerHeight / 3;
  let marked;
  const mark = () => {
    const link = links.findLast(begun);
    if (link === marked) return;
    marked?.removeAttribute("aria-current");
    (marked = link)?.setAttribute("aria-current", "location");
  };
  addEventListener("scroll", mark);
  addEventListener("load", mark);
}
