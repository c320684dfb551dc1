<!-- A pane's resize handle, moved by the pointer or the arrow keys. The width is persisted. -->
<script lang="ts">
  import { PersistedState } from "../persisted-state.svelte";

  interface Props {
    label: string;
    /** The CSS variable for the preferred width, and its localStorage key. The pane's style clamps it. */
    variable: string;
    /** The side of the pane on which the handle lies. */
    side: "left" | "right";
  }
  const { label, variable, side }: Props = $props();
  const KEY_OFFSETS_PX: Record<string, number> = { ArrowLeft: -24, ArrowRight: 24 };
  let handle: HTMLElement;
  let widthPercent = $state(0);
  const width = $derived(new PersistedState<string | null>(variable, null));

  const getPane = () => (side === "left" ? handle.nextElementSibling : handle.previousElementSibling);

  function resizePane(x: number) {
    const { left = 0, right = 0 } = getPane()?.getBoundingClientRect() ?? {};
    width.value = `${Math.max(0, Math.round(side === "left" ? right - x : x - left))}px`;
  }

  function onkeydown(event: KeyboardEvent) {
    const offset = KEY_OFFSETS_PX[event.key];
    if (offset && !event.altKey) resizePane(handle.getBoundingClientRect().x + offset);
  }

  $effect(() => {
    document.documentElement.style.setProperty(variable, width.value);
    widthPercent = Math.round((100 * (getPane()?.clientWidth ?? 0)) / innerWidth);
  });
</script>

<div
  bind:this={handle}
  class="splitter"
  role="separator"
  aria-label={label}
  aria-orientation="vertical"
  aria-valuenow={widthPercent}
  tabindex="0"
  onpointerdown={(event) => handle.setPointerCapture(event.pointerId)}
  onpointermove={(event) => handle.hasPointerCapture(event.pointerId) && resizePane(event.clientX)}
  ondblclick={() => (width.value = null)}
  {onkeydown}
></div>

<style>
  .splitter {
    position: relative;
    z-index: 1;
    flex: none;
    outline: 0;
  }
  .splitter::after {
    content: "";
    position: absolute;
    inset: 0 -4px 0 -1px;
    cursor: col-resize;
  }
  .splitter:is(:active, :focus-visible)::after {
    border-left: 2px solid var(--accent);
  }
</style>
