// Saves each decision without leaving the page, and shows it only once the server has it.
let saving = Promise.resolve();

async function save(form, decision) {
  const output = form.querySelector("output");
  const keep = form.querySelector("[data-keep]");
  const body = new URLSearchParams(new FormData(form));
  body.set("decision", decision ?? keep.value);
  try {
    const headers = { Accept: "application/json" };
    const response = await fetch(form.action, { method: "POST", body, headers, keepalive: true });
    const saved = await response.json();
    if (!response.ok) throw new Error(saved.error);
    keep.value = form.closest(".gap").dataset.decision = saved.decision;
    for (const button of form.querySelectorAll("[aria-pressed]")) {
      button.ariaPressed = String(button.value === saved.decision);
    }
    for (const count of document.querySelectorAll("[data-count]")) {
      count.textContent = saved.counts[count.dataset.count].toLocaleString("en");
    }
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
  form.addEventListener("change", () => queue());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { value, hidden } = event.submitter;
    queue(hidden ? undefined : value);
    // Undo disappears once it has worked, and would take the focus with it.
    if (value === "undecided" && !hidden) form.querySelector("[aria-pressed]").focus();
  });
}
