document.documentElement.className = "js";
try { const theme = localStorage.getItem("sweepbook-theme"); if (theme) document.documentElement.dataset.theme = theme; } catch {}
