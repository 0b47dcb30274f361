// The tests run in order, in the home that host.test.mjs made. Modals cannot open here, so the browser run covers consent.
const assert = require('node:assert/strict');
const { execFile, execFileSync } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const { homedir } = require('node:os');
const { dirname, join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const vscode = require('vscode');

const extension = vscode.extensions.getExtension('serein.serein');
const at = (name) => join(homedir(), name);
const read = (name) => fs.readFileSync(at(name), 'utf8');
const state = () => extension.exports.health?.state;
const secret = () => `API_KEY=${randomBytes(16).toString('hex')}\n`;
/** An env file's warnings are on its masked document, where it has one. */
const ownProblems = (name) =>
  vscode.languages
    .getDiagnostics()
    .filter(([uri]) => uri.fsPath === vscode.Uri.file(at(name)).fsPath)
    .flatMap(([uri, problems]) =>
      problems.filter(({ source }) => source === 'Serein').map((problem) => ({ uri, problem })),
    );
const problemsOf = (name) => ownProblems(name).map(({ problem }) => problem);
const linesOf = (name) => problemsOf(name).map(({ code, range }) => `${code} ${range.start.line + 1}`);
const changePolicy = (changes) =>
  write('.serein/policy.json', JSON.stringify({ ...JSON.parse(read('.serein/policy.json')), ...changes }));
const codes = (name) => problemsOf(name).map(({ code }) => code);

function write(name, text) {
  fs.mkdirSync(dirname(at(name)), { recursive: true });
  fs.writeFileSync(at(name), text);
}

/** The extension shares this thread, and may hold the lock that the command waits for. So the thread must stay free. */
async function serein(...args) {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const cli = join(extension.extensionPath, 'dist/cli.cjs');
  return (await promisify(execFile)(process.execPath, [cli, ...args], { cwd: at('shop'), env })).stdout;
}

async function becomes(actual, expected) {
  for (let tries = 0; tries < 200 && JSON.stringify(actual()) !== JSON.stringify(expected); tries++) await sleep(100);
  assert.deepEqual(actual(), expected);
}

async function applyQuickFix(name) {
  const [{ uri, problem }] = ownProblems(name);
  await vscode.workspace.openTextDocument(uri);
  const actions = await vscode.commands.executeCommand(
    'vscode.executeCodeActionProvider',
    uri,
    problem.range,
    'quickfix',
  );
  const { command } = actions.find((action) => action.command?.command.startsWith('serein.'));
  await vscode.commands.executeCommand(command.command, ...command.arguments);
}

describe('Serein in the extension host', () => {
  before(() => extension.activate());

  it('starts exposed, and has changed nothing', async () => {
    await becomes(state, 'exposed');
    assert.equal(read('.claude/settings.json'), '{ "theme": "dark" }\n');
    assert.deepEqual([fs.existsSync(at('.serein')), fs.existsSync(at('AGENTS.md'))], [false, false]);
  });

  it('warns of ignored, hidden and oddly named env files in every root, and not of templates', () => {
    for (const name of ['shop/.env', 'shop/db.list', 'my api/.ENV.Production'])
      assert.deepEqual(codes(name), ['exposed'], name);
    assert.deepEqual(codes('shop/.env.example'), []);
  });

  it('follows an install by the CLI, and still warns of the file that the rules miss', async () => {
    await serein('protect', '--yes');
    await becomes(() => codes('shop/.env'), []);
    assert.deepEqual([state(), codes('shop/db.list')], ['exposed', ['exposed']]);
  });

  it('covers that file with a quick fix', async () => {
    await applyQuickFix('shop/db.list');
    await becomes(state, 'protected');
    assert.match(read('.claude/settings.json'), /Read\(\/\/.*db\.list\)/);
    assert.equal(vscode.workspace.getConfiguration('serein').get('protectedFiles').length, 1);
  });

  it("is not weakened by the workspace's settings", () => {
    assert.equal(JSON.parse(read('.serein/policy.json')).layers.hook, true);
  });

  it('notices a file in a new folder, and that git would commit it', async () => {
    write('shop/apps/web/.env.staging', secret());
    await becomes(() => codes('shop/apps/web/.env.staging'), ['not-ignored']);
    await applyQuickFix('shop/apps/web/.env.staging');
    await becomes(() => codes('shop/apps/web/.env.staging'), []);
  });

  it('ignores a file that a nested .gitignore lets back in, with one line', async () => {
    write('shop/apps/api/.gitignore', '!.env\n');
    write('shop/apps/api/.env', `# The API\nPORT=3000\n${secret()}`);
    await becomes(() => linesOf('shop/apps/api/.env'), ['not-ignored 3']);
    await applyQuickFix('shop/apps/api/.env');
    await becomes(() => codes('shop/apps/api/.env'), []);
    assert.equal(read('shop/apps/api/.gitignore'), '!.env\n/.env\n');
  });

  it('warns of the files that Compose names, also when they are made later', async () => {
    const names = ['smtp.settings', 'deploy/v2.vars', 'deploy/dist-api.vars'];
    const before = extension.exports.health;
    write(
      'shop/compose.prod.yml',
      `services:\n  a:\n    env_file: smtp.settings\n  b:\n    env_file: ["\${ENV_FILE:-deploy/v2.vars}", deploy/dist-api.vars]\n`,
    );
    await becomes(() => extension.exports.health !== before, true);
    for (const name of names) {
      write(`shop/${name}`, secret());
      await becomes(() => codes(`shop/${name}`).includes('exposed'), true);
    }
    for (const name of names) fs.rmSync(at(`shop/${name}`));
    await becomes(state, 'protected');
  });

  it('counts other sources, and warns of one only where git tracks a real secret', async () => {
    const key = randomBytes(20).toString('hex');
    write('shop/appsettings.json', JSON.stringify({ Logging: 'Debug', Mailer: { ApiKey: key } }, null, 2));
    await becomes(() => extension.exports.health.sources.kinds.some(({ label }) => label === '.NET'), true);
    assert.deepEqual(codes('shop/appsettings.json'), []);
    execFileSync('git', ['add', 'appsettings.json'], { cwd: at('shop') });
    await becomes(() => linesOf('shop/appsettings.json'), ['tracked 4']);
    const status = await serein('status');
    assert.match(
      status,
      /Other secrets \(values masked\):\n +This project +1 file +\.NET \(1\)\n.*! appsettings\.json:4: .* tracked/s,
    );
    assert.ok(!status.includes(key));
  });

  it('names a file that does not decode cleanly, and a named pipe, with the cause', async function () {
    write('shop/mail/.env', Buffer.from(`SMTP_PASSWORD=\xe9t\xe9-${randomBytes(8).toString('hex')}\n`, 'latin1'));
    await becomes(state, 'attention');
    assert.match(problemsOf('shop/mail/.env')[0].message, /\.env .*UTF-8/);
    fs.rmSync(at('shop/mail/.env'));
    if (process.platform === 'win32') this.skip();
    execFileSync('mkfifo', [at('shop/mail/.env')]);
    await becomes(state, 'partial');
    assert.match(await serein('status'), /^Partly protected.*mail\/\.env +not fully protected +\.env is a named pipe/s);
    fs.rmSync(at('shop/mail'), { recursive: true });
    await becomes(state, 'protected');
  });

  it('lets an exception for a file with no secret lapse when it gains one', async () => {
    const standing = () => extension.exports.health.files.find(({ path }) => path.endsWith('ui/.env'))?.policy;
    write('shop/ui/.env', 'PORT=3000\n');
    changePolicy({ harmlessFiles: [at('shop/ui/.env')] });
    await becomes(standing, 'readable');
    write('shop/ui/.env', secret());
    await becomes(standing, 'protected');
    await vscode.commands.executeCommand('serein.removeException', { key: at('shop/ui/.env') });
    assert.deepEqual(JSON.parse(read('.serein/policy.json')).harmlessFiles, []);
  });

  it('names the line of a mistake in policy.json and in .serein.json', async () => {
    const line = () => extension.exports.health.problem?.line;
    const policy = read('.serein/policy.json');
    write('.serein/policy.json', '{\n"version": 1,\n"protectedFiles": "a.key"\n}');
    await becomes(line, 3);
    write('.serein/policy.json', '{\n"version": 1,\n}');
    await becomes(line, 2);
    write('.serein/policy.json', policy);
    write('shop/.serein.json', '{\n"version": 1,\n\n"readableFiles": [".env"]\n}');
    await becomes(() => [state(), line()], ['attention', 4]);
    fs.rmSync(at('shop/.serein.json'));
    await becomes(state, 'protected');
  });

  it('notices a secret file that becomes tracked', async () => {
    execFileSync('git', ['add', '-f', '.env'], { cwd: at('shop') });
    await becomes(() => codes('shop/.env'), ['tracked']);
  });

  it('flags an entry that an agent left for the user', async () => {
    fs.appendFileSync(at('shop/.env'), 'NEW_TOKEN=\n');
    await becomes(() => codes('shop/.env').sort(), ['empty', 'tracked']);
  });

  it('warns where a template holds a real value, open or closed, without repeating it', async () => {
    const value = read('shop/.env').match(/=(\w+)/)[1];
    write('shop/.env.example', `API_KEY=${value}\n`);
    await becomes(() => codes('shop/.env.example'), ['real-value']);
    const { document } = await vscode.window.showTextDocument(vscode.Uri.file(at('shop/.env.example')));
    await vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(0, 0), '# Pasted\n'));
    await becomes(() => linesOf('shop/.env.example'), ['real-value 2']);
    await document.save();
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    await becomes(() => extension.exports.health.filledTemplates.map(({ line }) => line), [2]);
    await becomes(() => linesOf('shop/.env.example'), ['real-value 2']);
    assert.ok(!problemsOf('shop/.env.example')[0].message.includes(value));
  });

  it("follows edits to an agent's settings", async () => {
    const installed = read('.claude/settings.json');
    write('.claude/settings.json', '{}');
    await becomes(state, 'attention');
    assert.deepEqual(codes('my api/.ENV.Production'), ['exposed']);
    write('.claude/settings.json', installed);
    await becomes(state, 'protected');
  });

  it('notices a project that switches hooks off', async () => {
    write('my api/.claude/settings.local.json', '{ "disableAllHooks": true }');
    await becomes(state, 'attention');
    fs.rmSync(at('my api/.claude'), { recursive: true });
    await becomes(state, 'protected');
  });

  it('notices a new agent', async () => {
    fs.mkdirSync(at('.pi/agent'), { recursive: true });
    await becomes(state, 'attention');
    await serein('protect', '--yes');
    await becomes(state, 'protected');
  });

  it('makes the settings follow policy.json, and applies a toggle without a reload', async () => {
    changePolicy({ layers: { instructions: false } });
    await serein('protect', '--yes');
    await becomes(() => vscode.workspace.getConfiguration('serein').get('layers.instructions'), false);
    assert.equal(fs.existsSync(at('AGENTS.md')), false);
    await vscode.workspace
      .getConfiguration('serein')
      .update('layers.instructions', true, vscode.ConfigurationTarget.Global);
    await becomes(() => ['AGENTS.md', '.serein/lock'].map((name) => fs.existsSync(at(name))), [true, false]);
  });

  it('switches an agent on again', async () => {
    const agents = () => JSON.parse(read('.serein/policy.json')).agents;
    changePolicy({ agents: { pi: false } });
    await serein('protect', '--yes');
    await vscode.commands.executeCommand('serein.switchOn', { agent: 'pi' });
    assert.deepEqual([agents(), fs.existsSync(at('.pi/agent/extensions/serein.js'))], [{}, true]);
  });

  it("starts the Codex of its extension in a terminal, for the user's review", async function () {
    // The stand-in is a shell script.
    if (process.platform === 'win32') this.skip();
    const program = '.vscode/extensions/openai.chatgpt-1.0.0/bin/any/codex';
    write(program, `#!/bin/sh\n[ $# = 0 ] && [ -t 0 ] && touch '${at('reviewed')}'\n`);
    fs.chmodSync(at(program), 0o755);
    await vscode.commands.executeCommand('serein.review', { agent: 'codex' });
    await becomes(() => fs.existsSync(at('reviewed')), true);
  });
});
