// Runs a prediction's vote from its slide. Only a class server answers, and only a browser that
// has the instructor's key, so everywhere else the slide shows no button.
"use strict";

const REFRESH_MS = 1500;
const PATIENCE_MS = 5000;
const REFUSAL_MS = 10000;
const NEXT = {
  closed: { label: "Open the vote", stage: "voting" },
  voting: { label: "Show the bars", stage: "bars" },
  bars: { label: "Vote again", stage: "voting" },
};

let mayVote = location.protocol.startsWith("http");
let hasAnswered = false; // The server has answered once, so a failure now is worth a message.
let turn = Promise.resolve(); // Requests go one at a time, so that no old reply replaces a new one.
let refused; // This is the last press that the server refused, and why.

const currentVote = () => Reveal.getCurrentSlide()?.querySelector(".vote");
const isAnswerShown = (vote) => vote.parentNode.querySelector(".answer.visible") !== null;

async function ask(address, fields) {
  const sent = fields && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  const reply = await fetch(`/instructor/${address}`, { ...sent, signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!hasAnswered && [403, 404].includes(reply.status)) mayVote = false;
  if (!reply.ok && !fields) throw new Error(reply.statusText); // A refused press comes with its cause.
  return reply.json();
}

function draw(vote, { stage, voters, tally, join }) {
  const [button, status] = vote.children;
  vote.dataset.stage = stage;
  button.hidden = isAnswerShown(vote);
  button.textContent = `${(NEXT[stage] ?? NEXT.closed).label} (V)`;
  status.textContent = { closed: "", voting: `Votes: ${voters} · ${join}` }[stage] ?? `Votes: ${voters}`;
  for (const option of vote.parentNode.querySelectorAll(".option")) {
    const count = tally[option.dataset.letter];
    option.style.setProperty("--share", `${(100 * (count ?? 0)) / (voters || 1)}%`);
    option.querySelector("output").value = count ?? "";
  }
}

// Showing the answer on the slide also ends the vote, and shows the answer on learners' screens.
async function update(vote, isPressed) {
  const { poll } = vote.dataset;
  try {
    let state = await ask(`tally/${poll}`);
    hasAnswered = true;
    const isOpen = ["voting", "bars"].includes(state.stage);
    const wanted = isAnswerShown(vote) ? isOpen && "answer" : isPressed && (NEXT[state.stage] ?? NEXT.closed).stage;
    if (wanted) {
      const { cause } = await ask("show", { poll, stage: wanted });
      refused = cause && { poll, cause, until: Date.now() + REFUSAL_MS };
      state = await ask(`tally/${poll}`);
    }
    draw(vote, state);
    if (refused?.poll === poll && Date.now() < refused.until) vote.lastElementChild.textContent = refused.cause;
  } catch {
    if (hasAnswered) vote.lastElementChild.textContent = "The class server does not answer. Count hands.";
  }
}

function refresh(isPressed = false) {
  const vote = currentVote();
  if (vote && mayVote) turn = turn.then(() => update(vote, isPressed));
  return turn;
}

async function keepRefreshing() {
  await refresh();
  if (mayVote) setTimeout(keepRefreshing, REFRESH_MS);
}

Reveal.on("ready", () => {
  if (Reveal.isSpeakerNotes() || Reveal.isPrintView()) return;
  Reveal.on("slidechanged", () => refresh());
  Reveal.on("fragmentshown", () => refresh());
  addEventListener("click", (event) => {
    if (!event.target.matches(".vote button")) return;
    event.target.blur(); // Otherwise Space, for the next slide, would press it again.
    if (event.detail < 2) refresh(true);
  });
  // This takes the place of reveal.js's own V, which blacks the screen out as B does.
  Reveal.addKeyBinding({ keyCode: 86, key: "V", description: "Open the vote, or show its bars" }, (event) => {
    if (!event.repeat) refresh(true);
  });
  keepRefreshing();
});
