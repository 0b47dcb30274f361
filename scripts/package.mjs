// Packs serein.vsix, with the README made fit for the extension's page.
// That page loads pictures from https addresses only, and follows no relative link. So the README's own pictures and
// links would show as broken. The page leaves them out, and points to the manual, which has both and works offline.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createVSIX } from '@vscode/vsce';

const PAGE = '.cache/extension-page.md';
const POINTER = '> For the manual and its pictures, run **Serein: Open the manual** from the Command Palette.';

/** `![The view](docs/screenshot.png)` */
const LOCAL_PICTURE = /!\[[^\]]*\]\((?!https:)[^)]*\)\n*/g;
/** `[Teams](docs/teams.md)` */
const LOCAL_LINK = /\[([^[\]]*)\]\((?!https?:|#)[^)]*\)/g;

const readme = readFileSync('README.md', 'utf8').replace(LOCAL_PICTURE, '').replace(LOCAL_LINK, '$1');
const [title, summary, example, ...rest] = readme.split(/\r?\n\r?\n/);
mkdirSync('.cache', { recursive: true });
writeFileSync(PAGE, [title, summary, example, POINTER, ...rest].join('\n\n'));

await createVSIX({
  packagePath: 'serein.vsix',
  readmePath: PAGE,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
