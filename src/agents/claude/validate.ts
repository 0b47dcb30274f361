// Claude Code ignores its whole settings file, with Serein's entries in it, when one known key has the wrong type.
import { dig, isObject, isTextList } from '../../core/json';
import { parseStrict } from '../../edits/json';
import { validateHookGroups } from '../hook-groups';
import { settingChecker } from '../settings-files';

/** A test checks these against `claude doctor`. */
export const TYPED_KEYS: readonly [isRight: (value: unknown) => boolean, keys: string][] = [
  [
    isObject,
    `autoMode enabledPlugins env fileSuggestion modelOverrides permissions pluginConfigs remote sandbox
    skillOverrides spinnerVerbs statusLine voice worktree sandbox.credentials sandbox.filesystem
    sandbox.ignoreViolations sandbox.network sandbox.ripgrep`,
  ],
  [
    Array.isArray,
    `allowedChannelPlugins allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel
    httpHookAllowedEnvVars pluginSuggestionMarketplaces sshConfigs permissions.allow permissions.ask
    permissions.deny sandbox.excludedCommands`,
  ],
  [isTextList, 'permissions.additionalDirectories'],
  [
    (value) => typeof value === 'number',
    `cleanupPeriodDays desktopSessionCleanupPeriodDays feedbackSurveyRate skillListingBudgetFraction
    skillListingMaxDescChars`,
  ],
  [
    (value) => typeof value === 'string',
    `advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory autoUpdatesChannel awsAuthRefresh
    awsCredentialExport claudeMd customHeadersHelper daemonColdStart defaultShell defaultView downloadsMirrorUrl
    gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage
    prUrlTemplate processWrapper proxyAuthHelper requiredMaximumVersion requiredMinimumVersion timeFormat timeZone
    tui workflowSizeGuideline permissions.defaultMode permissions.disableAutoMode
    permissions.disableBypassPermissionsMode statusLine.command statusLine.type`,
  ],
  [
    (value) => typeof value === 'boolean',
    `agentPushNotifEnabled allowAllClaudeAiMcps alwaysThinkingEnabled autoCompactEnabled autoDreamEnabled
    autoMemoryEnabled autoScrollEnabled bashEditDiffEnabled disableAllHooks disableReplyCheck emojiCompletionEnabled
    fastMode forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy includeGitInstructions
    inputNeededNotifEnabled precomputeCompactionEnabled prefersReducedMotion promptSuggestionEnabled
    respectGitignore respondToBashCommands showClearContextOnPlanAccept showMessageTimestamps showThinkingSummaries
    showTurnDuration spinnerTipsEnabled switchModelsOnFlag syntaxHighlightingDisabled terminalProgressBarEnabled
    terminalTitleFromRename todoFeatureEnabled verbose voiceEnabled wheelScrollAccelerationEnabled
    workflowKeywordTriggerEnabled wslInheritsWindowsSettings permissions.blockReadsOutsideWorkingDirectories
    permissions.blockWritesOutsideWorkingDirectories permissions.denyInsteadOfPrompting
    permissions.webFetchAllowRulesSkipAsk sandbox.allowAppleEvents sandbox.allowNestedUserNamespaces
    sandbox.allowNewRepositories sandbox.allowUnsandboxedCommands sandbox.autoAllowBashIfSandboxed
    sandbox.enableWeakerNestedSandbox sandbox.enableWeakerNetworkIsolation sandbox.enabled sandbox.failIfUnavailable`,
  ],
  [
    (value) => typeof value === 'boolean' || value === null,
    `autoContinueAtUsageLimit autoUploadSessions channelsEnabled disableAgentView disableArtifact
    disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources disableRemoteControl
    disableSideloadFlags disableSkillShellExecution disableWindowsBashCommandSplit disableWorkflows
    enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels fastModePerSessionOptIn
    fileCheckpointingEnabled isolatePeerMachines remoteControlAtStartup skipAutoPermissionPrompt
    skipDangerousModePermissionPrompt skipWebFetchPreflight syncClaudeAiPlugins syncClaudeAiSkills
    useAutoModeDuringPlan`,
  ],
];

export function validate(text: string): void {
  const settings = parseStrict(text);
  const expect = settingChecker(text, settings);
  for (const [isRight, keys] of TYPED_KEYS) for (const key of keys.split(/\s+/)) expect(key.split('.'), isRight);
  expect(['statusLine'], (line) => dig(line, 'type') !== undefined && dig(line, 'command') !== undefined);
  expect(['enabledPlugins'], (plugins) => Object.values(plugins as object).every((state) => typeof state !== 'string'));
  validateHookGroups(text, settings);
}
