// Topic and tag colours: mid-tones that are legible in both the light and the dark theme.

export const TAG_COLOURS = {
  Blue: "#5470e8",
  Orange: "#ec8236",
  Green: "#35a66b",
  Pink: "#e0569b",
  Teal: "#1fa9bd",
  Purple: "#9a63e0",
  Yellow: "#d4a917",
  Red: "#e5524f",
};

export const PALETTE = [
  ...Object.values(TAG_COLOURS),
  ...["#86ad2f", "#5aaaf2", "#b07a55", "#c85fd0", "#2c8a86", "#ee8f9b", "#7c86b8", "#a3903f"],
];

export const UNSORTED_COLOUR = "#9495a1";

export const parseRgb = (colour: string) =>
  [1, 3, 5].map((offset) => parseInt(colour.slice(offset, offset + 2), 16));

/** Returns the lighter or darker variant number `index` of `colour`. Variant 0 is `colour` itself. */
export function getColourVariant(colour: string, index: number) {
  const mixRatio = [0, 0.36, -0.26, 0.18, -0.13][index % 5] ?? 0;
  const mixedChannels = parseRgb(colour).map(
    (value) => value + mixRatio * (mixRatio > 0 ? 255 - value : value),
  );
  return `#${mixedChannels.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;
}
