<!-- A document's themes on one line, with single selection. -->
<script lang="ts">
  import { attachRovingFocus } from "../keyboard";

  interface Props {
    themes: string[];
    selectedPhrase: string | undefined;
    onselect: (theme: string) => void;
  }
  const { themes, selectedPhrase, onselect }: Props = $props();
</script>

<div class="themes wrap" {@attach attachRovingFocus}>
  {#each themes as theme, index (index)}
    <button class="clip" aria-pressed={theme === selectedPhrase} onclick={() => onselect(theme)}>
      {theme}{index < themes.length - 1 ? "," : ""}
    </button>
  {/each}
</div>

<style>
  .themes {
    gap: 0 4px;
  }
  button:is(:hover, [aria-pressed="true"]) {
    color: var(--accent);
    text-decoration: underline;
    text-underline-offset: 3px;
  }
</style>
