<!-- Keyphrases with score bars and single selection. -->
<script lang="ts">
  import type { Keyphrase } from "../api";
  import { attachRovingFocus } from "../keyboard";
  import { createLinearScale } from "../scale";

  interface Props {
    keyphrases: Keyphrase[];
    selectedPhrase: string | undefined;
    onselect: (phrase: string) => void;
    /** Whether to use as many columns as fit. */
    dense?: boolean;
    /** The maximum number of keyphrases to show. */
    maxCount?: number;
    /** Returns whether to show `phrase` in bold. */
    isBold?: (phrase: string) => boolean;
  }
  const { keyphrases, selectedPhrase, onselect, dense, maxCount, isBold }: Props = $props();
  // A method's scores may be close together, so the bars are scaled to the range of `keyphrases`.
  const toPercent = $derived(
    createLinearScale(
      keyphrases.map(({ score }) => score),
      20,
      100,
    ),
  );
</script>

<ol class={["keyphrases", { dense }]} {@attach attachRovingFocus}>
  {#each keyphrases.slice(0, maxCount) as { text, score }, index (index)}
    <li>
      <button
        class="item"
        title="{text}: {score.toPrecision(2)}"
        aria-pressed={text.toLowerCase() === selectedPhrase?.toLowerCase()}
        onclick={() => onselect(text)}
      >
        <span class={["grow clip", { strong: isBold?.(text) }]}>{text}</span>
        <span class="bar"><span style:width="{toPercent(score)}%"></span></span>
      </button>
    </li>
  {/each}
</ol>

<style>
  ol {
    margin: 0 -8px;
  }
  .dense {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(160px, 1fr));
    column-gap: 6px;
  }
  .dense .item {
    height: 24px;
  }
  .strong {
    font-weight: 600;
  }
  .bar {
    display: flex;
    flex: none;
    width: 56px;
    height: 4px;
    border-radius: 2px;
    background: var(--line);
  }
  .dense .bar {
    width: 30px;
  }
  @container (width < 760px) {
    .bar {
      width: 30px;
    }
  }
  .bar span {
    border-radius: inherit;
    background: var(--accent);
    opacity: 0.75;
  }
</style>
