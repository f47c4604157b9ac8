// The page of an inspected table.

const shown = DATA.axes > 2 ? `The first two of the classical map's ${DATA.axes} axes` : "The classical map";
document.getElementById("plots").append(
  mapPlot(DATA.points, DATA.names, `${shown}, in the table's units.`),
  spectrumPlot(DATA.spectrum, "The eigenvalues, relative to the largest in size."),
  shepardPlot(DATA.shepard),
);
