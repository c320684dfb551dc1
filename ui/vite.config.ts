import { svelte } from "@sveltejs/vite-plugin-svelte";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const resolveSource = (directory: string) => fileURLToPath(new URL(`src/${directory}`, import.meta.url));

export default defineConfig({
  plugins: [svelte({ configFile: false })],
  resolve: { alias: { $lib: resolveSource("lib"), $features: resolveSource("features") } },
  // The content security policy allows no data: URLs.
  build: { assetsInlineLimit: 0 },
});
