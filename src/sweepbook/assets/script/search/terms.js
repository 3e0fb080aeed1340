// Text as search terms. publish/search.py does the same to the book.

/** @typedef {Record<string, string[]>} Symbols The names under which each symbol is indexed. */
/** @typedef {{start: number, end: number, word: string}} Match A stretch of a text, and the word of the index that it holds. */

/** Scripts that put no spaces between words: Thai, Lao, kana, Han and Hangul. */
const DENSE = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u{20000}-\u{3ffff}";
const WORD = new RegExp(`((?:(?=\\p{L})[${DENSE}])+)|(?:(?![${DENSE}])[\\p{L}\\p{N}])+`, "gu");
/** Three Greek letters in a row are a Greek word, and no symbols. */
const GREEK_WORD_OR_CHARACTER = /[α-ω]{3,}|[^ -~]/gu;
/** Letters that Unicode does not take apart, but that a reader may type without their strokes. @type {Record<string, string>} */
const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

/** A text without case or accents. @param {string} text */
function fold(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .normalize("NFC")
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN[letter]);
}

/** A query's words. A symbol on its own gives its name, and a run of dense script its overlapping pairs. @param {string} query @param {Symbols} symbols */
export function termsOf(query, symbols = {}) {
  const named = fold(query).replace(/(?<![α-ω])[^ -~](?![α-ω])/gu, (sign) => (symbols[sign] ? ` ${symbols[sign][0]} ` : sign));
  const terms = [...named.matchAll(WORD)].flatMap(([word, dense]) => {
    const characters = [...word];
    return dense && characters.length > 1 ? characters.slice(1).map((second, at) => characters[at] + second) : [word];
  });
  return [...new Set(terms)];
}

/**
 * Where some words of the index stand in a text, in order. They may overlap.
 * @param {string} text
 * @param {Set<string>} words
 * @param {Symbols} symbols
 */
export function matchesIn(text, words, symbols) {
  /** For each place in the folded text, the place in the text that it came from. @type {number[]} */
  const places = [];
  let folded = "";
  for (const { 0: character, index } of text.matchAll(/.\p{M}*/gsu)) {
    folded += character < "\x80" && character.length === 1 ? character.toLowerCase() : fold(character);
    while (places.length < folded.length) places.push(index);
  }
  places.push(text.length);
  /** Each stretch that the index has a word for: where it starts, its length, and the word. @type {[number, number, string][]} */
  const indexed = [];
  for (const { 0: word, 1: dense, index } of folded.matchAll(WORD)) {
    const pieces = dense ? [...word.matchAll(/(?=(.{1,2}))./gu)].map((pair) => [pair.index, pair[1]]) : [[0, word]];
    for (const [at, piece] of /** @type {[number, string][]} */ (pieces)) indexed.push([index + at, piece.length, piece]);
  }
  for (const { 0: sign, index } of folded.matchAll(GREEK_WORD_OR_CHARACTER)) {
    for (const name of symbols[sign] ?? []) indexed.push([index, sign.length, name]);
  }
  return indexed
    .filter(([, , word]) => words.has(word))
    .map(([at, length, word]) => /** @type {Match} */ ({ start: places[at], end: places[at + length], word }))
    .sort((a, b) => a.start - b.start);
}

/**
 * A stretch of a text, with the matches in it as `<mark>` elements.
 * @param {string} text
 * @param {Match[]} matches
 * @returns {(string | HTMLElement)[]}
 */
export function withMarks(text, matches, from = 0, to = text.length) {
  const pieces = [];
  let at = from;
  let mark;
  for (const { start, end } of matches.filter((match) => match.start >= from && match.end <= to)) {
    if (start > at || !mark) {
      mark = Object.assign(document.createElement("mark"), { className: "found" });
      pieces.push(text.slice(at, start), mark);
    }
    mark.append(text.slice(Math.max(at, start), end));
    at = Math.max(at, end);
  }
  return [...pieces, text.slice(at, to)].filter(Boolean);
}
