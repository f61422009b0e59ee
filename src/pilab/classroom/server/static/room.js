// Keeps the page's live part current, and sends what its buttons say.
const live = document.querySelector("[data-live]");
const trouble = document.querySelector("#trouble");
const person = document.querySelector("#person");
const REFRESH_MS = 2000;
const PATIENCE_MS = 10000;
const TYPING_MS = 600;
const REFUSAL_MS = 10000;
const OFFLINE = "The class server does not answer. This page keeps trying.";

let outage = ""; // This says why the page could not be refreshed.
let delay = ""; // This says why the outbox could not be emptied.
let refusal = ""; // This says why the last action was refused, for a while.
let refreshesBegun = 0;
let refreshShown = 0;
let isSending = false;
let typingTimer;
let refusalTimer;

// The instructor's key must not stay in an address bar on the projector.
history.replaceState(null, "", location.pathname);

// A learner's votes, name and hand wait here until the server has them, even through a reload.
const outbox = {
  read: () => (person ? JSON.parse(localStorage.getItem(person.action) ?? "[]") : []),
  write: (items) => localStorage.setItem(person.action, JSON.stringify(items)),
  put(key, address, body) {
    const others = outbox.read().filter((item) => item.key !== key);
    const item = { key, address, body };
    outbox.write(key === "person" ? [item, ...others] : [...others, item]);
  },
  remove(sent) {
    outbox.write(outbox.read().filter((item) => item.key !== sent.key || item.body !== sent.body));
  },
};

function showStatus() {
  const waiting = outbox.read();
  const reason = outage || (waiting.length ? delay : "");
  const kept = waiting.length ? " What you chose is kept, and will be sent." : "";
  trouble.textContent = reason ? reason + kept : refusal;
  trouble.hidden = !trouble.textContent;
  for (const button of live.querySelectorAll("[data-keep]")) {
    const { keep, send } = button.dataset;
    button.classList.toggle("waiting", waiting.some(({ key, body }) => key === keep && body === send));
  }
}

function showRefusal(text) {
  refusal = text;
  clearTimeout(refusalTimer);
  if (text) refusalTimer = setTimeout(showRefusal, REFUSAL_MS, "");
  showStatus();
}

function fit() {
  const box = document.querySelector("[data-fit]");
  for (let size = 100; box && size >= 55; size -= 5) {
    box.style.fontSize = `${size}%`;
    if (box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth) break;
  }
}

// Changes only what differs, so that the focus, the scrolling and an open fold all stay.
function patch(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeType !== Node.ELEMENT_NODE || node.nodeName !== fresh.nodeName || node.id !== fresh.id) {
    node.replaceWith(fresh);
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) node.setAttribute(name, value);
  if (node.matches("[data-queue]")) {
    patchQueue(node, fresh);
    return;
  }
  const children = [...node.childNodes];
  const freshChildren = [...fresh.childNodes];
  freshChildren.forEach((child, at) => (children[at] ? patch(children[at], child) : node.append(child)));
  children.slice(freshChildren.length).forEach((child) => child.remove());
}

// While the pointer or the focus is in the queue, a lowered hand keeps its place, greyed out.
function patchQueue(queue, fresh) {
  const rows = new Map([...fresh.children].map((row) => [row.id, row]));
  const isInUse = queue.matches(":hover") || queue.querySelector(":focus-visible");
  const isOutOfOrder = [...queue.children].some((row, at) => row.id !== fresh.children[at]?.id);
  if (isOutOfOrder && !isInUse) queue.replaceChildren();
  for (const row of [...queue.children]) {
    if (rows.has(row.id)) patch(row, rows.get(row.id));
    else row.querySelector("button").setAttribute("aria-disabled", "true");
    rows.delete(row.id);
  }
  queue.append(...rows.values());
}

async function refresh() {
  const turn = ++refreshesBegun;
  let page;
  try {
    const reply = await fetch(location.pathname, { signal: AbortSignal.timeout(PATIENCE_MS) });
    page = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    page = null;
  }
  if (turn < refreshShown) return;
  refreshShown = turn;
  const fresh = page?.querySelector("[data-live]");
  outage = fresh ? "" : (page?.querySelector("#refusal")?.textContent ?? OFFLINE);
  if (fresh) {
    if (fresh.dataset.moment !== live.dataset.moment) refusal = "";
    patch(live, fresh);
    fit();
  }
  showStatus();
}

// Returns why the server did not take it, if it did not, and whether to try again.
async function post(address, fields) {
  try {
    const reply = await fetch(address, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(fields),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const { cause, fix } = await reply.json();
    const mayPass = reply.status === 429 || reply.status >= 500;
    return { problem: cause ? `${cause} ${fix}` : "", mayPass };
  } catch {
    return { problem: "That did not reach the class server.", mayPass: true };
  }
}

// Sends all that waits, in order, and then refreshes the page.
async function emptyOutbox() {
  if (isSending) return;
  isSending = true;
  let lastProblem = "";
  while (outbox.read().length) {
    const [item] = outbox.read();
    const { problem, mayPass } = await post(item.address, { ...JSON.parse(item.body), late: item.late });
    delay = mayPass ? problem : "";
    if (mayPass) {
      outbox.write(outbox.read().map((each) => ({ ...each, late: true })));
      break;
    }
    outbox.remove(item);
    lastProblem = problem || lastProblem;
    if (item.key === "person") document.querySelector("#saved").value = problem ? "" : "Saved.";
  }
  isSending = false;
  await refresh();
  if (lastProblem) showRefusal(lastProblem);
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-post]");
  const isSecondClick = event.detail > 1 && !button?.matches(".option");
  if (!button || isSecondClick || button.getAttribute("aria-disabled") === "true") return;
  const { post: address, send, keep } = button.dataset;
  refusal = "";
  if (keep) {
    outbox.put(keep, address, send);
    showStatus();
    emptyOutbox();
    return;
  }
  const { problem } = await post(address, JSON.parse(send));
  await refresh();
  showRefusal(problem);
});

if (person) {
  const unsent = outbox.read().find((item) => item.key === "person");
  for (const [name, value] of Object.entries(JSON.parse(unsent?.body ?? "{}"))) {
    person.elements[name].value = value;
  }
  person.addEventListener("input", () => {
    outbox.put("person", person.action, JSON.stringify(Object.fromEntries(new FormData(person))));
    document.querySelector("#saved").value = "";
    refusal = "";
    clearTimeout(typingTimer);
    typingTimer = setTimeout(emptyOutbox, TYPING_MS);
  });
  person.addEventListener("change", emptyOutbox);
}

if (live) setInterval(emptyOutbox, REFRESH_MS);
addEventListener("resize", fit);
fit();
