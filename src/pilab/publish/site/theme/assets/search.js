// The search box and its results. The index is loaded at the first search.
"use strict";

const MOST_RESULTS = 30;
const siteTop = document.documentElement.dataset.top;
const dialog = document.getElementById("search-dialog");
const [searchBox, searchStatus, results] = dialog.children;
let finder;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children); // Strings go in as text, never as HTML.
  return made;
}

function excerpt(text, words) {
  const at = [words.join(" "), ...words].map((word) => text.search(startingWith([word]))).find((i) => i >= 0);
  const start = at > 60 ? text.lastIndexOf(" ", at - 50) + 1 : 0;
  const shown = (start ? "… " : "") + text.slice(start, start + 190);
  const parts = shown.split(startingWith(words));
  const marked = parts.map((part, index) => (index % 2 ? element("mark", part) : part));
  return element("span", ...marked, text.length > start + 190 ? " …" : "");
}

// A remedy and a definition are shown whole, so that the reader need not open them.
function bodyOf({ text, fix, terms }, words) {
  if (fix) return [element("span", text), element("span", element("b", "Fix: "), fix)];
  return [terms.length ? element("span", text) : excerpt(text, words)];
}

function showResults() {
  if (!window.searchIndex) return;
  finder ??= new Finder(window.searchIndex);
  const { found, words, summary } = finder.find(searchBox.value);
  const items = found.slice(0, MOST_RESULTS).map((entry) => {
    const place = element("small", entry.heading === entry.page ? "" : entry.page);
    const link = element("a", place, element("strong", entry.heading), ...bodyOf(entry, words));
    link.href = siteTop + entry.address + (entry.anchor && `#${entry.anchor}`);
    return element("li", link);
  });
  results.replaceChildren(...items);
  searchStatus.textContent = summary;
}

function openSearch() {
  if (!window.searchIndex) {
    const script = document.head.appendChild(element("script"));
    script.onload = showResults;
    script.src = `${siteTop}assets/search-index.js`;
  }
  dialog.showModal();
  searchBox.select();
}

document.getElementById("search-button").addEventListener("click", openSearch);
searchBox.addEventListener("input", showResults);
dialog.addEventListener("click", (event) => {
  if (event.target === dialog || event.target.closest("a")) dialog.close();
});
addEventListener("keydown", (event) => {
  const stops = [searchBox, ...results.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!dialog.open && event.key === "/") openSearch();
  else if (dialog.open && step) stops[stops.indexOf(event.target) + step]?.focus();
  else if (event.target === searchBox && event.key === "Enter") stops[1]?.click();
  else return;
  event.preventDefault();
});
