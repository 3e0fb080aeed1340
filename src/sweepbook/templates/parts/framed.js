// A page in a frame tells its host how tall it is, in the message that course systems know from LTI.
const cell = document.body.classList.contains("in-cell") ? window.frameElement : null;
const light = cell?.ownerDocument.body.dataset.jpThemeLight;
if (light) document.documentElement.dataset.theme = light === "true" ? "light" : "dark";
if (parent !== window) {
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    if (!height) return;
    if (cell) cell.style.height = `${height}px`;
    else parent.postMessage(JSON.stringify({ subject: "lti.frameResize", height }), "*");
  }).observe(document.body);
}
