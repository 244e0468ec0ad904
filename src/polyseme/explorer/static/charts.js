// Draws the library's Vega-Lite charts, and makes their marks reachable by keyboard.
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// `ast` interprets Vega's expressions, since the page's policy forbids compiling them.
const OPTIONS = { ast: true, actions: false, defaultStyle: false, renderer: "svg", tooltip: false };
const specOf = (figure) => JSON.parse(figure.querySelector("script").textContent);
const tip = Object.assign(document.createElement("dl"), { className: "tip", hidden: true });
document.body.append(tip);

// Vega's own tooltip writes HTML and a style sheet; this one writes only text.
function showTip(fields, x, y) {
  const shown = Object.entries(fields ?? {}).filter(([, value]) => value && value !== "null");
  const cell = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  tip.replaceChildren(...shown.flatMap(([name, value]) => [cell("dt", name), cell("dd", value)]));
  tip.hidden = !shown.length;
  const { width, height } = tip.getBoundingClientRect();
  tip.style.left = `${Math.max(4, Math.min(x + 14, innerWidth - width - 20))}px`;
  tip.style.top = `${y + height + 18 > innerHeight ? y - height - 14 : y + 14}px`;
}

function centre(mark) {
  const { x, y, width, height } = mark.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

// The nearest mark in a direction; straying sideways counts for more than going far.
function neighbour(marks, from, [dx, dy]) {
  const [x0, y0] = centre(from);
  let best = from, least = Infinity;
  for (const mark of marks) {
    const [x, y] = centre(mark);
    const along = (x - x0) * dx + (y - y0) * dy;
    const cost = along + 3 * Math.abs((x - x0) * dy + (y - y0) * dx);
    if (along > 0.01 && cost < least) [best, least] = [mark, cost];
  }
  return best;
}

// The chart is one stop for Tab, and the arrow keys move within it.
function reachByKeyboard(plot) {
  const marks = [...plot.querySelectorAll(".role-mark > *")].filter((mark) => mark.__data__?.tooltip);
  marks.forEach((mark, place) => {
    mark.tabIndex = place ? -1 : 0;
    mark.role = mark.__data__.href ? "link" : "img";
    mark.ariaLabel = Object.values(mark.__data__.tooltip).join(", ");
    mark.parentNode.ariaHidden = null;
  });
  plot.onkeydown = (event) => {
    const mark = event.target;
    if (event.key === "Escape") showTip();
    if (event.key === "Enter" && mark.__data__.href) location.assign(mark.__data__.href);
    if (!STEPS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = neighbour(marks, mark, STEPS[event.key]);
    mark.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  };
}

// Names were placed for the chart's full width, and may collide on a narrow screen.
function thinLabels(plot) {
  const boxes = (selector) => [...plot.querySelectorAll(selector)].map((mark) => [mark, mark.getBoundingClientRect()]);
  const taken = boxes(".mark-symbol.role-mark path").map(([, box]) => box);
  const overlap = (a, b) => Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top);
  for (const [label, box] of boxes(".mark-text.role-mark text")) {
    if (taken.some((other) => overlap(box, other) > 3)) label.setAttribute("visibility", "hidden");
    else taken.push(box);
  }
}

async function draw(figure) {
  const plot = figure.querySelector(".plot");
  const spec = specOf(figure);
  spec.config.axis.labelLimit = spec.config.legend.labelLimit = 160;
  const fits = !figure.classList.contains("fixed");
  if (fits && spec.facet) {
    spec.spec.width = Math.min(spec.spec.width, plot.clientWidth - 195);
  } else if (fits && spec.height.step) {
    spec.width = Math.min(spec.width, plot.clientWidth - 120);
  } else if (fits) {
    if (spec.height === spec.width) spec.height = Math.min(spec.height, plot.clientWidth - 40);
    Object.assign(spec, { width: plot.clientWidth, autosize: { type: "fit-x", contains: "padding" } });
  }
  spec.config.legend.columns = Math.floor(plot.clientWidth / (spec.facet ? 130 : 100));
  figure.view?.finalize();
  const { view } = await vegaEmbed(plot, spec, {
    ...OPTIONS,
    tooltip: (_, event, item, fields) => showTip(fields, event?.clientX, event?.clientY),
  });
  figure.view = view;
  thinLabels(plot);
  reachByKeyboard(plot);
  figure.dataset.drawn = plot.clientWidth;
}

// Drawn again at full size, with a title that says what the page around it did.
async function save(figure, type) {
  const { name, title, sample } = figure.dataset;
  const spec = specOf(figure);
  if (title) spec.title = { text: title, subtitle: sample, anchor: "start" };
  const { view } = await vegaEmbed(document.createElement("div"), spec, OPTIONS);
  const link = document.createElement("a");
  link.href = await view.toImageURL(type, type === "png" ? 3 : 1);
  link.download = `${name}.${type}`;
  link.click();
  view.finalize();
}

for (const figure of document.querySelectorAll("figure.chart")) {
  const plot = figure.querySelector(".plot");
  let drawing = Promise.resolve();
  new ResizeObserver(() => {
    drawing = drawing.then(() => figure.dataset.drawn !== String(plot.clientWidth) && draw(figure));
  }).observe(plot);
  plot.addEventListener("focusin", ({ target }) => showTip(target.__data__?.tooltip, ...centre(target)));
  plot.addEventListener("focusout", () => showTip());
  figure.addEventListener("click", ({ target }) => target.dataset.save && save(figure, target.dataset.save));
}
