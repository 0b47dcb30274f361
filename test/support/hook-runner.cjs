// Stands in for an agent: it runs the registered hook command as its own child, and waits for the pipes to close.
const { execFile } = require('node:child_process');

process.env.CLAUDE_PID = String(process.pid);

process.on('message', ({ number, argv: [file, ...args], input }) => {
  const child = execFile(file, args, { maxBuffer: 1 << 28 }, (_, stdout, stderr) =>
    process.send({ number, status: child.exitCode, stdout, stderr }),
  );
  child.stdin.on('error', () => {}).end(input);
});
