// The masked view's reading and saving, on real files and without the editor.
import { lstatSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../src/core/message';
import { fileSecrets } from '../../src/detect/file-secrets';
import { bytesOf, keptCopies } from '../../src/state/kept-copies';
import { maskedLineOf } from '../../src/vscode/masked/hidden-parts';
import { MaskBook } from '../../src/vscode/masked/mask-book';
import { MaskedFiles } from '../../src/vscode/masked/masked-files';
import { opensMasked } from '../../src/vscode/masked/scope';
import { token } from '../support/fixture.mjs';
import { leaks } from '../support/oracle.mjs';
import { newHome } from '../support/sandbox.mjs';

const INSTALL = { agent: 'pi', folder: '/agent', since: '2026-01-01T00:00:00.000Z' };
const AGREED = {
  '.serein/installed.json': JSON.stringify({ version: 1, installs: [INSTALL], files: {}, folders: [] }),
};
const armour = (edge) => `-----${edge} ${'private key'.toUpperCase()}-----`;
const pem = (body) => [armour('BEGIN'), ...body.match(/.{1,48}/g), armour('END')].join('\n');

/** What the editor does with the files of one window. */
function openWindow(files, home = newHome(AGREED)) {
  home.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`shop/${name}`, text])));
  const path = (name = '.env') => home.path(`shop/${name}`);
  let view = new MaskedFiles(home.machine, new MaskBook());
  return {
    home,
    path,
    view: () => view,
    onDisk: (name) => readFileSync(path(name), 'utf8'),
    open(name) {
      const text = view.read(path(name)).toString();
      view.book.noteShown(text);
      return text;
    },
    save: (text, name) => view.save(path(name), Buffer.from(text)),
    restart() {
      view = new MaskedFiles(home.machine, new MaskBook(JSON.parse(JSON.stringify(view.book.stored))));
    },
  };
}

