// The web view's zoom factor.

import { api } from "$lib/api";
import { PersistedState } from "$lib/persisted-state.svelte";

const ZOOM_FACTORS = [0.8, 0.9, 1, 1.1, 1.25, 1.5];
const zoom = new PersistedState("zoom", 1);

export const setZoom = (factor = zoom.value) => api.set_zoom({ factor: (zoom.value = factor) });

export const stepZoom = (stepCount: number) =>
  setZoom(ZOOM_FACTORS[ZOOM_FACTORS.indexOf(zoom.value) + stepCount]);
