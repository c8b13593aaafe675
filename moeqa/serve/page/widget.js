// moeqa's answer box: <script src="https://qa.shop.example/widget.js" data-product="1001"></script>
// Customers' text only ever enters the page as text nodes.
(() => {
const script = document.currentScript;
const STYLE = `
:host { display: block; text-align: left; line-height: 1.5;
  --accent: var(--moeqa-accent, #2b55c7); --radius: var(--moeqa-radius, 10px);
  --soft: color-mix(in srgb, currentColor 5%, transparent);
  --line: color-mix(in srgb, currentColor 18%, transparent); }
:host([hidden]), [hidden] { display: none !important; }
* { box-sizing: border-box; margin: 0; min-width: 0; font: inherit; color: inherit; overflow-wrap: anywhere; }
:focus-visible { outline: 2px solid; outline-offset: 2px; }
.yes { --side: var(--moeqa-yes, #1b8f9e); }
.no { --side: var(--moeqa-no, #d9791a); }
.row, form, nav button, .bar { display: flex; gap: .5em; }
.row { flex-wrap: wrap; }
.row, .apart { align-items: center; }
.apart { justify-content: space-between; }
.stack, .sides, .column { display: grid; gap: .8em; align-content: start; }
.sides { gap: 1.4em; grid-template-columns: repeat(auto-fit, minmax(min(16em, 100%), 1fr)); }
small { font-size: .85em; opacity: .8; }
b, h3, h4 { font-weight: 600; }
h3 { font-size: 1.5em; line-height: 1.25; }
h4::before, nav small span::before { content: ""; display: inline-block; width: .6em; height: .6em;
  margin-right: .4em; border-radius: 50%; background: var(--side, gray); }
input, button { border: 1px solid var(--line); border-radius: var(--radius); background: none; }
input { flex: 1; padding: .65em .9em; border-color: #888; font-size: max(1em, 16px); }
input:focus-visible { outline-offset: -1px; }
::placeholder { color: inherit; opacity: .7; }
button { padding: .35em .8em; cursor: pointer; text-align: left; }
button:hover { background: var(--soft); }
button[aria-pressed=true] { border-color: currentColor; background: var(--soft); }
form button, form button:hover { padding: 0 1.5em; border-color: transparent; font-weight: 600;
  background: var(--accent); color: var(--moeqa-on-accent, #fff); }
nav:not(:empty) { display: grid; gap: .5em; margin-top: .8em;
  grid-template-columns: repeat(auto-fill, minmax(min(19em, 100%), 1fr)); }
nav button { font-size: .92em; padding-block: .5em; }
nav small { display: flex; flex: none; gap: .7em; }
[role=status]:not(:empty), .sides:not(:empty), footer { margin-top: 1.2em; }
[role=status]:not(:empty) { padding: 1em 1.15em; border-radius: var(--radius); background: var(--soft); }
.bar { gap: 2px; }
.bar span { height: .5em; min-width: .5em; border-radius: 1em; background: var(--side); }
article { padding-top: .8em; border-top: 1px solid var(--line); }
[role=img] { color: var(--moeqa-stars, #c98a04); }
blockquote { white-space: pre-line; }
mark { padding: .1em 0; background: color-mix(in srgb, var(--side, #e3b505) 22%, transparent); }
.link { padding: .3em 0; border: 0; font-size: .85em; text-decoration: underline; }`;
const VOICES = [
  [/^(desc|description|bullet|attribute|specification)$/i, "The product description"],
  [/^(answer|c?qa|question)$/i, "An earlier answer"],
];
const PROBLEMS = {
  400: "Please write your question in words.",
  404: "This product has no reviews to answer from yet.",
  413: "That is too long. Please shorten it.",
  429: "That was a lot of questions. Please wait a moment.",
  503: "It is busy right now.",
  504: "The answer is taking too long.",
};
const CONTEXT = 70; // characters on each side of a quoted sentence

function make(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (key.startsWith("on")) made[key] = value;
    else made.setAttribute(key, value);
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}
const tag = (name, ...children) => make(name, null, ...children);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const say = (number, side) => `${count(number, "customer")} ${number === 1 ? "says" : "say"} ${side}`;
const voice = ({ source }) => VOICES.find(([names]) => names.test(source))?.[1];

function card(piece) {
  const letters = [...piece.review_text]; // `start` counts code points
  const before = letters.slice(0, piece.start).join("");
  const after = letters.slice(piece.start).join("").slice(piece.text.length);
  const lead = before.length > CONTEXT ? before.slice(-CONTEXT).replace(/^\S*/, "…") : before;
  const tail = after.length > CONTEXT ? after.slice(0, CONTEXT).replace(/\S*$/, "…") : after;
  const quote = tag("blockquote");
  const more = make("button.link", { onclick: () => show(more.ariaExpanded !== "true") });
  function show(whole) {
    quote.replaceChildren(whole ? before : lead, tag("mark", piece.text), whole ? after : tail);
    more.ariaExpanded = whole;
    more.textContent = whole ? "Show less" : "Read it all";
  }
  show(false);
  const stars = Math.round(piece.rating);
  const label = { role: "img", "aria-label": `${piece.rating} out of 5 stars` };
  const day = piece.date && new Date(piece.date).toLocaleDateString("en", { dateStyle: "medium", timeZone: "UTC" });
  const origin = tag("p.row", stars && make("span", label, "★".repeat(stars).padEnd(5, "☆")),
    tag("small", [voice(piece), day].filter(Boolean).join(" · ") || "A customer"));
  return tag("article", origin, quote, (lead !== before || tail !== after) && more);
}

function column(kind, title, pieces) {
  const isBest = (piece) => piece === pieces.find((other) => other.review_text === piece.review_text);
  return pieces.length && tag(`div.column.${kind}`, title && tag("h4", title), pieces.filter(isBest).map(card));
}

function whoSays({ tally, evidence }, side) {
  const others = new Set(evidence.filter((piece) => piece.side === side).map(voice));
  const claims = [...others].filter(Boolean).map((other) => `${other} says ${side}`);
  return [...(tally[side] ? [say(tally[side], side)] : []), ...claims].join(" · ");
}

// Returns the summary, which a screen reader announces, and the columns of evidence.
function draw(answer) {
  const { verdict, tally, evidence, short_answer: value } = answer;
  const headline = (text, note) => tag("div.row.apart", tag("h3", text), note && tag("small", note));
  if (evidence[0]?.source === "shop" && evidence[0].review_id.startsWith("pin-")) {
    const title = { yes: "Yes", no: "No" }[verdict];
    return [[title && headline(title), tag("blockquote", evidence[0].text), tag("b", "Answered by the shop")], []];
  }
  if (answer.analysis.english === false) return [[headline("Please ask in English")], []];
  if (verdict === "unknown") {
    const title = `The reviews don’t say${evidence.length ? " for sure" : ""}`;
    return [[headline(title)], [column("plain", "These come closest", evidence)]];
  }
  if (verdict === "answered") {
    return [[headline(value ? `“${value}”` : "What the reviews say")], [column("plain", "", evidence)]];
  }
  const on = (side) => evidence.filter((piece) => piece.side === side);
  const sides = (verdict === "no" ? ["no", "yes"] : ["yes", "no"]).filter((side) => whoSays(answer, side));
  const title = verdict === "mixed" ? "The reviews disagree"
    : sides[1] ? `Mostly ${verdict}` : { yes: "Yes", no: "No" }[verdict];
  // A description is no customer, so a bar would leave its side out.
  const bar = sides.every((side) => tally[side]) && tag("div.bar", sides.map((side) => {
    const part = tag(`span.${side}`);
    part.style.flexGrow = tally[side];
    return part;
  }));
  const basis = tally.yes + tally.no && `From ${tally.complete ? "" : "the most relevant of "}${count(tally.reviews, "review")}`;
  const claims = tag("p.row.apart", sides.map((side) => tag("span", whoSays(answer, side))));
  return [[headline(title, basis), bar, claims], sides.map((side) => column(side, `Saying ${side}`, on(side)))];
}

class AnswerBox extends HTMLElement {
  static observedAttributes = ["product"];
  headers = {};
  timeout = 15000;
  #turn = 0; // a reply to an earlier turn is dropped
  #field = make("input", { "aria-label": "Your question", placeholder: "Ask about this product", maxlength: 300,
    required: "", enterkeyhint: "send" });
  #topics = make("nav", { "aria-label": "What customers say" });
  #status = make("div.stack", { role: "status" });
  #details = tag("div");

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    const sheet = new CSSStyleSheet(); // unlike <style>, it needs nothing of the shop's CSP
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    const onsubmit = (event) => {
      event.preventDefault();
      this.ask(this.#field.value);
    };
    root.append(make("form", { onsubmit }, this.#field, tag("button", "Ask")), this.#topics, this.#status, this.#details);
    // A shop's one-key shortcuts cannot see that the shopper is typing here.
    this.#field.addEventListener("keydown", (event) => event.key?.length === 1 && event.stopPropagation());
  }

  get product() { return this.getAttribute("product"); }

  attributeChangedCallback() {
    this.clear();
    this.#topics.replaceChildren();
    if (this.product) this.#suggest(this.product, 2000);
  }

  // JSON sent as plain text needs no preflight.
  async send(path, body) {
    let reply, response;
    try {
      response = await fetch(new URL(path, script.src), { method: body ? "POST" : "GET", headers: this.headers,
        body: JSON.stringify(body), signal: AbortSignal.timeout(this.timeout) });
      reply = await response.json();
      if (response.ok) return { reply, id: response.headers.get("Answer-Id") };
    } catch (error) {
      reply = { code: error.name === "TimeoutError" ? 504 : 502 };
    }
    const code = reply?.code ?? 502;
    throw Object.assign(new Error(PROBLEMS[code] ?? "The answer box cannot be reached."), { code });
  }

  request(question) { return this.send("ask", { question, product_id: this.product }); }

  clear() {
    this.#status.replaceChildren();
    this.#details.replaceChildren();
    for (const topic of this.#topics.children) topic.ariaPressed = false;
    return ++this.#turn;
  }

  #tell(...summary) {
    const turn = this.clear();
    this.#status.append(...summary.filter(Boolean));
    this.#status.scrollIntoView({ block: "nearest" });
    return turn;
  }

  async ask(question) {
    const turn = this.#tell("Reading the reviews…");
    try {
      const { reply, id } = await this.request(question);
      if (turn === this.#turn) this.#show(question, reply, id);
    } catch ({ message, code }) {
      if (turn !== this.#turn) return;
      const onclick = () => {
        this.#field.focus();
        this.ask(question);
      };
      this.#tell(tag("p.row.apart", message, code > 413 && make("button", { onclick }, "Try again")));
    }
  }

  #show(question, answer, id) {
    const [summary, columns] = draw(answer);
    const others = answer.analysis.other_questions.join(" ");
    this.#tell(tag("small", question), ...summary, others && tag("small", `Please ask separately: ${others}`));
    const note = columns.some(Boolean) ? "Found automatically, so it can be wrong." : "";
    this.#details.append(tag("div.sides", columns), tag("footer.row.apart", tag("small", note), id && this.#thumbs(id)));
  }

  #thumbs(id) {
    const prompt = make("small", { "aria-live": "polite" }, "Did this help?");
    const thumbs = [true, false].map((up) => make("button", { "aria-pressed": false, onclick: async (event) => {
      const pressed = event.currentTarget;
      const kept = await this.send("feedback", { id, up }).catch(() => false);
      prompt.textContent = kept ? "Thank you." : "That was not sent.";
      if (kept) for (const thumb of thumbs) thumb.ariaPressed = thumb === pressed;
    } }, tag("small", up ? "Helpful" : "Not helpful")));
    return tag("p.row", prompt, thumbs);
  }

  // The box works without suggestions, so a failure here stays silent.
  async #suggest(product, wait) {
    const { reply } = await this.send(`highlights?product_id=${encodeURIComponent(product)}`).catch(() => ({}));
    if (!reply || product !== this.product) return;
    if (reply.pending && wait < 20000) setTimeout(() => this.#suggest(product, wait * 2), wait);
    this.#topics.replaceChildren(...reply.highlights.slice(0, 6).map((highlight) => {
      const { question, tally } = highlight;
      const counts = ["yes", "no"].map((side) => tally[side] && tag(`span.${side}`, ` ${tally[side]} ${side}`));
      const topic = make("button.apart", { "aria-pressed": false, onclick: () => {
        this.#field.value = "";
        // A highlight may count a side that it does not quote, and the whole answer quotes both.
        const isQuoted = (side) => !tally[side] || highlight.evidence.some((piece) => piece.side === side);
        if (isQuoted("yes") && isQuoted("no")) this.#show(question, highlight);
        else this.ask(question);
        topic.ariaPressed = true;
      } }, question, tag("small", counts));
      return topic;
    }));
  }
}

if (!customElements.get("moeqa-box")) customElements.define("moeqa-box", AnswerBox);
if (script.dataset.product) {
  const box = make("moeqa-box", { product: script.dataset.product });
  if (!script.closest("head")) script.after(box);
  else if (document.body) document.body.append(box);
  else addEventListener("DOMContentLoaded", () => document.body.append(box));
}
})();
