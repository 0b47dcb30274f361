// Which test files a machine can run. Linux with its tools runs all of them.

/** The files that use nothing of a POSIX system. On Windows, test/windows stands in for those about hooks and shells. */
const RUN_ON_WINDOWS = [
  /^test\/unit\/(deny-rules|hand-made|installer|installer-faults|programs|reconcile)\.test/,
  /^test\/unit\/(masker|rules)\.test/,
  /^test\/release\/words\.test/,
];

/** These play real commands, in real agents or in a shell. */
const WRITTEN_FOR_LINUX = /^test\/(agents\/|unit\/cases\.test)/;

/** For each tool of tools.mjs, the signs that a test needs it. */
const TOOL_SIGNS = {
  powerShell: /\bpowerShell\b/,
  fish: /\bfish\(/,
  postgres: /\bpostgres\(/,
  shellPrograms: /\bshellPrograms\b|\bzsh\b/,
};

/** Why a file is left out, or undefined when it runs. `path` has forward slashes. */
export function reasonToLeaveOut({ path, source }, platform, missingTools) {
  if (platform === 'linux') return undefined;
  if (path.startsWith('test/editor/')) return 'it needs code-server and Chromium on Linux';
  if (platform === 'win32')
    return RUN_ON_WINDOWS.some((name) => name.test(path)) ? undefined : 'it needs a POSIX shell';
  if (WRITTEN_FOR_LINUX.test(path)) return 'its commands are written for the GNU tools';
  const tool = missingTools.find((name) => TOOL_SIGNS[name].test(source));
  return tool && `${tool}() of scripts/tools.mjs found nothing to use`;
}
