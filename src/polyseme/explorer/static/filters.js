// Keeps a form of filters honest: it offers only what applies, and downloads what it shows.
for (const label of document.querySelectorAll("[data-needs]")) {
  const field = label.querySelector("input, select");
  const [name, ...values] = label.dataset.needs.split(" ");
  const other = field.form.elements[name];
  const update = () => { label.hidden = field.disabled = !values.includes(other.value); };
  other.addEventListener("change", update);
  addEventListener("pageshow", update);
}

for (const link of document.querySelectorAll("a[data-filters]")) {
  const form = document.getElementById(link.dataset.filters);
  const query = () => String(new URLSearchParams(new FormData(form)));
  const applied = query();
  link.addEventListener("click", (event) => {
    if (query() === applied) return;
    if (!form.reportValidity()) return event.preventDefault();
    // A link that is marked as a download outlives the page, which then catches up with the form.
    Object.assign(link, { search: `${query()}&format=csv`, download: "" });
    setTimeout(() => form.requestSubmit());
  });
}
