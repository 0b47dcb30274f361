// Serein's Windows build, with real PowerShell, cmd.exe and agents. `npm run test:windows` runs it.
import './commands.mjs';
import './hook.mjs';
import './faults.mjs';
import './registered.mjs';
import './codex.mjs';
import './agents.mjs';
