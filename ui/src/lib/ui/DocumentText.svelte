<!-- A document's text. Scrolls to `currentMark`, or else to `initialParagraph`. -->
<script lang="ts">
  import type { Paragraph } from "../api";
  import HighlightedText from "./HighlightedText.svelte";

  const {
    paragraphs,
    currentMark,
    initialParagraph,
  }: { paragraphs: Paragraph[]; currentMark?: number; initialParagraph?: number } = $props();

  function scrollToTarget(container: HTMLElement) {
    void [paragraphs, currentMark];
    const mark = container.querySelector(".current");
    (mark ?? container.children[initialParagraph ?? -1])?.scrollIntoView({
      block: mark ? "center" : "start",
    });
  }
</script>

<div class="prose selectable" {@attach scrollToTarget}>
  {#each paragraphs as { kind, spans }, index (index)}
    <p class="is-{kind}" dir="auto"><HighlightedText {spans} {currentMark} /></p>
  {/each}
</div>

<style>
  .prose {
    max-width: 680px;
    margin: auto;
    font-size: var(--prose-size, 13px);
    line-height: 1.65;
    cursor: text;
  }
  p + p {
    margin-top: 0.75em;
  }
  .is-title {
    font-size: 1.4em;
    font-weight: 650;
    letter-spacing: -0.01em;
    line-height: 1.35;
  }
  .is-heading {
    margin-top: 1.3em;
    font-weight: 600;
  }
  .is-heading + .is-paragraph {
    margin-top: 0.25em;
  }
  .is-row,
  .is-code {
    margin-top: 0;
    padding: 4px 0;
    border-bottom: 1px solid var(--line);
    font-size: 0.92em;
    white-space: pre-wrap;
  }
  .is-code {
    margin-top: 0.75em;
    padding: 8px 10px;
    border: 0;
    border-radius: var(--radius);
    background: var(--chrome);
    font-family: ui-monospace, monospace;
  }
  .is-boilerplate {
    color: var(--muted);
    font-size: 0.88em;
  }
</style>
