<!-- Document titles on the map, shown when at most `MAX_TITLE_COUNT` documents are visible. -->
<script lang="ts">
  import { api, type DocumentId } from "$lib/api";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import { measureText } from "$lib/measure-text";
  import { toPixel, type Projection, type Size } from "./camera";
  import type { Scene } from "./render";
  import { boxesOverlap, findDocumentsInRectangle, type Box } from "./geometry";

  interface Props {
    scene: Scene;
    projection: Projection;
    size: Size;
    /** The bounding boxes of the topic labels. */
    occupiedBoxes: Box[];
  }
  const { scene, projection, size, occupiedBoxes }: Props = $props();
  const MAX_TITLE_COUNT = 60;
  const MAX_WIDTH_PX = 170;
  const FONT_SIZE_PX = 11;
  const HEIGHT_PX = 15;
  const OFFSET_Y_PX = 16;

  let visibleIds = $state.raw<DocumentId[]>([]);
  $effect(() => {
    const [{ map }, currentProjection, { width, height }] = [scene, projection, size];
    // Debounced, so that no titles are fetched while the camera moves.
    const timer = setTimeout(() => {
      const ids = findDocumentsInRectangle(map, currentProjection, { x: 0, y: 0 }, { x: width, y: height });
      visibleIds = ids.length <= MAX_TITLE_COUNT ? ids : [];
    }, 120);
    return () => clearTimeout(timer);
  });
  const titles = new AsyncResource(() =>
    Promise.all(visibleIds.map(async (id) => ({ id, text: await api.get_title({ id }) }))),
  );
  const measuredTitles = $derived(
    (titles.value ?? [])
      .map(({ id, text }) => ({
        text,
        index: scene.map.ids.indexOf(id),
        width: FONT_SIZE_PX * measureText(text),
      }))
      .filter(({ index }) => (scene.colourIndices[index] ?? -1) >= 0),
  );

  const positionedTitles = $derived.by(() => {
    const getPixel = (index: number) =>
      toPixel(projection, { x: scene.map.x[index] ?? 0, y: scene.map.y[index] ?? 0 });
    const boxes = [
      ...occupiedBoxes,
      ...measuredTitles.map(({ index }) => ({ ...getPixel(index), width: 12, height: 12 })),
    ];
    return measuredTitles.flatMap(({ text, index, width }) => {
      const { x, y } = getPixel(index);
      const box = [OFFSET_Y_PX, -OFFSET_Y_PX]
        .map((offset) => ({ x, y: y + offset, width: Math.min(MAX_WIDTH_PX, width) + 8, height: HEIGHT_PX }))
        .find(
          (box) =>
            box.x > box.width / 2 &&
            box.x < size.width - box.width / 2 &&
            !boxes.some((other) => boxesOverlap(box, other)),
        );
      if (box) boxes.push(box);
      return box ? [{ ...box, text, index }] : [];
    });
  });
</script>

{#each positionedTitles as { text, index, x, y } (index)}
  <span
    class="map-title clip muted"
    style:font-size="{FONT_SIZE_PX}px"
    style:max-width="{MAX_WIDTH_PX}px"
    style:left="{Math.round(x)}px"
    style:top="{Math.round(y)}px"
  >
    {text}
  </span>
{/each}

<style>
  span {
    position: absolute;
    width: max-content;
    translate: -50% -50%;
    pointer-events: none;
  }
</style>
