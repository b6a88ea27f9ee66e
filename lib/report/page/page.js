// Filters the findings by the pressed buttons and the search box.
"use strict";

const findings = [...document.querySelectorAll(".finding")];
const buttons = [...document.querySelectorAll("nav button")];
const search = document.getElementById("search");
const keys = ["severity", "check", "file"];
// The value that is chosen for each key, if one is.
const chosen = {};

function update() {
  const text = search.value.toLowerCase();
  // What each button would show if it were pressed.
  const counts = new Map();
  for (const finding of findings) {
    const isFound = finding.firstElementChild.textContent.toLowerCase().includes(text);
    const missed = keys.filter((key) => chosen[key] && chosen[key] !== finding.dataset[key]);
    finding.hidden = !isFound || missed.length > 0;
    for (const key of keys) {
      const id = `${key}:${finding.dataset[key]}`;
      if (isFound && missed.every((other) => other === key)) {
        counts.set(id, (counts.get(id) ?? 0) + 1);
      }
    }
  }
  for (const button of buttons) {
    const count = counts.get(`${button.name}:${button.value}`) ?? 0;
    button.lastElementChild.textContent = count;
    button.classList.toggle("empty", count === 0);
    button.setAttribute("aria-pressed", chosen[button.name] === button.value);
  }
  for (const row of document.querySelectorAll("tr[data-file]")) {
    row.hidden = Boolean(chosen.file) && chosen.file !== row.dataset.file;
  }
  const shown = findings.filter((finding) => !finding.hidden).length;
  document.getElementById("shown").textContent = `${shown} of ${findings.length}`;
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    chosen[button.name] = chosen[button.name] === button.value ? undefined : button.value;
    update();
  });
}
search.addEventListener("input", update);
update();
