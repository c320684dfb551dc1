<!-- The map's labels: top-level topics, or their sub-topics when zoomed in or selected. -->
<script lang="ts">
  import type { Topic } from "$lib/api";
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import { measureText } from "$lib/measure-text";
  import { openMenu } from "$lib/ui/overlays.svelte";
  import { buildTopicMenu } from "./actions";
  import { toPixel, type Projection, type Size } from "./camera";
  import MapTitles from "./MapTitles.svelte";
  import type { Scene } from "./render";
  import { positionLabels, MAX_LABEL_WIDTH_PX, computeTopicCentres } from "./geometry";

  interface Props {
    scene: Scene;
    projection: Projection;
    size: Size;
    isZoomedIn: boolean;
    selectedTopic: Topic | undefined;
    /** Whether pointer events pass through to the canvas. */
    ignoresPointer: boolean;
  }
  const { scene, projection, size, isZoomedIn, selectedTopic, ignoresPointer }: Props = $props();
  const map = $derived(scene.map);
  const allLabels = $derived(
    computeTopicCentres(map, library.topics).map((label) => ({
      ...label,
      width: 13 * measureText(label.topic.name) + 16,
    })),
  );
  /** The topics that contain a match of the query. Their labels are positioned first. */
  const matchingTopicIds = $derived.by(() => {
    const leafTopicIds = new Set(map.topics.filter((_, index) => scene.colourIndices[index] !== -1));
    return new Set(
      library.topics.filter(({ id }) => leafTopicIds.has(id)).flatMap(({ id, parent }) => [id, parent]),
    );
  });
  const parentIds = $derived(new Set(library.topics.map(({ parent }) => parent)));
  /** Returns whether the top-level topic `id` is labelled by its sub-topics instead. */
  const isExpanded = (id: number) =>
    parentIds.has(id) && (isZoomedIn || id === (selectedTopic?.parent ?? selectedTopic?.id));
  const isLabelled = ({ id, parent }: Topic) => (parent === null ? !isExpanded(id) : isExpanded(parent));
  const candidateLabels = $derived(
    allLabels
      .filter(({ topic }) => isLabelled(topic))
      .sort((a, b) => Number(matchingTopicIds.has(b.topic.id)) - Number(matchingTopicIds.has(a.topic.id))),
  );
  // On a sparse map, labels avoid the points, since one label could cover a whole topic.
  const points = $derived(
    map.ids.length < 1000 ? map.x.map((x, index) => toPixel(projection, { x, y: map.y[index] ?? 0 })) : [],
  );
  const labels = $derived(positionLabels(candidateLabels, projection, size, points));
</script>

<MapTitles {scene} {projection} {size} occupiedBoxes={labels} />
{#each labels as { topic, x, y } (topic.id)}
  <!-- The topic tree gives keyboard access to the same topics. -->
  <button
    class={["map-label clip", { faded: !matchingTopicIds.has(topic.id), passive: ignoresPointer }]}
    tabindex="-1"
    title={topic.name}
    style:--tint={library.getTopicColour(topic)}
    style:max-width="{MAX_LABEL_WIDTH_PX}px"
    style:left="{Math.round(x)}px"
    style:top="{Math.round(y)}px"
    onclick={(event) => navigation.handleFilterClick(event, topic, true)}
    oncontextmenu={(event) => openMenu(event, buildTopicMenu(topic))}
  >
    {topic.name}
  </button>
{/each}

<style>
  button {
    position: absolute;
    width: max-content;
    padding: 1px 7px;
    border-radius: 6px;
    background: color-mix(in srgb, var(--surface) 82%, transparent);
    color: color-mix(in srgb, var(--tint) 45%, var(--text));
    font-size: var(--small);
    font-weight: 600;
    translate: -50% -50%;
  }
  button:hover {
    background: var(--raised);
    box-shadow: 0 0 0 1px var(--edge);
  }
  .faded {
    color: var(--muted);
    font-weight: 400;
  }
  .passive {
    pointer-events: none;
  }
</style>
