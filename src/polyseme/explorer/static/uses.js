// Tagging a sample takes a moment, so the noun's page does not wait for it.
const place = document.querySelector("#uses");
const link = place.querySelector("a");
const note = place.querySelector("output");
note.value = "Reading its mentions…";
try {
  const response = await fetch(link.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (response.ok) place.replaceWith(page.querySelector("#uses"));
  else note.value = page.querySelector("main p").textContent;
} catch {
  note.value = "The explorer did not answer.";
}
