// Writes down every text that an extension, and so an AI feature, can get from the editor's documents.
const { appendFileSync } = require('node:fs');
const { homedir } = require('node:os');
const { join } = require('node:path');
const { workspace } = require('vscode');

const note = (document) => appendFileSync(join(homedir(), 'documents.log'), `${document.uri}\n${document.getText()}\n`);

exports.activate = () => {
  workspace.textDocuments.forEach(note);
  workspace.onDidOpenTextDocument(note);
  workspace.onDidChangeTextDocument(({ document }) => note(document));
};
