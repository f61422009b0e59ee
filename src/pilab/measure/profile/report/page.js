"use strict";

const COLOURS = { work: ["#e69f00", "#f2c566"], mpi: "#56b4e9", idle: "#e4e4e4", start: "#b8b8b8" };
const [LANE, AXIS, GAP] = [30, 24, 4];
const [MOST_ARROWS, MOST_LABELS] = [60, 6]; // in view at once

function duration(seconds) {
  if (seconds >= 1) return `${seconds.toFixed(3)} s`;
  return seconds >= 1e-3 ? `${(seconds * 1e3).toFixed(2)} ms` : `${(seconds * 1e6).toFixed(1)} µs`;
}

function setUpTimeline(canvas, { lanes, labels, messages }) {
  const pen = canvas.getContext("2d");
  const whole = Math.max(...lanes.map((lane) => lane.start + lane.seconds), 1e-6);
  const laneHeight = Math.max(Math.min(LANE, Math.floor(8000 / lanes.length)), GAP + 2);
  const readout = document.getElementById("timeline-readout");
  let [from, length, margin] = [0, whole, 0];
  const width = () => canvas.clientWidth - margin;
  const xOf = (time) => margin + ((time - from) / length) * width();
  const timeAt = (x) => from + ((x - margin) / width()) * length;

  function show(start, seconds) {
    length = Math.min(Math.max(seconds, 1e-5), whole);
    from = Math.min(Math.max(start, 0), whole - length);
    draw();
  }

  function zoom(factor, about = from + length / 2) {
    show(about - (about - from) / factor, length / factor);
  }

  function fill(start, seconds, top, colour, text) {
    const left = Math.max(xOf(start), margin);
    const right = Math.min(xOf(start + seconds), canvas.clientWidth);
    if (right <= left) return;
    pen.fillStyle = colour;
    pen.fillRect(left, top, right - left, laneHeight - GAP);
    if (text && laneHeight === LANE && right - left > 30 && pen.measureText(text).width < right - left - 8) {
      pen.fillStyle = "#1a1a1a";
      pen.fillText(text, left + 4, top + (LANE - GAP) / 2);
    }
  }

  // Waits narrower than a pixel are added up, and shade it by the share that they take.
  function fillWaits(waits, top) {
    const shares = new Float32Array(Math.ceil(canvas.clientWidth) + 1);
    for (const [start, seconds, label] of waits) {
      const [pixels, x] = [(seconds / length) * width(), Math.floor(xOf(start))];
      const { call, line } = labels[label];
      if (call === "Init") fill(start, seconds, top, COLOURS.start, "starting MPI");
      else if (pixels >= 1) fill(start, seconds, top, COLOURS.mpi, `${call}, ${line}`);
      else if (x >= margin && x < shares.length) shares[x] += pixels;
    }
    pen.fillStyle = COLOURS.mpi;
    shares.forEach((share, x) => {
      const height = Math.min(share, 1) * (laneHeight - GAP);
      if (share) pen.fillRect(x, top + laneHeight - GAP - height, 1, height);
    });
  }

  function drawAxis() {
    const rough = length / Math.max(width() / 110, 1);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((each) => each * power >= rough);
    const decimals = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
    pen.fillStyle = "#555";
    for (let tick = Math.ceil(from / step); tick * step < from + length; tick++) {
      pen.fillRect(xOf(tick * step), 2, 1, AXIS - 4);
      pen.fillText(`${(tick * step).toFixed(decimals)} s`, xOf(tick * step) + 4, AXIS / 2);
    }
  }

  // Returns what to say of the arrows. Until the view is zoomed in, they would hide the lanes.
  function drawMessages() {
    const inView = messages.filter(([sent, , received]) => sent <= from + length && received >= from);
    if (inView.length > MOST_ARROWS) return ". Zoom in to see the messages";
    const yOf = (row) => AXIS + row * laneHeight + (laneHeight - GAP) / 2;
    const labelledUpTo = lanes.map(() => 0);
    pen.save();
    pen.beginPath();
    pen.rect(margin, AXIS, width(), laneHeight * lanes.length);
    pen.clip();
    pen.strokeStyle = pen.fillStyle = "#1a1a1a";
    pen.font = "11px system-ui, sans-serif";
    for (const [sent, sender, received, receiver, label] of inView) {
      const [x, y] = [xOf(received), yOf(receiver)];
      const angle = Math.atan2(y - yOf(sender), x - xOf(sent));
      pen.beginPath();
      pen.moveTo(xOf(sent), yOf(sender));
      for (const turn of [0.4, -0.4]) {
        pen.lineTo(x, y);
        pen.lineTo(x - 8 * Math.cos(angle + turn), y - 8 * Math.sin(angle + turn));
      }
      pen.stroke();
      const [left, top, room] = [xOf(sent) + 4, yOf(sender) - 6, pen.measureText(label).width + 4];
      if (inView.length > MOST_LABELS || left < labelledUpTo[sender]) continue;
      labelledUpTo[sender] = left + room;
      pen.clearRect(left, top, room, 13);
      pen.fillText(label, left + 2, top + 7);
    }
    pen.restore();
    return inView.length ? `, with ${inView.length} message${inView.length > 1 ? "s" : ""}` : "";
  }

  function draw() {
    const height = AXIS + laneHeight * lanes.length;
    canvas.style.height = `${height}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `${Math.min(14, laneHeight)}px system-ui, sans-serif`;
    pen.textBaseline = "middle";
    const names = lanes.map((lane) => pen.measureText(lane.name).width + 10);
    margin = Math.ceil(Math.min(Math.max(...names), canvas.clientWidth / 3));
    drawAxis();
    lanes.forEach((lane, row) => {
      const top = AXIS + row * laneHeight;
      pen.fillStyle = "#1a1a1a";
      pen.fillText(lane.name, 0, top + (laneHeight - GAP) / 2, margin - 6);
      fill(lane.start, lane.seconds, top, lane.worker ? COLOURS.idle : COLOURS.work[0]);
      for (const [start, seconds, label] of lane.work) {
        const { line } = labels[label];
        fill(start, seconds, top, COLOURS.work[label % 2], line);
      }
      fillWaits(lane.waits, top);
    });
    document.getElementById("timeline-range").textContent =
      `Showing ${duration(length)} of ${duration(whole)}, from ${duration(from)}${drawMessages()}`;
  }

  function spanAt({ offsetX, offsetY }) {
    const [lane, time] = [lanes[Math.floor((offsetY - AXIS) / laneHeight)], timeAt(offsetX)];
    const holds = ([start, seconds]) => start <= time && time <= start + seconds;
    if (!lane || offsetX < margin || !holds([lane.start, lane.seconds])) return {};
    const span = lane.waits.find(holds) || lane.work.find(holds);
    return span ? { lane, seconds: span[1], merged: span[3], ...labels[span[2]] } : { lane };
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.buttons) {
      return show(from - (event.movementX / width()) * length, length);
    }
    const span = spanAt(event);
    if (!span.where) {
      readout.textContent = span.lane ? `${span.lane.name}: not in MPI, and on no line that was sampled` : "";
      return;
    }
    const doing = span.call ? `in ${span.call}` : "working";
    const added = span.merged > 1 ? ` (${span.merged} short stretches added up)` : "";
    readout.textContent = `${span.lane.name}: ${doing} for ${duration(span.seconds)}${added}, at `;
    const link = readout.appendChild(document.createElement("a"));
    link.textContent = span.where;
    if (document.getElementById(span.anchor)) link.href = `#${span.anchor}`;
    readout.append(`: ${span.source}`);
  });
  canvas.addEventListener("dblclick", (event) => zoom(4, timeAt(event.offsetX)));
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(2 ** Math.max(-1, Math.min(1, -event.deltaY / 100)), timeAt(event.offsetX));
  }, { passive: false });
  const keys = {
    "+": () => zoom(2),
    "=": () => zoom(2),
    "-": () => zoom(0.5),
    ArrowLeft: () => show(from - length / 5, length),
    ArrowRight: () => show(from + length / 5, length),
  };
  canvas.addEventListener("keydown", (event) => keys[event.key]?.());
  document.getElementById("zoom-in").addEventListener("click", keys["+"]);
  document.getElementById("zoom-out").addEventListener("click", keys["-"]);
  document.getElementById("zoom-reset").addEventListener("click", () => show(0, whole));
  // In a notebook the page may be given its width after it has loaded, with no resize event.
  new ResizeObserver(draw).observe(canvas.parentElement);
  draw();
}

