// Sizes each slide's text in the browser's own fonts, and then hands the slides to reveal.js.
"use strict";

// Each is a size of text and a gap between things, in pixels. A slide takes the first that fits.
const SPACINGS = [[32, 36], [32, 22], [30, 18], [28, 16], [26, 14], [24, 10]];
const NARROWEST_LETTER = 11.5; // Wide code is condensed as far as a narrow typeface, and never wrapped.
const SMALLEST_FIGURE = 0.885; // At this scale, the smallest labels of a lesson's figure are 24 px.

function scaleOf(picture) {
  return Math.min(picture.clientWidth / picture.naturalWidth, picture.clientHeight / picture.naturalHeight);
}

function fitCode(pre) {
  const code = pre.firstElementChild;
  pre.classList.remove("wide", "scrolls");
  code.style.scale = "";
  if (code.offsetWidth <= pre.clientWidth) return;
  pre.classList.add("wide");
  const letters = Math.max(...code.innerText.split("\n").map((line) => line.length));
  const width = Math.max(pre.clientWidth, letters * NARROWEST_LETTER);
  code.style.scale = `${Math.min(1, width / code.offsetWidth)} 1`;
  pre.classList.toggle("scrolls", Math.min(width, code.offsetWidth) > pre.clientWidth);
}

// What does not fit even at the smallest size can be scrolled.
function fit(slide) {
  const content = slide.querySelector(".content");
  slide.style.display = "block";
  for (const [size, gap] of SPACINGS) {
    content.style.fontSize = `${size}px`;
    content.style.setProperty("--gap", `${gap}px`);
    content.querySelectorAll("pre").forEach(fitCode);
    const isLegible = [...content.querySelectorAll("img")].every((each) => scaleOf(each) >= SMALLEST_FIGURE);
    if (isLegible && content.scrollHeight <= content.clientHeight && content.scrollWidth <= content.clientWidth) break;
  }
  slide.style.display = "";
}

// reveal.js lays out pages for printing only at an address of its own.
const printing = new URLSearchParams(location.search);
addEventListener("keydown", (event) => {
  if (event.key === "p" && (event.ctrlKey || event.metaKey) && !printing.has("print-pdf")) {
    event.preventDefault();
    location.search = "?print-pdf&now";
  }
});

Promise.allSettled([...document.images].map((picture) => picture.decode())).then(() => {
  document.querySelectorAll(".slides > section").forEach(fit);
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    hash: true,
    transition: "none",
    slideNumber: "c/t",
    controlsTutorial: false,
    scrollActivationWidth: null, // Its scrolling view, for narrow screens, would run ahead to answers.
    pdfMaxPagesPerSlide: 1,
    plugins: [RevealNotes],
  });
});
if (printing.has("now")) Reveal.on("pdf-ready", () => print());
