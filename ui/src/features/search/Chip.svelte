<!-- One filter term of the query. -->
<script lang="ts">
  import type { QueryTerm } from "$lib/api";
  import { getFileName, formatPlural } from "$lib/format";
  import { library } from "$lib/library.svelte";
  import { navigation, isSameFilter } from "$lib/navigation.svelte";
  import X from "@lucide/svelte/icons/x";

  const { chip }: { chip: QueryTerm } = $props();
  const filter = $derived(chip.source.replace(/^-/, ""));
  const [field, value] = $derived(
    chip.field === "id"
      ? ["map", formatPlural(filter.split(",").length, "document")]
      : chip.field === "path"
        ? ["path", getFileName(chip.value)]
        : [
            chip.field,
            library.topics.find((topic) => isSameFilter(topic.filter, filter))?.name ?? chip.value,
          ],
  );
</script>

<span class={["chip row", { negated: chip.negated }]}>
  <span class="kind">{chip.negated ? "not " : ""}{field}</span>
  <span class="clip">{value}</span>
  <button aria-label="Remove the filter {value}" onclick={() => navigation.removeChip(chip)}><X /></button>
</span>

<style>
  .chip {
    flex: none;
    gap: 5px;
    max-width: 300px;
    height: 22px;
    padding: 0 2px 0 7px;
    border-radius: 5px;
    background: var(--accent-wash);
    color: var(--accent);
    font-weight: 500;
  }
  .negated {
    background: var(--fill);
    color: var(--danger);
  }
  .kind {
    flex: none;
    color: var(--muted);
    font-size: var(--small);
    font-weight: 400;
  }
  button {
    display: flex;
    flex: none;
    padding: 3px;
    border-radius: 4px;
  }
  button:hover {
    background: var(--hover);
  }
  button :global(svg) {
    width: 12px;
    height: 12px;
  }
</style>
