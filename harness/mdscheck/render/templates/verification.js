// The page of one or two verified maps.

document.querySelectorAll(".picture").forEach((place, i) => {
  place.append(picturePlots(DATA[i], "Your map", place.dataset.verdict === "fail"));
});
