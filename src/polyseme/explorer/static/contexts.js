// Which contexts have sentences takes a pass over the index for each noun, so it is asked late.
const inView = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    inView.unobserve(target);
    fetch(target.dataset.links).then((response) => response.json()).then((links) => {
      for (const chip of target.querySelectorAll("a")) {
        if (Object.hasOwn(links, chip.textContent)) chip.href = links[chip.textContent];
      }
    }, () => {});
  }
});
document.querySelectorAll("[data-links]").forEach((chips) => inView.observe(chips));
