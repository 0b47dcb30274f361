// The tests run in order, in the home that host.test.mjs made. Modals cannot open here, so the browser run covers consent.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const { homedir } = require('node:os');
const { dirname, join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

const extension = vscode.extensions.getExtension('serein.serein');
const at = (name) => join(homedir(), name);
const read = (name) => fs.readFileSync(at(name), 'utf8');
const state = () => extension.exports.health?.state;
const secret = () => `API_KEY=${randomBytes(16).toString('hex')}\n`;
const problemsOf = (name) =>
  vscode.languages.getDiagnostics(vscode.Uri.file(at(name))).filter(({ source }) => source === 'Serein');
const codes = (name) => problemsOf(name).map(({ code }) => code);

function write(name, text) {
  fs.mkdirSync(dirname(at(name)), { recursive: true });
  fs.writeFileSync(at(name), text);
}

function serein(...args) {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  execFileSync(process.execPath, [join(extension.extensionPath, 'dist/cli.cjs'), ...args], { cwd: at('shop'), env });
}

async function becomes(actual, expected) {
  for (let tries = 0; tries < 200 && JSON.stringify(actual()) !== JSON.stringify(expected); tries++) await sleep(100);
  assert.deepEqual(actual(), expected);
}

async function applyQuickFix(name) {
  const { uri } = await vscode.workspace.openTextDocument(at(name));
  const actions = await vscode.commands.executeCommand(
    'vscode.executeCodeActionProvider',
    uri,
    new vscode.Range(0, 0, 0, 1),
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
    serein('protect', '--yes');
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

  it('notices a secret file that becomes tracked', async () => {
    execFileSync('git', ['add', '-f', '.env'], { cwd: at('shop') });
    await becomes(() => codes('shop/.env'), ['tracked']);
  });

  it('flags an entry that an agent left for the user', async () => {
    serein('set', 'NEW_TOKEN');
    await becomes(() => codes('shop/.env').sort(), ['empty', 'tracked']);
  });

  it('warns where an open template holds a real value, without repeating it', async () => {
    const value = read('shop/.env').match(/=(\w+)/)[1];
    write('shop/.env.example', `API_KEY=${value}\n`);
    await vscode.window.showTextDocument(vscode.Uri.file(at('shop/.env.example')));
    await becomes(() => codes('shop/.env.example'), ['real-value']);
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
    serein('protect', '--yes');
    await becomes(state, 'protected');
  });

  it('makes the settings follow policy.json, and applies a toggle without a reload', async () => {
    const policy = JSON.parse(read('.serein/policy.json'));
    write('.serein/policy.json', JSON.stringify({ ...policy, layers: { ...policy.layers, instructions: false } }));
    serein('protect', '--yes');
    await becomes(() => vscode.workspace.getConfiguration('serein').get('layers.instructions'), false);
    assert.equal(fs.existsSync(at('AGENTS.md')), false);
    await vscode.workspace
      .getConfiguration('serein')
      .update('layers.instructions', true, vscode.ConfigurationTarget.Global);
    await becomes(() => fs.existsSync(at('AGENTS.md')), true);
  });

  it('switches an agent on again', async () => {
    const agents = () => JSON.parse(read('.serein/policy.json')).agents;
    write('.serein/policy.json', JSON.stringify({ ...JSON.parse(read('.serein/policy.json')), agents: { pi: false } }));
    serein('protect', '--yes');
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
