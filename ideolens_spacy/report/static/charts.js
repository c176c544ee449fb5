"use strict";
// Draws each figure with Plotly. The figures themselves are made in Python.
(() => {
  // The mode bar stays off: one of its buttons uploads the chart.
  const config = { displayModeBar: false, showSendToCloud: false, responsive: true, doubleClick: false };
  for (const element of document.querySelectorAll(".chart")) {
    const { data, layout } = JSON.parse(element.dataset.figure);
    element.style.height = `${layout.height}px`;
    Plotly.newPlot(element, data, layout, config);
    element.on("plotly_click", ({ points: [point] }) => {
      if (point.customdata) document.dispatchEvent(new CustomEvent("choose-group", { detail: point.customdata }));
    });
  }
})();
