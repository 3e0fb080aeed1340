// Reading the number that a reader typed. The text is only ever matched, and never run.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const NUMBER = /^([+-]?)([\d.,]+)(?:(?:e|[×x*·]10\^)([+-]?\d+))?(%?)$/i;

/** What digits with points and commas can stand for: "1,250" is 1.25 in Paris and 1250 in London. @param {string} digits */
function plainForms(digits) {
  const forms = [];
  if (/^(\d+[.,]?\d*|[.,]\d+)$/.test(digits)) forms.push(digits.replace(",", "."));
  if (/^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits)) forms.push(digits.replaceAll(",", ""));
  // One point alone is always a decimal point, as the page's own numbers have it.
  if (!forms.length && /^[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/.test(digits)) forms.push(digits.replaceAll(".", "").replace(",", "."));
  return forms;
}

/**
 * The numbers that the text can mean, which are none if it is no number.
 * @param {string} typed
 * @param {string} unit It may follow the number.
 * @returns {{numbers: number[], hasPercent: boolean}}
 */
export function readNumber(typed, unit = "") {
  const [text, ending] = [typed, unit].map((each) => each.replace(/\s/g, ""));
  const bare = (ending && ending !== "%" && text.endsWith(ending) ? text.slice(0, -ending.length) : text)
    .replace(/[⁻⁰¹²³⁴-⁹]+$/, (power) => `^${[...power].map((sign) => (sign === "⁻" ? "-" : SUPERSCRIPTS.indexOf(sign))).join("")}`)
    .normalize("NFKC")
    .replace(/[−–]/g, "-");
  // Any other raised or circled digit would have become a plain one.
  const [, sign, digits, power = "0", percent] = (!/\p{No}/u.test(text.replace(/[⁰¹²³⁴-⁹]+\D*$/, "")) && NUMBER.exec(bare)) || [];
  const numbers = digits ? plainForms(digits).map((form) => Number(`${sign}${form}e${power}`)) : [];
  return { numbers: numbers.filter(Number.isFinite), hasPercent: Boolean(percent) };
}
