// Ranks the index for a query, which may be a word or a whole pasted error. First come the remedies
// whose message is in the query, or the term that it names, then the sections that hold every word,
// or else the nearest. Of equal remedies the earlier comes first, as it is the commoner cause.
"use strict";

const MOST_CHARACTERS = 20000;
const MOST_WORDS = 12; // A longer query was pasted, and no section holds all of it.
const REACH = 3; // A message's words may have this many of the reader's between them, less one.
const ENOUGH_OF_A_MESSAGE = 0.6;
const RARE = 0.02; // Words identify a message if under this share of sections would hold them by chance.

// The words that are the same for every reader: no folders, numbers or punctuation.
function stableWords(text) {
  return text
    .toLowerCase()
    .split(/\s+/)
    .flatMap((chunk) => chunk.slice(chunk.lastIndexOf("/") + 1).match(/[\p{L}\d_]+/gu) ?? [])
    .filter((word) => !/^\d/.test(word))
    .map((word) => word.replace(/\d{1,9}$/, ""));
}

function pairsOf(words, reach) {
  const following = (index) => words.slice(index + 1, index + 1 + reach);
  return new Set(words.flatMap((word, index) => following(index).map((next) => `${word} ${next}`)));
}

// A name in quotes, as in `name 'profile' is not defined`, is what a message is about.
function messageOf(text) {
  const quoted = text.match(/(?<!\w)'[\w.]+'/g) ?? [];
  return { words: stableWords(text), names: quoted.flatMap(stableWords) };
}

// A reader's word is the start of one in the text, so "hang" finds "hangs" but not "change".
function startingWith(words) {
  const literals = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`(?:(?<![a-z])|(?![a-z]))(${literals.join("|")})`, "gi");
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

class Finder {
  constructor(entries) {
    this.sections = new Map(); // for each word, how many sections hold it
    this.entries = entries.map((entry) => {
      const words = stableWords(`${entry.heading} ${entry.text} ${entry.fix}`);
      const known = new Set(words);
      for (const word of known) this.sections.set(word, (this.sections.get(word) ?? 0) + 1);
      const lower = [entry.page, entry.heading, `${entry.text} ${entry.fix}`].map((part) => part.toLowerCase());
      const messages = entry.messages.map(messageOf).filter((each) => each.words.length);
      return { ...entry, lower, known, messages, stable: ` ${words.join(" ")} ` };
    });
  }

  share(word) {
    return (this.sections.get(word) ?? 1) / (this.entries.length + 1);
  }

  weight(words) {
    return sum(words.map((word) => -Math.log(this.share(word))));
  }

  // Words are matched by their start, so the singular finds the plural too.
  singular(word) {
    const forms = [word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")];
    return forms.find((form) => form !== word && form.length > 2 && this.sections.has(form)) ?? word;
  }

  // The words are run together, so that "speedup" finds "speed-up".
  asTerm(text) {
    return text.toLowerCase().trim().split(/[\s-]+/).map((word) => this.singular(word)).join("");
  }

  find(typed) {
    const query = typed.slice(-MOST_CHARACTERS).toLowerCase();
    // A reader says "my program" where the pages say "a program".
    const words = (query.replace(/^\s*my\s/, "").match(/\S+/g) ?? []).map((word) => this.singular(word));
    const term = this.asTerm(query);
    const names = (entry) => entry.terms.findIndex((each) => this.asTerm(each) === term);
    const defined = this.ranked((entry) => (names(entry) < 0 ? 0 : 1 / (1 + names(entry))));
    const stable = stableWords(query);
    const [present, near] = [new Set(stable), pairsOf(stable, REACH)];
    const remedies = this.ranked((entry) => this.asRemedy(entry, present, near));
    const whole = words.length > MOST_WORDS ? [] : this.ranked(holdingAll(words));
    if (whole.length || defined.length) {
      // A word or two is a topic, which a lesson explains better than a remedy does.
      const others = words.length > 2 ? [...remedies, ...whole] : [...whole, ...remedies];
      const found = [...new Set([...defined, ...others])];
      return { found, words, summary: `${found.length} ${found.length > 1 ? "sections" : "section"}` };
    }
    const telling = [...present].filter((word) => this.sections.has(word) && word.length > 2);
    const pairs = [...pairsOf(stable, 1)].slice(-20 * MOST_WORDS);
    const nearest = this.ranked((entry) => this.nearness(entry, telling, pairs));
    const found = [...new Set([...remedies, ...nearest])];
    let summary = words.length ? "No section holds those words." : "";
    if (nearest.length) summary = "No section holds all of that. These come nearest.";
    if (remedies.length) summary = "These are most like your message.";
    return { found, words: telling.length ? telling : words, summary };
  }

  ranked(score) {
    return this.entries
      .map((entry) => [entry, score(entry)])
      .filter(([, points]) => points > 0)
      .sort((a, b) => b[1] - a[1])
      .map(([entry]) => entry);
  }

  // The weight of the entry's messages that the query holds, less that of their missing words.
  asRemedy(entry, present, near) {
    const [held, lacking] = [new Set(), new Set()];
    let identified = false;
    for (const { words: message, names } of entry.messages) {
      if (!names.every((name) => present.has(name))) continue;
      const joined = (at) => near.has(`${message[at]} ${message[at + 1]}`);
      const isThere = (word, at) => (message.length > 1 ? joined(at - 1) || joined(at) : present.has(word));
      const found = message.filter(isThere);
      const enough = Math.max(found.length / message.length, this.weight(found) / this.weight(message));
      if (enough < ENOUGH_OF_A_MESSAGE) continue;
      identified ||= this.weight(found) > -Math.log(RARE);
      message.forEach((word, at) => (isThere(word, at) ? held : lacking).add(word));
    }
    const missing = [...lacking].filter((word) => !held.has(word));
    return identified ? Math.max(this.weight([...held]) - this.weight(missing) / 2, 0.1) : 0;
  }

  // Rare words count most, and more so side by side. A long section holds many by chance.
  nearness(entry, words, pairs) {
    const held = words.filter((word) => entry.known.has(word));
    if (held.length < Math.min(2, words.length)) return 0;
    const together = pairs.filter((pair) => entry.stable.includes(` ${pair} `));
    const points = this.weight(held) + this.weight(together.flatMap((pair) => pair.split(" ")));
    return points / Math.log(20 + entry.known.size);
  }
}

function holdingAll(words) {
  const patterns = words.map((word) => startingWith([word]));
  return ({ lower, fix, terms }) => {
    const isRow = fix || terms.length;
    let total = words.length > 1 && lower.slice(1).join(" ").includes(words.join(" ")) ? 20 : 0;
    for (const pattern of patterns) {
      const [inPage, inHeading, inText] = lower.map((part) => part.match(pattern)?.length ?? 0);
      const points = (isRow ? 5 : 10) * Math.min(inHeading, 1) + 2 * Math.min(inPage, 1) + Math.min(inText, 5);
      if (!points) return 0;
      total += points;
    }
    return total;
  };
}
