// Usage: node test/bench/ordinary-text.mjs [--show] [FOLDER_OR_GIT_REPOSITORY...]
// Masks real code, docs and logs in pieces the size of tool outputs, and counts the pieces that change.
// With no folder it reads node_modules. A bare repository is read at HEAD. --show prints each masked place.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { loadSource } from './load-source.mjs';

const PIECE = 4096;
/** A few huge generated files would otherwise make up most of the pieces. */
const PIECES_OF_A_FILE = 16;
const LIMIT = 1 / 500;

function* filesInFolder(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && entry.name !== '.git') yield* filesInFolder(path);
    if (!entry.isFile() || statSync(path).size > 4e6) continue;
    yield [path, path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path)];
  }
}

function* filesAtHead(repository) {
  const git = (args, input) => execFileSync('git', ['--git-dir', repository, ...args], { input, maxBuffer: 2e9 });
  const rows = String(git(['ls-tree', '-r', 'HEAD']))
    .trim()
    .split('\n');
  const contents = git(['cat-file', '--batch'], rows.map((row) => `${row.split(/\s/)[2]}\n`).join(''));
  let at = 0;
  for (const row of rows) {
    const start = contents.indexOf('\n', at) + 1;
    const size = Number(contents.toString('latin1', at, start).split(' ')[2] ?? -1);
    if (size >= 0) yield [row.split('\t')[1], contents.subarray(start, start + size)];
    at = start + size + 1;
  }
}

/** Cut at line ends, where there are any. */
function* piecesOf(text) {
  for (let [start, count] = [0, 0]; start < text.length && count < PIECES_OF_A_FILE; count++) {
    const lineEnd = text.indexOf('\n', start + PIECE);
    const end = lineEnd < 0 || lineEnd > start + 2 * PIECE ? start + 2 * PIECE : lineEnd + 1;
    yield text.slice(start, end);
    start = end;
  }
}

const { createMasker } = await loadSource('src/mask/masker.ts');
const shows = process.argv.includes('--show');
const folders = process.argv.slice(2).filter((argument) => argument !== '--show');
const total = { pieces: 0, changed: 0 };
const summary = ({ pieces, changed }) => `${changed} of ${pieces} pieces changed`;

for (const folder of folders.length > 0 ? folders : ['node_modules']) {
  const count = { pieces: 0, changed: 0 };
  for (const [path, bytes] of existsSync(join(folder, 'HEAD')) ? filesAtHead(folder) : filesInFolder(folder)) {
    if (bytes.subarray(0, PIECE).includes(0)) continue;
    for (const piece of piecesOf(bytes.toString('utf8', 0, 2 * PIECE * PIECES_OF_A_FILE))) {
      const spans = createMasker([], () => false).find(piece);
      count.pieces++;
      if (spans.length > 0) count.changed++;
      for (const { start, end, name } of shows ? spans.slice(0, 2) : []) {
        const place = `${piece.slice(Math.max(0, start - 40), start)}⟦${piece.slice(start, end).slice(0, 50)}⟧${piece.slice(end, end + 12)}`;
        console.log(`  ${path.slice(-36)} ${name}: ${place.replace(/\s+/g, ' ')}`);
      }
    }
  }
  console.log(`${folder}: ${summary(count)}`);
  total.pieces += count.pieces;
  total.changed += count.changed;
}
console.log(`In all: ${summary(total)}. The limit is ${Math.floor(total.pieces * LIMIT)}.`);
process.exitCode = total.changed > total.pieces * LIMIT ? 1 : 0;