describe('saving never loses or alters a masked value', () => {
  const SPELLINGS = [
    (value) => value,
    (value) => `"${value}"`,
    (value) => `'${value.slice(0, 20)} #$&${value.slice(20)}' # a note`,
    (value) => `postgres://shop:${value}@localhost/shop`,
    (value) => `"${pem(value)}"`,
  ];
  const index = fc.nat(20);
  // Few names, so that many are used twice.
  const name = fc.constantFrom('API_KEY', 'DB_PASSWORD', 'export MAIL_TOKEN', 'JWT_SECRET');
  const setting = fc.record({ name, spelling: fc.nat(SPELLINGS.length - 1) });
  const step = fc.oneof(
    fc.record({ do: fc.constantFrom('move', 'delete', 'rename'), at: index, to: index, name }),
    fc.record({ do: fc.constantFrom('type', 'addOutside'), setting }),
    fc.record({ do: fc.constantFrom('rotateOutside', 'deleteOutside', 'moveOutside'), at: index, to: index }),
    fc.record({ do: fc.constantFrom('restart', 'renameFile', 'undo', 'revert', 'save', 'save') }),
  );

  // The model knows nothing of masks. Each row of the editor remembers the real row that it was shown for.
  test('through edits, outside changes, renames and restarts', async () => {
    const home = newHome(AGREED);
    const outcomes = { saved: 0, refused: 0, savedAfterOutsideChange: 0, savedAfterRestart: 0 };
    const play = async (settings, steps, lineEnd, random) => {
      const values = [];
      function newRow({ name, spelling }) {
        const letters = 'ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz0123456789';
        values.push(Array.from({ length: 64 }, () => letters[random.next().value % letters.length]).join(''));
        return { name, spelling, value: values.at(-1) };
      }
      const real = ({ name, spelling, value }) => `${name}=${SPELLINGS[spelling](value)}`.replaceAll('\n', lineEnd);
      const join = (texts) => ['# Settings', ...texts].map((text) => text + lineEnd).join(`#--${lineEnd}`);
      const split = (text) => text.split(`#--${lineEnd}`).map((row) => row.slice(0, -lineEnd.length));
      const move = (rows, at, to) =>
        rows.splice(to % (rows.length || 1), 0, ...rows.splice(at % (rows.length || 1), 1));

      for (const old of ['.serein/undo', 'shop']) rmSync(home.path(old), { recursive: true, force: true });
      let [disk, file, time] = [settings.map(newRow), '.env', 1e9];
      const window = openWindow({ [file]: join(disk.map(real)) }, home);
      let [rows, history, isChangedOutside, isRestarted] = [[], [], false, false];
      const [shownRows, fromOutside] = [[], []];
      const isSameSetting = (a, b) => a.name === b.name && a.spelling === b.spelling;
      function outsideRow(setting) {
        fromOutside.push(newRow(setting));
        return fromOutside.at(-1);
      }

      function load() {
        const text = window.open(file);
        expect(leaks(text, values)).toBe(false);
        const shown = split(text).slice(1);
        rows = disk.map((row, at) => ({ ...row, shown: shown[at], origin: row }));
        shownRows.push(...disk);
      }
      function changeOutside(change) {
        change();
        writeFileSync(window.path(file), join(disk.map(real)));
        utimesSync(window.path(file), ++time, time);
        isChangedOutside = true;
      }
      async function save() {
        const before = window.onDisk(file);
        const refusal = await window.save(join(rows.map(({ shown }) => shown)), file).then(
          () => undefined,
          (error) => error,
        );
        if (refusal) {
          // Only an outside change can stand in the way, or undoing to a removed value that a restart has forgotten.
          const hasCause = isChangedOutside || (isRestarted && steps.some((one) => one.do === 'undo'));
          expect([refusal instanceof UserError, hasCause]).toEqual([true, true]);
          expect([window.onDisk(file), leaks(refusal.message, values)]).toEqual([before, false]);
          return outcomes.refused++;
        }
        // Each row has the value that it was shown for, unless that one was replaced outside the editor.
        const written = split(window.onDisk(file)).slice(1);
        const saved = rows.map(({ name, spelling, value, origin }, at) => {
          const isGone = origin && !disk.some((row) => row.value === value);
          const successors = isGone ? fromOutside.filter((row) => isSameSetting(row, origin)) : [];
          const successor = successors.find((row) => real({ ...row, name }) === written[at]);
          return { name, spelling, value: successor?.value ?? value };
        });
        expect(window.onDisk(file)).toBe(join(saved.map(real)));
        // What goes is a setting that the user saw and took out, and even that is kept.
        for (const removed of disk.filter((row) => !saved.some((one) => one.value === row.value))) {
          expect(shownRows.some((row) => isSameSetting(row, removed))).toBe(true);
          expect(keptCopies(home.machine).some((copy) => `${bytesOf(home.machine, copy)}` === before)).toBe(true);
        }
        outcomes.saved++;
        outcomes.savedAfterOutsideChange += Number(isChangedOutside);
        outcomes.savedAfterRestart += Number(isRestarted);
        disk = saved;
        return load();
      }
      const actions = {
        save,
        revert: load,
        move: ({ at, to }) => move(rows, at, to),
        delete: ({ at }) => rows.splice(at % (rows.length || 1), 1),
        rename({ at, name }) {
          const row = rows[at % rows.length];
          if (row) rows[at % rows.length] = { ...row, name, shown: name + row.shown.slice(row.name.length) };
        },
        type({ setting }) {
          const row = newRow(setting);
          rows.push({ ...row, shown: real(row) });
        },
        undo() {
          rows = history.at(-3) ?? rows;
        },
        addOutside: ({ setting }) => changeOutside(() => disk.push(outsideRow(setting))),
        deleteOutside: ({ at }) => changeOutside(() => disk.splice(at % (disk.length || 1), 1)),
        moveOutside: ({ at, to }) => changeOutside(() => move(disk, at, to)),
        rotateOutside: ({ at }) =>
          changeOutside(() => {
            if (disk.length > 0) disk[at % disk.length] = outsideRow(disk[at % disk.length]);
          }),
        restart() {
          expect(leaks(JSON.stringify(window.view().book.stored), values)).toBe(false);
          window.restart();
          isRestarted = true;
        },
        renameFile() {
          renameSync(window.path(file), window.path(`${file}.local`));
          window.view().book.moveFile(window.path(file), window.path(`${file}.local`));
          file += '.local';
        },
      };
      load();
      for (const one of [...steps, { do: 'save' }]) {
        history = [...history, [...rows]];
        await actions[one.do](one);
      }
    };
    await fc.assert(
      fc.asyncProperty(
        fc.array(setting, { minLength: 1, maxLength: 5 }),
        fc.array(step, { maxLength: 12 }),
        fc.constantFrom('\n', '\r\n'),
        fc.infiniteStream(fc.noBias(fc.nat())),
        play,
      ),
    );
    // Refusing every save would lose nothing either.
    expect(outcomes.saved).toBeGreaterThan(outcomes.refused);
    expect(Math.min(...Object.values(outcomes))).toBeGreaterThan(10);
  });

  test('any text comes back as it was', () => {
    const key = token(40);
    const pieces = ['API_KEY=', 'PASSWORD=', key, pem(key + key), '"', "'", '#', ' ', '\n', '\r\n', '\r', 'é', '\\'];
    const piece = fc.oneof(fc.constantFrom(...pieces, '[serein:API_KEY]', '[serein:', ']', '$&'), fc.string());
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 25, size: 'max' }), (parts) => {
        const [book, file] = [new MaskBook(), { path: '/.env', text: parts.join(''), stamp: '1' }];
        expect(book.prepareSave(file, book.hide(file))).toEqual({ text: file.text, removed: [] });
      }),
    );
  });

  test('no slip of one key in a mask is saved', async () => {
    const window = openWindow({ '.env': `API_KEY=${token(32)}\n` });
    const text = window.open();
    for (let at = text.indexOf('['); at <= text.indexOf(']'); at++)
      await expect(window.save(text.slice(0, at) + text.slice(at + 1))).rejects.toThrow(/line 1/);
  });
});

