// Draws an answer. Review text only ever enters the page as text nodes.

const HEADLINES = { yes: "Yes", no: "No", mixed: "The reviews disagree", answered: "What the reviews say" };
const SOURCES = { review: "Review", description: "Product description", answer: "Earlier answer" };
const CONTEXT_CHARS = 130;

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child !== null));
  return made;
}

function stars(rating) {
  if (rating === null) return null;
  const whole = Math.round(rating);
  const drawn = element("span", "stars", "★".repeat(whole) + "☆".repeat(5 - whole));
  drawn.setAttribute("role", "img");
  drawn.setAttribute("aria-label", `${rating} out of 5 stars`);
  return drawn;
}

function quote({ text, review_text: review }) {
  const start = review.indexOf(text);
  const [before, after] = [review.slice(0, start), review.slice(start + text.length)];
  const shortBefore = before.length > CONTEXT_CHARS ? before.slice(-CONTEXT_CHARS).replace(/^\S*/, "…") : before;
  const shortAfter = after.length > CONTEXT_CHARS ? after.slice(0, CONTEXT_CHARS).replace(/\S*$/, "…") : after;
  const highlight = element("mark", "", text);
  const block = element("blockquote", "", shortBefore, highlight, shortAfter);
  if (shortBefore === before && shortAfter === after) return [block];
  const more = element("button", "link", "Read the whole review");
  more.addEventListener("click", () => {
    block.replaceChildren(before, highlight, after);
    block.tabIndex = -1;
    block.focus();
    more.remove();
  });
  return [block, more];
}

function card(piece) {
  const name = Object.hasOwn(SOURCES, piece.source) ? SOURCES[piece.source] : `Review (${piece.source})`;
  return element("article", "card evidence", element("p", "origin", stars(piece.rating), name), ...quote(piece));
}

function bestOfEachReview(pieces) {
  return pieces.filter((piece) => piece === pieces.find((other) => other.review_id === piece.review_id));
}

function column(side, title, pieces) {
  const cards = pieces.length ? bestOfEachReview(pieces).map(card) : [element("p", "quiet", "Nothing on this side.")];
  return element("div", `column ${side}`, title ? element("h3", "", title) : null, ...cards);
}

function split(tally) {
  const bar = element("div", "split");
  for (const side of ["yes", "no"]) {
    const count = tally[side];
    if (!count) continue;
    const part = element("span", side, `${count} ${count === 1 ? "says" : "say"} ${side}`);
    part.style.flexGrow = count;
    bar.append(part);
  }
  return bar;
}

function unknown(answer) {
  const silence = answer.evidence.length ? "The reviews don’t say for sure." : "The reviews don’t say.";
  const text = answer.analysis.english ? silence : "Please ask in English.";
  const related = answer.evidence.length ? [column("plain", "These come closest", answer.evidence)] : [];
  return [element("div", "card verdict unknown", element("h2", "", text)), ...related];
}

function drawVerdict(answer) {
  if (answer.verdict === "unknown") return unknown(answer);
  const headline = element("h2", "", HEADLINES[answer.verdict]);
  if (answer.verdict === "answered") return [headline, column("plain", null, answer.evidence)];
  const [yes, no, neither] = ["yes", "no", null].map((side) => answer.evidence.filter((piece) => piece.side === side));
  const { tally } = answer;
  const reviews = `${tally.reviews} ${tally.reviews === 1 ? "review" : "reviews"}`;
  const source = element("p", "quiet", tally.complete ? `From ${reviews}` : `From the closest of ${reviews}`);
  const counted = tally.yes + tally.no > 0; // a description is no customer
  const heading = element("div", "row", headline, counted ? source : null);
  return [
    element("div", `card verdict ${answer.verdict}`, heading, counted ? split(tally) : null),
    element("div", "sides", column("yes", "Say yes", yes), column("no", "Say no", no)),
    ...(neither.length ? [column("plain", "Related", neither)] : []),
  ];
}

export function drawAnswer(answer) {
  const others = answer.analysis.other_questions.join(" ");
  const note = element("p", "quiet", `This is for your first question. Please ask separately: ${others}`);
  return [...(others ? [note] : []), ...drawVerdict(answer)];
}
