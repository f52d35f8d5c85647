const save = {
  svg(chart, name) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(chart)], { type: "image/svg+xml" }));
    link.download = name + ".svg";
    link.click();
  },
  // Prints the chart alone, on a page of its own size.
  pdf(chart) {
    const alone = document.createElement("div");
    const paper = document.createElement("style");
    alone.id = "alone";
    paper.textContent = `@page { margin: 0; size: ${chart.getAttribute("width")} ${chart.getAttribute("height")} }`;
    alone.append(paper, chart.cloneNode(true));
    document.body.append(alone);
    addEventListener("afterprint", () => alone.remove(), { once: true });
    print();
  },
};

for (const button of document.querySelectorAll("[data-save]")) {
  const figure = button.closest("figure");
  button.addEventListener("click", () => save[button.dataset.save](figure.querySelector("svg"), figure.dataset.name));
}