test('it hides secrets and shows the rest', () => {
  const [password, old, key] = [token(20), token(32), token(144)];
  const real = `# Shop\nPORT=3000\nDB_URL=postgres://shop:${password}@db/shop\n#API_KEY=${old}\nAPI_KEY=${token(32)}\nJWT="${pem(key)}"\nEMPTY=\n`;
  const shown = openWindow({ '.env': real }).open();
  expect(shown).toBe(
    `# Shop\nPORT=3000\nDB_URL=postgres://shop:[serein:DB_URL]@db/shop\n#API_KEY=[serein:API_KEY]\nAPI_KEY=[serein:API_KEY.2]\nJWT="${armour('BEGIN')}\n[serein:JWT]\n${armour('END')}"\nEMPTY=\n`,
  );
  expect([2, 11].map((line) => maskedLineOf(real, fileSecrets(real), line))).toEqual([2, 9]);
});

test('a key rotated outside survives unsaved text, and a key added outside stops the save', async () => {
  const [rotated, added] = [token(32), token(32)];
  const window = openWindow({ '.env': `API_KEY=${token(32)}\n` });
  const edited = `${window.open()}PORT=1\n`;
  writeFileSync(window.path(), `API_KEY=${rotated}\nMAIL_TOKEN=${added}\n`);
  await expect(window.save(edited)).rejects.toThrow('Add [serein:MAIL_TOKEN] to your text');
  await window.save(`${edited}MAIL_TOKEN=[serein:MAIL_TOKEN]\n`);
  expect(window.onDisk()).toBe(`API_KEY=${rotated}\nPORT=1\nMAIL_TOKEN=${added}\n`);
});

test('after a restart, masks follow lines that moved outside, and one whose line has gone is refused', async () => {
  const [first, second] = [`API_KEY=${token(32)}\n`, `MAIL_TOKEN=${token(40)}\n`];
  const window = openWindow({ '.env': `${first}${second}JWT_SECRET=${token(32)}\n` });
  const text = window.open();
  window.restart();
  writeFileSync(window.path(), `# Moved\n${second}${first}`);
  await expect(window.save(text)).rejects.toThrow('No value is known for [serein:JWT_SECRET] on line 3');
  await window.save(text.replace(/JWT.*\n/, ''));
  expect(window.onDisk()).toBe(first + second);
});

test('a line moved to another file takes its own value along, also across a restart', async () => {
  const [test, live] = [token(32), token(32)];
  const window = openWindow({ '.env': `API_KEY=${test}\n`, 'prod.env': `API_KEY=${live}\n` });
  const [line, other] = [window.open(), window.open('prod.env')];
  window.restart();
  await window.save(`${other}#${line}`, 'prod.env');
  expect(window.onDisk('prod.env')).toBe(`API_KEY=${live}\n#API_KEY=${test}\n`);
});

