// Selects the tags that fill a card, so that all cards have the same height regardless of tag length.

/** Assigns each item to the first line where it fits. Returns the assigned items in line order. */
export function packFirstFit<T>(
  items: T[],
  getWidth: (item: T) => number,
  lineWidth: number,
  lineCount: number,
  reservedWidth = 0,
) {
  const lines = Array.from({ length: lineCount }, (_, lineIndex) => ({
    items: [] as T[],
    remainingWidth: lineIndex === lineCount - 1 ? lineWidth - reservedWidth : lineWidth,
  }));
  let skippedCount = 0;
  for (const item of items) {
    const itemWidth = Math.min(lineWidth, getWidth(item));
    const line = lines.find(({ remainingWidth }) => remainingWidth >= itemWidth);
    // Stop early, so that a rare tag does not displace many frequent ones only because it is short.
    if (!line && ++skippedCount > 2) break;
    line?.items.push(item);
    if (line) line.remainingWidth -= itemWidth;
  }
  return lines.flatMap((line) => line.items);
}
