// Splits text copied from a shop's page into reviews, without the page's labels.

const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
const DAY = `(?:${MONTH} \\d\\d?,? \\d{4}|\\d\\d? ${MONTH},? \\d{4}|\\d{1,4}[/.-]\\d\\d?[/.-]\\d{2,4}` +
  "|(?:\\d+|an?) (?:hour|day|week|month|year)s? ago)";
// A page draws these once a review. Each is matched at the start of a line, which may hold several.
const LABELS = Object.entries({
  rating: "(?:rated )?([1-5](?:[.,]\\d)?) (?:out of|of) 5(?: stars\\.?|\\s*$)" +
    "|(?:rated )?([1-5](?:\\.\\d)?)(?: stars?(?: rating)?| ?/ ?5)\\s*$|((?:[★⭐]\\uFE0F? ?){1,5})[☆ ]*",
  date: `(?:reviewed in .{2,40} on |(?:reviewed|posted|published|submitted)(?: on|:)? |(?:by .{1,40} )?on )?${DAY}\\s*(?:$|[|·])`,
  verified: "(?:(?:size|colou?r|style|flavou?r|scent)[^.!?]{0,80}?|(?:[^\\s.!?]+ |\\w\\. ){0,3}?\\(?)" +
    "verified (?:purchaser?|buyer|customer|owner|reviewer)\\)?\\s*(?:$|[|·])|verified$|(?:amazon )?vine customer.{0,40}$",
}).map(([kind, pattern]) => [kind, new RegExp(`^(?:${pattern})`, "i")]);
const CLOSING = new RegExp("^(?:(?:\\S+ of )?\\S+ (?:people|person) found th.{0,30}helpful\\.?|was this .{0,20}helpful.*" +
  "|(?:(?:helpful|report(?: abuse)?|share|comment|reply)[\\s|·?()\\d]*)+|[-=_*]{3,})$", "i");
const VARIANT = /^(?:size|colou?r|style|flavou?r|scent|pattern|item type)(?: name)?: [^.!]{1,60}$/i;
const NOISE = /^(?:read more|show more|see more|translate review.*|(?:customer image)+|(?:yes|no)?[\s\d(),·]*|\p{L})$/iu;
const NAME = /^(?:[Bb]y )?(?:\p{Lu}[\p{L}'’-]*|\p{Lu}\.)(?: (?:\p{Lu}[\p{L}'’-]*|\p{Lu}\.)){0,2}$/u;

function classify(line) {
  if (CLOSING.test(line)) return { closes: true, kinds: [] };
  const found = { kinds: [], text: line };
  for (let isLabel = true; isLabel && found.text; ) {
    isLabel = LABELS.some(([kind, pattern]) => {
      const match = found.text.match(pattern);
      if (!match) return false;
      if (kind === "rating") found.rating = match[3]?.match(/[★⭐]/g).length ?? parseFloat((match[1] ?? match[2]).replace(",", "."));
      found.kinds.push(kind);
      found.text = found.text.slice(match[0].length).replace(/^[\s|·]+/, "");
      return true;
    });
  }
  return found;
}

const isProse = (text) => text.length > 60 || /\p{L}{2}[.!?]+$/u.test(text);

function byLabels(lines) {
  const reviews = [];
  const begin = (texts = []) => reviews.push({ texts, kinds: new Set(), hasBody: false });
  // The first review shows whether text, such as a name or a title, stands above a review's labels.
  const hasHeadings = lines.findIndex((line) => line.kinds.length) > 0;
  const labelsTrail = hasHeadings && !lines.findLast((line) => !line.closes).text && isProse(lines[0].text ?? "");
  begin();
  for (const { closes, kinds, text, rating } of lines) {
    let review = reviews.at(-1);
    if (closes) {
      begin();
      continue;
    }
    if (review.kinds.size && !review.hasBody && VARIANT.test(text)) continue;
    if (labelsTrail) {
      if (!kinds.length && review.kinds.size) begin();
    } else if (kinds.length) {
      const isOnlyDate = kinds.join() === "date"; // some pages put it under the text
      if ((review.hasBody && !isOnlyDate) || kinds.some((kind) => review.kinds.has(kind))) {
        const endsInHeading = hasHeadings && review.texts.length > 1 && !isProse(review.texts.at(-1));
        begin(endsInHeading ? [review.texts.pop()] : []);
      }
      review = reviews.at(-1);
      const heading = review.kinds.size ? undefined : review.texts.at(-1);
      // Where the title stands beside the labels, the line above them is the writer.
      if (heading && (NAME.test(heading) || (text && !isProse(heading)))) review.texts.pop();
    }
    review = reviews.at(-1);
    for (const kind of kinds) review.kinds.add(kind);
    review.rating ??= rating;
    if (text) review.texts.push(text);
    if (text && !kinds.length && review.kinds.size && isProse(text)) review.hasBody = true;
  }
  return reviews.filter(({ texts }) => texts.length).map(({ texts, rating }) => ({ text: texts.join("\n"), rating }));
}

// `how` is "auto", "paragraphs" or "lines". Returns [{text, rating}].
export function splitReviews(pasted, how) {
  const parse = (text) => text.split("\n").map((line) => line.trim()).filter((line) => !NOISE.test(line)).map(classify);
  const lines = parse(pasted);
  const paragraphs = pasted.trim().split(/\n\s*\n/);
  if (how === "auto" && lines.some((line) => line.closes || line.kinds.length)) return byLabels(lines);
  const byLine = how === "lines" || (how === "auto" && paragraphs.length === 1);
  return (byLine ? lines.map((line) => [line]) : paragraphs.map(parse))
    .map((own) => ({
      text: own.map((line) => line.text).filter(Boolean).join("\n"),
      rating: own.find((line) => line.rating)?.rating,
    }))
    .filter(({ text }) => text);
}
