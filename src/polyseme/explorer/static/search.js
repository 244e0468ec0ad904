// Suggests nouns as the user types. Without it, the form still finds the noun typed.
const form = document.querySelector("form.search");
const input = form.querySelector("input");
const list = form.querySelector("ul");
let chosen = -1;

function show(nouns) {
  list.replaceChildren(...nouns.map(({ word, url }, place) => {
    const option = document.createElement("li");
    Object.assign(option, { id: `suggestion-${place}`, role: "option", textContent: word });
    option.dataset.url = url;
    return option;
  }));
  list.hidden = !nouns.length;
  input.ariaExpanded = String(!list.hidden);
  choose(-1);
}

function choose(place) {
  chosen = place;
  [...list.children].forEach((option, own) => { option.ariaSelected = String(own === place); });
  input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
}

input.addEventListener("input", async () => {
  const q = input.value;
  choose(-1);
  const nouns = await fetch(`${form.dataset.suggest}?${new URLSearchParams({ q })}`)
    .then((response) => response.json())
    .catch(() => []);
  if (q === input.value && document.activeElement === input) show(nouns);
});

input.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    choose(Math.max(-1, Math.min(chosen + step, list.children.length - 1)));
  } else if (event.key === "Enter" && chosen >= 0) {
    event.preventDefault();
    location.assign(list.children[chosen].dataset.url);
  } else if (event.key === "Escape") {
    show([]);
  }
});

input.addEventListener("blur", () => show([]));
list.addEventListener("mousedown", (event) => event.preventDefault());
list.addEventListener("click", ({ target }) => target.dataset.url && location.assign(target.dataset.url));

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    input.focus();
  }
});
