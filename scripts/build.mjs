// Bundles each entry point into one self-contained file in dist/, with the licences of what they bundle.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const { metafile } = await build({
  entryPoints: {
    extension: 'src/extension.ts',
    cli: 'src/cli/main.ts',
    launch: 'src/cli/launch.ts',
    hook: 'src/guard/main.ts',
    guard: 'src/guard/entry.ts',
  },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  // jsonc-parser's CommonJS build cannot be bundled.
  mainFields: ['module', 'main'],
  external: ['vscode'],
  metafile: true,
  logLevel: 'warning',
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
);
const notices = [...packages].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  return `${name} ${version}\n\n${readFileSync(`${folder}/${licence}`, 'utf8').trim()}\n`;
});
writeFileSync(
  'dist/THIRD-PARTY-NOTICES.txt',
  `Serein bundles these packages.\n\n${notices.join(`\n${'-'.repeat(72)}\n\n`)}`,
);
