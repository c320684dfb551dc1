// Row geometry for the virtualized result list.

export const ROW_HEIGHT_PX = 104;
export const DIVIDER_HEIGHT_PX = 34;

/** Returns the top of row `index`, in a list with a divider above row `dividerIndex`. */
export const getRowTop = (index: number, dividerIndex: number) =>
  index * ROW_HEIGHT_PX + (index >= dividerIndex ? DIVIDER_HEIGHT_PX : 0);

/** Returns the indices of the rows that are visible at `scrollTop`, with one row of overscan at each end. */
export function getVisibleRows(scrollTop: number, viewportHeight: number, rowCount: number) {
  const start = Math.max(0, Math.floor((scrollTop - DIVIDER_HEIGHT_PX) / ROW_HEIGHT_PX) - 1);
  const end = Math.min(rowCount, Math.ceil((scrollTop + viewportHeight) / ROW_HEIGHT_PX) + 1);
  return Array.from({ length: Math.max(0, end - start) }, (_, offset) => start + offset);
}
