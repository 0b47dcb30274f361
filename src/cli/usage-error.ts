/** The command was typed wrongly. Its message never quotes an argument, which could be a value. */
export class UsageError extends Error {}
