<!-- The interactive map: panning, zooming, tooltips and area selection. -->
<script lang="ts">
  import { api } from "$lib/api";
  import { isCommandKeyPressed } from "$lib/keyboard";
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import Maximize from "@lucide/svelte/icons/maximize";
  import Minus from "@lucide/svelte/icons/minus";
  import Plus from "@lucide/svelte/icons/plus";
  import SquareDashed from "@lucide/svelte/icons/square-dashed-mouse-pointer";
  import { untrack } from "svelte";
  import { cubicOut } from "svelte/easing";
  import { prefersReducedMotion, Tween } from "svelte/motion";
  import {
    fitCamera,
    panCamera,
    createProjection,
    toPixel,
    DEFAULT_CAMERA,
    zoomCamera,
    type Camera,
    type Point,
  } from "./camera";
  import MapLabels from "./MapLabels.svelte";
  import { renderMap, type Scene } from "./render";
  import { findNearestDocument, findDocumentsInRectangle } from "./geometry";

  const { scene }: { scene: Scene } = $props();
  const map = $derived(scene.map);
  const ZOOM_STEP = 1.6;
  let canvas: HTMLCanvasElement;
  const size = $state({ width: 0, height: 0 });
  const cameraTween = new Tween(DEFAULT_CAMERA, { easing: cubicOut, duration: 0 });
  const camera = $derived(cameraTween.current);
  const animateCamera = (target: Camera) =>
    cameraTween.set(target, { duration: prefersReducedMotion.current ? 0 : 250 });
  const zoomBy = (factor: number) => animateCamera(zoomCamera(cameraTween.target, size, factor));
  const projection = $derived(createProjection(camera, size));
  const getPixel = (index: number) => toPixel(projection, { x: map.x[index] ?? 0, y: map.y[index] ?? 0 });

  let isSelecting = $state(false);
  let drag = $state.raw<{ from: Point; to: Point; isSelection: boolean; hasMoved: boolean }>();
  let hoveredIndex = $state<number>();
  const hoveredId = $derived(map.ids[hoveredIndex ?? -1]);
  const hoveredTitle = new AsyncResource(async () => {
    const id = hoveredId;
    return id === undefined ? undefined : { id, text: await api.get_title({ id }) };
  });
  const openDocumentIndex = $derived(map.ids.indexOf(navigation.documentId ?? -1));

  // The camera fits the selected topic, and resets when no topic is selected.
  const selectedTopic = $derived(library.topics.findLast(({ filter }) => navigation.hasFilter(filter)));
  const selectedTopicId = $derived(selectedTopic?.id);
  $effect(() => {
    const topicId = selectedTopicId;
    untrack(() => {
      const subtree = library.topics.filter(({ id, parent }) => id === topicId || parent === topicId);
      const ids = new Set(subtree.map(({ id }) => id));
      const isInSubtree = (_: number, index: number) => ids.has(map.topics[index] ?? -1);
      animateCamera(fitCamera(map.x.filter(isInSubtree), map.y.filter(isInSubtree)));
    });
  });

  // The map is rendered at most once per animation frame.
  $effect(() => {
    const frameId = requestAnimationFrame(renderMap.bind(null, canvas, scene, projection, { ...size }));
    return () => cancelAnimationFrame(frameId);
  });

  function getPointerPosition({ clientX, clientY }: MouseEvent) {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  function onpointerdown(event: PointerEvent) {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    drag = {
      from: getPointerPosition(event),
      to: getPointerPosition(event),
      isSelection: isSelecting || event.shiftKey,
      hasMoved: false,
    };
  }

  function onpointermove(event: PointerEvent) {
    const to = getPointerPosition(event);
    if (!drag) return void (hoveredIndex = findNearestDocument(map, projection, to));
    if (!drag.hasMoved && Math.hypot(to.x - drag.from.x, to.y - drag.from.y) < 4) return;
    if (!drag.isSelection)
      cameraTween.set(panCamera(camera, size, { x: to.x - drag.to.x, y: to.y - drag.to.y }));
    [drag, hoveredIndex] = [{ ...drag, to, hasMoved: true }, undefined];
  }

  function onpointerup() {
    if (!drag) return;
    const { from, to, isSelection, hasMoved } = drag;
    const ids = hasMoved && isSelection ? findDocumentsInRectangle(map, projection, from, to) : [];
    if (ids.length) navigation.toggleFilter({ name: "", filter: `id:${ids.join(",")}` }, { exclusive: true });
    if (!hasMoved)
      navigation.replaceState({
        documentId: map.ids[findNearestDocument(map, projection, to) ?? -1],
        hit: undefined,
      });
    [drag, hoveredIndex, isSelecting] = [undefined, undefined, isSelecting && !ids.length];
  }

  function onwheel(event: WheelEvent) {
    event.preventDefault();
    // A pinch gesture arrives as wheel events with `ctrlKey` and small deltas.
    cameraTween.set(
      zoomCamera(
        camera,
        size,
        Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 350)),
        getPointerPosition(event),
      ),
    );
    hoveredIndex = undefined;
  }

  function onkeydown(event: KeyboardEvent) {
    const panBy = (x: number, y: number) => panCamera(cameraTween.target, size, { x, y });
    const [zoomedIn, zoomedOut] = [ZOOM_STEP, 1 / ZOOM_STEP].map((factor) =>
      zoomCamera(cameraTween.target, size, factor),
    );
    const panTargets = {
      ArrowLeft: panBy(60, 0),
      ArrowRight: panBy(-60, 0),
      ArrowUp: panBy(0, 60),
      ArrowDown: panBy(0, -60),
    };
    const nextCamera = { ...panTargets, "+": zoomedIn, "=": zoomedIn, "-": zoomedOut, "0": DEFAULT_CAMERA }[
      event.key
    ];
    if (!nextCamera || event.altKey || isCommandKeyPressed(event)) return;
    event.preventDefault();
    animateCamera(nextCamera);
  }
