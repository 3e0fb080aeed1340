// A reader's progress on one exercise, which is kept in this browser and sent nowhere.

export class Progress {
  /** @param {HTMLElement} exercise @param {number} total How many versions it has. @param {() => void} onRestart */
  constructor(exercise, total, onRestart) {
    this.key = `sweepbook-exercise:${location.pathname.replace(/(index)?(\.html)?$/, "")}:${exercise.dataset.key}`;
    this.total = total;
    this.line = /** @type {HTMLElement} */ (exercise.querySelector(".exercise-progress"));
    /** The versions that have been solved. @type {Set<number>} */
    this.solved = new Set(this.stored());
    this.line.querySelector("button").onclick = () => {
      this.solved.clear();
      this.save();
      onRestart();
    };
    this.show();
  }

  /** @returns {number[]} */
  stored() {
    try {
      return JSON.parse(localStorage.getItem(this.key)).filter((/** @type {number} */ version) => version < this.total);
    } catch {
      return [];
    }
  }

  /** @param {number} version */
  add(version) {
    // Another tab may have solved others.
    this.solved = new Set([...this.solved, ...this.stored(), version]);
    this.save();
  }

  save() {
    this.show();
    try {
      if (this.solved.size) localStorage.setItem(this.key, JSON.stringify([...this.solved]));
      else localStorage.removeItem(this.key);
    } catch {
      // A browser may refuse to keep anything. Progress then lasts as long as the page.
    }
  }

  show() {
    const parts = { count: String(this.solved.size), total: String(this.total) };
    this.line.hidden = !this.solved.size;
    this.line.firstElementChild.textContent = sweepbook.word(this.total > 1 ? "exercise_progress" : "exercise_solved", parts);
  }
}