function setUpFlame(graph, search) {
  const [reset, link, matches] = graph.previousElementSibling.children;
  const boxes = [...graph.children].map((element) => {
    const [depth, left, width] = element.dataset.box.split(" ").map(Number);
    return { element, depth, left, width, text: element.dataset.text.toLowerCase() };
  });

  function zoomTo(chosen) {
    const { left, width } = chosen || { left: 0, width: 1 };
    for (const box of boxes) {
      const start = Math.max((box.left - left) / width, 0);
      const end = Math.min((box.left + box.width - left) / width, 1);
      box.element.hidden = end - start < 1e-9;
      Object.assign(box.element.style, { left: `${100 * start}%`, width: `${100 * (end - start)}%` });
    }
    reset.disabled = !chosen;
    link.hidden = !chosen?.element.hash;
    if (link.hidden) return;
    link.href = chosen.element.hash;
    link.textContent = `Source of ${chosen.element.textContent}`;
  }

  for (const box of boxes) {
    box.element.addEventListener("click", (event) => {
      event.preventDefault();
      zoomTo(box);
    });
  }
  reset.addEventListener("click", () => zoomTo(null));
  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    let [share, counted] = [0, 0];
    for (const box of boxes) { // each comes before the boxes under it, which it already counts
      const found = Boolean(wanted) && box.text.includes(wanted);
      box.element.classList.toggle("found", found);
      if (found && box.left >= counted - 1e-9) [share, counted] = [share + box.width, box.left + box.width];
    }
    matches.textContent = wanted && `${(100 * share).toFixed(1)}% of the time matches`;
  });
}

const timeline = document.getElementById("timeline");
if (timeline) setUpTimeline(timeline, JSON.parse(document.getElementById("timeline-data").textContent));
for (const graph of document.querySelectorAll(".flame")) {
  setUpFlame(graph, document.getElementById("flame-search"));
}
