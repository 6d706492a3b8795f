// The model writes these values, so any of them may be missing, half streamed or of the wrong type.
import { planted } from "./bugs.js";

const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

export const isText = (value) => typeof value === "string" && value.trim() !== "";

export const listOf = (value) =>
  Array.isArray(value) ? value.filter((item) => item && typeof item === "object") : [];

export function text(value, fallback) {
  return isText(value) || planted("junk") ? `${value}` : fallback;
}

export function money(value) {
  return Number.isFinite(value) || planted("junk") ? dollars.format(value) : "no amount";
}
