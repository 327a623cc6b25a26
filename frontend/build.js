import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const outdir = process.argv[2] ?? "../cdss/static";
const pages = readdirSync("src").filter((name) => existsSync(`src/${name}/main.tsx`));

await build({
  entryPoints: {
    app: "src/main.tsx",
    site: "src/styles/site.css",
    worklet: "src/workers/capture/worklet.ts",
    "service-worker": "src/workers/service/worker.ts",
    ...Object.fromEntries(pages.map((name) => [name, `src/${name}/main.tsx`])),
  },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome111", "firefox121", "safari16.4"],
  logLevel: "warning",
});

cpSync("public", outdir, { recursive: true });
cpSync("../cdss/live/sample/case.mp3", `${outdir}/sample.mp3`);

// The server sends a file's .gz to a browser that takes it.
for (const name of readdirSync(outdir).filter((each) => /\.(js|css)$/.test(each))) {
  writeFileSync(`${outdir}/${name}.gz`, gzipSync(readFileSync(`${outdir}/${name}`), { level: 9 }));
}