test("after a crash that lost the list of masks, unsaved text does not take another file's value", async () => {
  const files = { '.env': `API_KEY=${token(32)}\n`, 'prod.env': `API_KEY=${token(32)}\n` };
  const before = openWindow(files);
  const unsaved = `${before.open()}PORT=1\n`;
  const after = openWindow({}, before.home);
  expect(after.open('prod.env')).toBe('API_KEY=[serein:API_KEY]\n');
  await expect(after.save(unsaved)).rejects.toThrow(UserError);
  expect(after.onDisk()).toBe(files['.env']);
});

test('a typed value is masked once it is saved, but text typed during the save is left alone', async () => {
  const window = openWindow({ '.env': '' });
  const typed = `${window.open()}API_KEY=${token(32)}\n`;
  await window.save(`\uFEFF${typed}`);
  expect(window.view().maskIfSaved(window.path(), typed)).toBe('API_KEY=[serein:API_KEY]\n');
  expect(window.view().maskIfSaved(window.path(), `${typed}PORT=1`)).toBeUndefined();
});

test('a password stays masked under a harmless name', async () => {
  const window = openWindow({ '.env': 'DB_PASSWORD=Tr0ub4dor&3\n' });
  await window.save(window.open().replace('DB_PASSWORD=', 'NOTE='));
  expect([window.onDisk(), window.open()]).toEqual(['NOTE=Tr0ub4dor&3\n', 'NOTE=[serein:NOTE]\n']);
});

test('it refuses a change of quotes or comment signs that would alter a hidden value', async () => {
  const real = `PASSWORD='${token(12)} #${token(12)}'\nJWT="${pem(token(144))}"\n`;
  const window = openWindow({ '.env': real });
  const text = window.open();
  await expect(window.save(text.replaceAll("'", ''))).rejects.toThrow('line 1 would read differently');
  await expect(window.save(text.replace(/^(?=.)/gm, '# '))).rejects.toThrow('line 3 would read differently');
  await window.save(`# ${text}`);
  expect(window.onDisk()).toBe(`# ${real}`);
});

test('it writes no value to a file that is not protected', async () => {
  const window = openWindow({ '.env': `API_KEY=${token(32)}\n` });
  await expect(window.save(window.open(), '.env.example')).rejects.toThrow('not a protected env file');
});

test.each([
  ['UTF-8 with a BOM', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('a file in %s keeps its encoding, its mode and the link to it', async (_, encode) => {
  const password = `é${token(20)}`;
  const window = openWindow({});
  writeFileSync(window.path('shared.env'), encode(`PASSWORD=${password}\r\n`), { mode: 0o640 });
  symlinkSync('shared.env', window.path());
  expect(window.view().read(window.path())).toEqual(encode('PASSWORD=[serein:PASSWORD]\r\n'));
  await window.save(encode('PASSWORD=[serein:PASSWORD]\r\n# é\r\n'));
  expect(readFileSync(window.path())).toEqual(encode(`PASSWORD=${password}\r\n# é\r\n`));
  expect([lstatSync(window.path()).isSymbolicLink(), statSync(window.path()).mode & 0o777]).toEqual([true, 0o640]);
});

test('a file that it could not write back is refused, with the cause', () => {
  const window = openWindow({ 'big.env': '#'.repeat(2 << 20) });
  writeFileSync(window.path(), Buffer.from('PASSWORD=été-à-Paris\n', 'latin1'));
  expect(() => window.open()).toThrow('is not UTF-8');
  expect(() => window.open('big.env')).toThrow('256 KB');
});

test('only protected env files open masked, and only once the user has agreed', () => {
  const home = newHome({ 'shop/secrets.json': '{}' });
  const names = ['.env', '.ENV.Production', '.env.example', '.env.test', 'secrets.json'];
  const masked = () => names.filter((name) => opensMasked(home.machine, home.path(`shop/${name}`)));
  const policy = { version: 1, readableFiles: ['.env.test'], protectedFiles: ['secrets.json'] };
  home.write({ '.serein/policy.json': JSON.stringify(policy) });
  expect(masked()).toEqual([]);
  home.write(AGREED);
  expect(masked()).toEqual(['.env', '.ENV.Production']);
  home.write({ '.serein/policy.json': JSON.stringify({ ...policy, maskInEditor: false }) });
  expect(masked()).toEqual([]);
  home.write({ '.serein/policy.json': '{' });
  expect(masked()).toContain('.env');
});
