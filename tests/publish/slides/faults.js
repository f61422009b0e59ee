() => Reveal.getSlides().flatMap((slide, index) => {
  // Goes to the slide's last step, and names what is cut off, wrapped or under 24 px.
  Reveal.slide(index, 0, 99);
  const [title, content] = slide.querySelector(".sheet").children;
  const faults = [];
  const tooHigh = content.scrollHeight - content.clientHeight;
  if (tooHigh > 0) faults.push(`it overflows by ${tooHigh} px in height`);
  if (content.scrollWidth > content.clientWidth) faults.push("it overflows in width");
  if (content.getBoundingClientRect().bottom > 720) faults.push("it is off the screen");
  if (!content.querySelector("img, svg") && !content.textContent.trim()) faults.push("it is empty");
  if (content.querySelector(".bad-maths")) faults.push("its maths is not valid");
  for (const picture of content.querySelectorAll("img")) {
    const scale = 24 / (13 * 150 / 72); // A figure's labels have 13 points or more, at 150 dots per inch.
    const needed = Math.round(scale * picture.naturalHeight);
    if (!needed || picture.clientHeight < needed - 1 || picture.clientWidth < scale * picture.naturalWidth) {
      faults.push(`its figure's labels are small: it needs the full width, and ${needed} px of height, and has ${picture.clientHeight}`);
    }
  }
  const texts = document.createTreeWalker(slide.querySelector(".sheet"), NodeFilter.SHOW_TEXT);
  for (const range = new Range(); texts.nextNode(); ) {
    const text = texts.currentNode;
    const parent = text.parentNode;
    if (!text.data.trim() || parent.closest(".formula")) continue;
    range.selectNodeContents(text);
    const box = range.getBoundingClientRect();
    const room = parent.closest("pre, svg, .column, .sheet").getBoundingClientRect();
    const name = `"${(parent.closest(".row") ?? text).textContent.trim().slice(0, 40)}"`;
    if (box.right > room.right + 1 || box.left < room.left - 1) faults.push(`${name} is too wide`);
    const size = parseFloat(getComputedStyle(parent).fontSize) * (parent.getScreenCTM?.().d ?? 1);
    if (size < 23.95) faults.push(`${name} is under 24 px`);
    if (parent.closest(".row")?.offsetHeight > 2 * size) faults.push(`${name} is wrapped`);
  }
  return [...new Set(faults)].map((fault) => `slide ${index + 1} (${title.textContent}): ${fault}`);
})
