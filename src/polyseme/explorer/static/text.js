// Refuses an oversized passage before it is sent, and says when one is being read.
const form = document.querySelector("#passage");
const area = form.querySelector("textarea");
const output = form.querySelector("output");
const limit = Number(area.dataset.limit);

area.addEventListener("input", () => {
  const message = `This passage has over ${limit.toLocaleString("en")} characters. Shorten it, `
    + "or save it as a file for `polyseme tag`, which takes any length.";
  area.setCustomValidity(area.value.length > limit ? message : "");
});
area.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
form.addEventListener("submit", () => { output.value = "Reading…"; });
window.addEventListener("pageshow", () => { output.value = ""; });