</script>

{#snippet ring(index: number)}
  {const { x, y } = $derived(getPixel(index))}
  <span class="ring" style:left="{x}px" style:top="{y}px"></span>
{/snippet}

<div
  class="map grow"
  data-zoom={camera.zoom}
  aria-busy={camera !== cameraTween.target}
  bind:clientWidth={size.width}
  bind:clientHeight={size.height}
  {onwheel}
>
  <!-- svelte-ignore a11y_no_interactive_element_to_noninteractive_role -->
  <canvas
    bind:this={canvas}
    role="application"
    tabindex="0"
    aria-label="Map of the documents. The arrows move it, plus and minus zoom, and 0 shows all."
    style:cursor={isSelecting || drag?.isSelection
      ? "crosshair"
      : drag?.hasMoved
        ? "grabbing"
        : hoveredIndex === undefined
          ? "grab"
          : "pointer"}
    {onpointerdown}
    {onpointermove}
    {onpointerup}
    onpointerleave={() => (hoveredIndex = undefined)}
    {onkeydown}
  ></canvas>
  <MapLabels
    {scene}
    {projection}
    {size}
    {selectedTopic}
    isZoomedIn={camera.zoom > 1.9}
    ignoresPointer={isSelecting || !!drag}
  />
  {#if openDocumentIndex >= 0}{@render ring(openDocumentIndex)}{/if}
  {#if hoveredIndex !== undefined}
    {const { x, y } = $derived(getPixel(hoveredIndex))}
    {@render ring(hoveredIndex)}
    {#if hoveredTitle.value && hoveredTitle.value.id === hoveredId}
      <div
        class="popup tip"
        role="tooltip"
        style:left="{x}px"
        style:top="{y}px"
        style:translate="{(-100 * x) / size.width}% {y < 100 ? '14px' : 'calc(-100% - 14px)'}"
      >
        <p class="clip">{hoveredTitle.value.text}</p>
        <p class="count clip">
          {library.topics.find(({ id }) => id === map.topics[hoveredIndex ?? -1])?.name}
        </p>
      </div>
    {/if}
  {/if}
  {#if drag?.isSelection}
    {const { from, to } = $derived(drag)}
    <div
      class="box"
      style:left="{Math.min(from.x, to.x)}px"
      style:top="{Math.min(from.y, to.y)}px"
      style:width="{Math.abs(from.x - to.x)}px"
      style:height="{Math.abs(from.y - to.y)}px"
    ></div>
  {/if}
  <p class="hint count clip">
    {size.width > 540 ? "Each dot is a document. Scroll to zoom; " : ""}Shift-drag to select.
  </p>
  <div class="tools">
    <button
      class="icon"
      aria-label="Select an area"
      title="Select an area"
      aria-pressed={isSelecting}
      onclick={() => (isSelecting = !isSelecting)}
    >
      <SquareDashed />
    </button>
    <button class="icon" aria-label="Zoom out" title="Zoom out" onclick={() => zoomBy(1 / ZOOM_STEP)}>
      <Minus />
    </button>
    <button class="icon" aria-label="Zoom in" title="Zoom in" onclick={() => zoomBy(ZOOM_STEP)}>
      <Plus />
    </button>
    <button class="icon" aria-label="Show all" title="Show all" onclick={() => animateCamera(DEFAULT_CAMERA)}>
      <Maximize />
    </button>
  </div>
</div>

<style>
  .map {
    position: relative;
    overflow: hidden;
  }
  .map > * {
    position: absolute;
  }
  canvas {
    width: 100%;
    height: 100%;
    outline-offset: -2px;
  }
  .ring,
  .tip,
  .box,
  .hint {
    pointer-events: none;
  }
  .ring {
    width: 18px;
    height: 18px;
    border: 2px solid var(--text);
    border-radius: 50%;
    translate: -50% -50%;
  }
  .tip {
    width: max-content;
    max-width: min(340px, 100%);
    padding: 6px 10px;
    font-weight: 500;
  }
  .box {
    border: 1px solid var(--accent);
    border-radius: 3px;
    background: color-mix(in srgb, var(--accent) 10%, transparent);
  }
  .hint {
    inset: auto 150px 14px 16px;
  }
</style>
