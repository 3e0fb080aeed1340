"""Large sweeps on a phone's link and processor: opening, dragging each slider, and memory in a long visit.

uv run bench/phone.py
"""

import tempfile
import time
from pathlib import Path

from measure import (
    PHONE_LINK,
    SWEEPBOOK,
    as_on_a_phone,
    chromium,
    metric,
    new_page,
    print_table,
    served,
    timed,
)
from race import write_book

IDLE_MS, DRAG_MS = 3000, 2000

DRAG = """async ([axis, duration]) => {
    const root = document.getElementById("race"), input = root.querySelectorAll("[type=range]")[axis];
    const started = performance.now();
    let moves = 0, late = 0;
    while (input.value !== input.max) {
        await new Promise(requestAnimationFrame);
        const stop = Math.min(Math.round(((performance.now() - started) / duration) * input.max), input.max);
        if (stop === Number(input.value)) continue;
        input.value = stop;
        input.dispatchEvent(new Event("input", {bubbles: true}));
        moves += 1;
        late += root.getAttribute("aria-busy") === "true";
    }
    return `${moves - late} of ${moves}`;
}"""
WANDER = """async (jumps) => {
    const root = document.getElementById("race"), inputs = [...root.querySelectorAll("[type=range]")];
    for (let jump = 0; jump < jumps; jump++) {
        for (const input of inputs) input.value = Math.round(Math.random() * input.max);
        inputs[0].dispatchEvent(new Event("input", {bubbles: true}));
        do await new Promise(requestAnimationFrame); while (root.getAttribute("aria-busy") === "true");
    }
}"""


def visit(browser, site):
    with served(site) as (url, _):
        page, session = new_page(browser, 360, 740)
        as_on_a_phone(session)
        started = time.perf_counter()
        page.goto(url + "index.html")
        page.wait_for_selector(".js-plotly-plot")
        taken_over = time.perf_counter() - started
        painted = page.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime") / 1000
        drags = []
        for axis in range(3):
            page.wait_for_timeout(IDLE_MS)
            drags.append(page.evaluate(DRAG, [axis, DRAG_MS]))
        session.send(
            "Network.emulateNetworkConditions", PHONE_LINK | {"latency": 0, "downloadThroughput": -1}
        )
        session.send("Emulation.setCPUThrottlingRate", {"rate": 1})
        heaps = []
        for _ in range(3):
            page.evaluate(WANDER, 200)
            session.send("HeapProfiler.collectGarbage")
            heaps.append(f"{metric(session, 'JSHeapUsedSize') / 1e6:.0f}")
        page.close()
    return [f"{painted:.1f} s", f"{taken_over:.1f} s", ", ".join(drags), ", ".join(heaps)]


if __name__ == "__main__":
    rows = []
    with chromium() as browser:
        for name in ("ringing-10000", "ringing-100000"):
            with tempfile.TemporaryDirectory() as folder:
                timed([*SWEEPBOOK, "build", write_book(Path(folder), name)], repeat=1)
                rows.append([name, *visit(browser, Path(folder, "site"))])
    header = [
        "",
        "first paint",
        "Plotly has taken over",
        "moves drawn at once, by slider",
        "heap after 200, 400, 600 jumps, MB",
    ]
    print_table(header, rows)
