// Saves each decision without leaving the page, and shows it only once the server has it.
const forms = [...document.querySelectorAll("form.decide")];
const headers = { Accept: "application/json" };
// A click also fetches what others decided, too late for the user to have read it.
const TIME_TO_NOTICE = 700;
let queue = Promise.resolve();

// One request at a time, so that a note and the click that follows it arrive in that order.
const inTurn = (job) => { queue = queue.then(job); };
const keyOf = ({ elements }) => `note ${elements.word.value} ${elements.missing.value}`;
const unsaved = ({ elements }) => elements.note.value !== elements.seen_note.value;

async function ask(options) {
  const response = await fetch(location.href, { headers, cache: "no-store", ...options });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// Shows the file as it now is, but leaves alone any note that is being written.
function show({ counts, gaps }) {
  for (const count of document.querySelectorAll("[data-count]")) {
    count.textContent = counts[count.dataset.count].toLocaleString("en");
  }
  for (const form of forms) {
    const { word, missing, note, seen_note, seen_decision } = form.elements;
    const now = gaps.find((gap) => gap.word === word.value && gap.missing === missing.value);
    const decision = now?.decision ?? "undecided";
    if (decision !== seen_decision.value) {
      form.changed = { from: seen_decision.value, at: performance.now() };
      form.querySelector("output").value = `Saved as ${decision}`;
    }
    form.closest(".gap").dataset.decision = seen_decision.value = decision;
    for (const button of form.querySelectorAll("[aria-pressed]")) {
      button.ariaPressed = String(button.value === decision);
    }
    if (!unsaved(form)) {
      note.value = seen_note.value = now?.note ?? "";
      sessionStorage.removeItem(keyOf(form));
    }
  }
}

async function save(form, decision = "", clicked = Infinity) {
  if (!decision && !unsaved(form)) return;
  const output = form.querySelector("output");
  const body = new URLSearchParams(new FormData(form));
  body.set("decision", decision);
  if (clicked < form.changed?.at + TIME_TO_NOTICE) body.set("seen_decision", form.changed.from);
  const sent = form.elements.note.value;
  try {
    const state = await ask({ method: "POST", body, keepalive: true });
    form.elements.seen_note.value = sent;
    show(state);
    if (decision) delete form.changed;
    output.className = state.clash ? "notice" : "";
    output.value = state.clash || `Saved as ${form.elements.seen_decision.value}`;
  } catch (error) {
    output.className = "notice";
    output.value = `Not saved. ${error instanceof TypeError ? "The explorer has stopped." : error.message}`;
  }
}

for (const form of forms) {
  const { note, seen_note } = form.elements;
  // A reload may overtake the request that saves a note, so the tab keeps a draft.
  note.addEventListener("input", () => {
    sessionStorage.setItem(keyOf(form), JSON.stringify([note.value, seen_note.value]));
  });
  const draft = sessionStorage.getItem(keyOf(form));
  if (draft) [note.value, seen_note.value] = JSON.parse(draft);
  note.addEventListener("blur", () => inTurn(() => save(form)));
  note.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    inTurn(() => save(form));
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { value } = event.submitter;
    inTurn(() => save(form, value, event.timeStamp));
    // Undo disappears once it has worked, and would take the focus with it.
    if (value === "undecided") form.querySelector("[aria-pressed]").focus();
  });
}

function catchUp() {
  forms.forEach((form) => inTurn(() => save(form)));
  inTurn(() => ask().then(show, () => {}));
}

addEventListener("pageshow", catchUp);
addEventListener("focus", catchUp);
addEventListener("pagehide", () => forms.forEach((form) => save(form)));
