// Saves each decision without leaving the page, and shows it only once the server has it.
let saving = Promise.resolve();

// Rows that no longer pass the filter make room for later ones, which the next page would skip.
function keepPlace() {
  const { status } = document.querySelector("#counts").dataset;
  const next = document.querySelector("a[rel=next]");
  if (next && status && document.querySelector(`.gap:not([data-decision=${status}])`)) {
    next.href = location.pathname + location.search;
  }
}

async function save(form, decision) {
  const output = form.querySelector("output");
  const { note } = form.elements;
  const body = new URLSearchParams(new FormData(form));
  body.set("decision", decision);
  // An untouched note is not sent, lest it replace one written since in another window.
  if (note.value === note.defaultValue) body.delete("note");
  if (!decision && !body.has("note")) return;
  try {
    const headers = { Accept: "application/json" };
    const response = await fetch(form.action, { method: "POST", body, headers, keepalive: true });
    const saved = await response.json();
    if (!response.ok) throw new Error(saved.error);
    note.defaultValue = body.get("note") ?? note.defaultValue;
    form.closest(".gap").dataset.decision = saved.decision;
    for (const button of form.querySelectorAll("[aria-pressed]")) {
      button.ariaPressed = String(button.value === saved.decision);
    }
    for (const count of document.querySelectorAll("[data-count]")) {
      count.textContent = saved.counts[count.dataset.count].toLocaleString("en");
    }
    keepPlace();
    output.className = "";
    output.value = `Saved as ${saved.decision}`;
  } catch (error) {
    output.className = "notice";
    output.value = `Not saved. ${error instanceof TypeError ? "The explorer has stopped." : error.message}`;
  }
}

for (const form of document.querySelectorAll("form.decide")) {
  // One at a time, so that a note and the click that follows it arrive in that order.
  const queue = (decision) => { saving = saving.then(() => save(form, decision)); };
  form.addEventListener("change", () => queue(""));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { value } = event.submitter;
    queue(value);
    // Undo disappears once it has worked, and would take the focus with it.
    if (value === "undecided") form.querySelector("[aria-pressed]").focus();
  });
}
