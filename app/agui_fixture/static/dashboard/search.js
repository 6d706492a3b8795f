// Finds cases by the words that a person would use for a bug, in any order.
/** @import { CaseSummary } from "../shared/replies.js" */

/** Each group's words mean the same in a search. */
const SYNONYMS = [
  ["drop", "cut", "break", "broke", "disconnect"],
  ["fail", "error", "throw"],
  ["connection", "network"],
  ["stop", "cancel", "abort"],
  ["stuck", "spinner", "spins", "hang", "forever"],
  ["duplicate", "twice", "double", "repeat"],
];

const words = (/** @type {string} */ text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** "dropped" becomes "drop", and "failure" becomes "fail". @param {string} word */
const stem = (word) => word.replace(/^(.{3,}?)(?:(?<=(.))\2?(?:ed|ing)|ures?|en|e?s|e)$/, "$1");

/** @param {string} text @param {string[]} beginnings */
const has = (text, beginnings) =>
  words(text).some((word) => beginnings.some((start) => word.startsWith(start)));

/** The cases that have every word, with the closest ids first. @param {CaseSummary[]} cases @param {string} query */
export function findCases(cases, query) {
  const asked = words(query).map(stem);
  const meanings = asked.map(
    (word) => SYNONYMS.map((group) => group.map(stem)).find((group) => group.includes(word)) ?? [word],
  );
  const closeness = (/** @type {CaseSummary} */ { id }) => asked.filter((word) => has(id, [word])).length;
  return cases
    .filter(({ id, description, symptom, suites }) =>
      meanings.every((meaning) => has([id, description, symptom, ...suites].join(" "), meaning)),
    )
    .sort((a, b) => closeness(b) - closeness(a));
}
