export interface InputErrorDetails {
  /** What to do about it. */
  remedy: string;
  file?: string;
  line?: number;
  column?: number;
}

/** Wrong use or unreadable input. The command prints it without a stack trace and exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly remedy: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;

  constructor(message: string, details: InputErrorDetails) {
    super(message);
    this.remedy = details.remedy;
    this.file = details.file;
    this.line = details.line;
    this.column = details.column;
  }
}
