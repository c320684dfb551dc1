<!-- The analysis of one dropped item, with a toolbar for its options. -->
<script lang="ts">
  import type { DroppedItem } from "$lib/api";
  import { METHODS } from "$lib/methods";
  import SegmentedControl from "$lib/ui/SegmentedControl.svelte";
  import MethodComparison from "./MethodComparison.svelte";
  import { drops } from "./drops.svelte";
  import AnalysisResult from "./AnalysisResult.svelte";
  import Slider from "./Slider.svelte";

  const { item }: { item: DroppedItem } = $props();
</script>

<section class="analysis column grow" aria-label="Keyphrases of the dropped item">
  <div class="toolbar">
    <SegmentedControl
      label="Method"
      value={drops.isComparing ? "compare" : drops.options.method}
      options={[...METHODS, { value: "compare" as const, label: "Compare" }]}
      onselect={(method) => {
        drops.isComparing = method === "compare";
        if (method !== "compare") drops.options.method = method;
      }}
    />
    <div class="row sliders">
      <Slider label="Number" min={3} max={40} step={1} bind:value={drops.options.top} />
      <Slider label="Diversity" min={0} max={1} step={0.1} bind:value={drops.options.diversity} />
    </div>
  </div>
  {#if drops.isComparing}<MethodComparison {item} />{:else}<AnalysisResult {item} />{/if}
</section>

<style>
  .analysis {
    container-type: inline-size;
  }
  .toolbar {
    flex-wrap: wrap;
    justify-content: space-between;
    height: auto;
    min-height: 48px;
    padding-block: 8px;
  }
  .sliders {
    gap: 12px;
  }
</style>
