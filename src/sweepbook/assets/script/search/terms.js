// Text as search terms. publish/search.py does the same to the book.

/** Scripts that put no spaces between words: Thai, Lao, kana, Han and Hangul. */
const DENSE = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u{20000}-\u{3ffff}";
const WORD = new RegExp(`((?:(?=\\p{L})[${DENSE}])+)|(?:(?![${DENSE}])[\\p{L}\\p{N}])+`, "gu");
/** Letters that Unicode does not take apart, but that a reader may type without their strokes. */
const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

/** Without case or accents. @param {string} text */
export function fold(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .normalize("NFC")
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN[letter]);
}

/** A query's words, with a run of dense script as its overlapping pairs. @param {string} query */
export function termsOf(query) {
  const terms = [...fold(query).matchAll(WORD)].flatMap(([word, dense]) => {
    const characters = [...word];
    return dense && characters.length > 1 ? characters.slice(1).map((second, at) => characters[at] + second) : [word];
  });
  return [...new Set(terms)];
}

/**
 * Where the terms stand in a text, in order, with those that touch joined.
 * @param {string} text
 * @param {string[]} terms
 * @returns {[number, number][]}
 */
export function matches(text, terms) {
  const places = [];
  let folded = "";
  for (const { 0: character, index } of text.matchAll(/.\p{M}*/gsu)) {
    folded += character < "\x80" && character.length === 1 ? character.toLowerCase() : fold(character);
    while (places.length < folded.length) places.push(index);
  }
  places.push(text.length);
  const spans = [];
  for (const { 0: word, 1: dense, index } of folded.matchAll(WORD)) {
    for (let at = 0; at < (dense ? word.length : 1); at++) {
      const length = Math.max(0, ...terms.filter((term) => word.startsWith(term, at)).map((term) => term.length));
      if (!length) continue;
      const [start, end] = [places[index + at], places[index + at + length]];
      if (spans.length && start <= spans.at(-1)[1]) spans.at(-1)[1] = Math.max(end, spans.at(-1)[1]);
      else spans.push([start, end]);
    }
  }
  return spans;
}
