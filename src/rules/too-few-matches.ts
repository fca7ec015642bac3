import { JoinError } from '../base/errors.js';
import { matchedOfKeyed } from './min-match.js';
import { type Report, stepsIn } from './report.js';

/**
 * The error for a run that falls short of --min-match. The run has written its report and its unmatched rows, but no
 * result.
 */
export class TooFewMatchesError extends JoinError {
  constructor(
    readonly report: Report,
    reason: string,
    remedy: string,
  ) {
    super('TOO_FEW_MATCHES', reason, remedy);
  }

  override get exitStatus(): number {
    return 3;
  }
}

/** Returns the error for the first step that fell short, if one did. */
export function tooFewMatches(report: Report): TooFewMatchesError | undefined {
  for (const [step, { left, minMatch }] of stepsIn(report).entries()) {
    if (!minMatch || minMatch.met) continue;
    const where = report.steps ? `in step ${step + 1}, ` : '';
    return new TooFewMatchesError(
      report,
      `${where}${matchedOfKeyed(left.matched, minMatch)}, and --min-match asks for ${minMatch.share}`,
      'No result was written. --unmatched-left saves the rows that found no partner.',
    );
  }
  return undefined;
}
