<!-- One PDF page with its hits highlighted. It is rendered only while it is near the viewport. -->
<script lang="ts">
  import { api, type DocumentId, type HighlightTarget } from "$lib/api";
  import { AsyncResource } from "$lib/async-resource.svelte";

  interface Props {
    id: DocumentId;
    highlightTarget: HighlightTarget;
    page: number;
    pixelWidth: number;
    /** The index of the current hit among the `count` hits on this page, if it is on this page. */
    hit: { index: number; count: number } | undefined;
  }
  const { id, highlightTarget, page, pixelWidth, hit }: Props = $props();
  let pageElement: HTMLElement;
  let isVisible = $state(false);
  const shouldRender = $derived(pixelWidth > 0 && (isVisible || !!hit));
  const renderedPage = new AsyncResource(() =>
    shouldRender ? api.render_page({ id, page, width: pixelWidth, target: highlightTarget }) : undefined,
  );
  /** Outlives the image, so that releasing the image does not shift the following pages. */
  let aspectRatio = $state("1 / 1.35");
  // A hit that wraps has two rectangles, so the current rectangle is estimated proportionally.
  const currentMarkIndex = $derived(
    hit && renderedPage.value
      ? Math.floor((hit.index * renderedPage.value.marks.length) / hit.count)
      : undefined,
  );

  $effect.pre(() => {
    if (renderedPage.value) aspectRatio = `${renderedPage.value.width} / ${renderedPage.value.height}`;
  });

  $effect(() => {
    const root = pageElement.parentElement;
    const observer = new IntersectionObserver((entries) => (isVisible = !!entries.at(-1)?.isIntersecting), {
      root,
      rootMargin: "150px",
    });
    observer.observe(pageElement);
    return () => observer.disconnect();
  });

  $effect(() => {
    void [currentMarkIndex, aspectRatio, renderedPage.value];
    const currentMark = pageElement.querySelector(".current");
    if (hit)
      (currentMark ?? pageElement).scrollIntoView({
        block: currentMark ? "center" : "start",
        inline: "center",
      });
  });
</script>

<div bind:this={pageElement} class="page" style:aspect-ratio={aspectRatio} aria-busy={renderedPage.isLoading}>
  {#if renderedPage.value}
    <img src={renderedPage.value.image} alt="Page {page}" draggable="false" />
    {#each renderedPage.value.marks as [x, y, width, height], index (index)}
      <span
        class={["box", { current: index === currentMarkIndex }]}
        style:left="{x * 100}%"
        style:top="{y * 100}%"
        style:width="{width * 100}%"
        style:height="{height * 100}%"
      ></span>
    {/each}
  {:else}
    <p>
      {renderedPage.errorMessage ? `${renderedPage.errorMessage} Its words are under Text.` : `Page ${page}`}
    </p>
  {/if}
</div>

<style>
  .page {
    position: relative;
    width: var(--page-width);
    margin: 0 auto 12px;
    background: white;
    box-shadow:
      0 0 0 1px var(--line),
      var(--shadow);
  }
  img {
    position: absolute;
    width: 100%;
    height: 100%;
  }
  p {
    padding: 40px;
    color: #636572;
    text-align: center;
  }
  .box {
    position: absolute;
    border-radius: 2px;
    background: #ffe9a8;
    box-shadow: 0 0 0 1px #ffe9a8;
    mix-blend-mode: multiply;
  }
  .current {
    background: var(--mark-current);
    box-shadow: 0 0 0 2px var(--mark-current);
  }
</style>
