// Formats indexing progress for display.

import type { Progress, Stage } from "$lib/api";
import { formatCount, formatDuration } from "$lib/format";

const STAGE_LABELS: Record<Stage, string> = {
  scan: "Looking for documents",
  text: "Reading",
  download: "Downloading the model",
  tags: "Tagging",
  topics: "Finding topics",
  ocr: "Reading scans",
  passages: "Studying long documents",
};

export function formatProgress({ stage, done, total, seconds_left }: Progress) {
  const formatAmount = (value: number) => formatCount(stage === "download" ? Math.round(value / 1e6) : value);
  const fraction = total && stage !== "topics" ? `: ${formatAmount(done)} of ${formatAmount(total)}` : "…";
  const unit = stage === "download" && total ? " MB" : "";
  return (
    STAGE_LABELS[stage] +
    fraction +
    unit +
    (seconds_left === null ? "" : ` · ${formatDuration(seconds_left)} left`)
  );
}
