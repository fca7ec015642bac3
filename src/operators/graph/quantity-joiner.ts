// Performs one round of --closure --multiply for the routes that meet at one name.
//
// The rounds are those of a closure, but each route stands for all the routes between its two ends, and has the sum of
// their products. In a round whose reach is R, the routes of exactly R steps are extended by those of up to R steps.
// That gives each route of R + 1 to 2R steps exactly once. So the routes of exactly R steps are summed apart from the
// shorter ones, and a sum of routes carries the fewest steps of any of them.
import type { ByteText } from '../../base/text.js';
import { spellDecimal } from '../../expressions/spell.js';
import { isTooLong, plus, type Quantity, quantityOf, times } from './quantities.js';
import { KEY_END, type Route, RouteJoiner } from './route-joiner.js';

/**
 * The cell that stands for a total with too many digits. The rounds go on after one, because the real fault may be a
 * cycle.
 */
export const TOO_LONG = 'too long';

interface Total {
  steps: number;
  /** The sum of the paths' quantities. It is absent if it has too many digits. */
  quantity?: Quantity;
}

interface SummedRoute extends Route {
  /**
   * The summed quantities of the paths between two names: one sum for the paths with fewer steps than the longest that
   * this round can have, and one for the paths with exactly that many.
   */
  shorter?: Total;
  longest?: Total;
}

function sum(a?: Total, b?: Total): Total | undefined {
  if (!a || !b) return a ?? b;
  return { steps: Math.min(a.steps, b.steps), quantity: a.quantity && b.quantity && plus(a.quantity, b.quantity) };
}

export class QuantityJoiner extends RouteJoiner {
  protected override parse(line: ByteText): SummedRoute {
    const tab = line.lastIndexOf('\t');
    const route: SummedRoute = super.parse(line.slice(0, tab));
    const total = { steps: route.steps, quantity: quantityOf(line.slice(tab + 1)) };
    route[this.round.extend.includes(route.steps) ? 'longest' : 'shorter'] = total;
    return route;
  }

  protected override absorb(route: SummedRoute, other: SummedRoute): boolean {
    route.shorter = sum(route.shorter, other.shorter);
    route.longest = sum(route.longest, other.longest);
    this.respell(route, other);
    return true;
  }

  protected override keep(key: ByteText, route: SummedRoute): void {
    this.writeTotal(key, route, route, sum(route.shorter, route.longest));
  }

  protected override putTogether(lower: SummedRoute, upper: SummedRoute): void {
    const { steps, quantity } = lower.longest as Total;
    for (const total of [upper.shorter, upper.longest]) {
      if (!total) continue;
      const product = quantity && total.quantity && times(quantity, total.quantity);
      this.writeTotal(lower.otherKey, lower, upper, { steps: steps + total.steps, quantity: product });
    }
  }

  /**
   * Writes the total quantity between a name and an ancestor for the next round. The number of steps goes into the
   * line's key, so that the last round's lines are the result once their keys are dropped.
   */
  private writeTotal(childKey: ByteText, lower: Route, upper: Route, { steps, quantity }: Total = { steps: 0 }): void {
    const { counts } = this.tally;
    const fits = quantity && !isTooLong(quantity);
    const cell = fits ? spellDecimal(quantity.digits, quantity.scale) : TOO_LONG;
    this.outputs.result.appendText(
      `${childKey}\t${upper.otherKey}\t${steps}${KEY_END}${lower.child}\t${upper.ancestor}\t${cell}\n`,
    );
    counts.written++;
    if (!fits) counts.longTotals++;
  }
}
