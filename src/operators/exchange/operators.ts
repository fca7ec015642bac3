import type { ExchangePlan, Method, Operator } from './exchange.js';

/** An operator's source is read only when a job needs it. */
const OPERATORS: Record<Method['operator'], () => object> = {
  hash: () => require('../hash/operator.js').hashOperator,
  merge: () => require('../sorted/merge-operator.js').mergeOperator,
  sort: () => require('../sorted/sort-operator.js').sortOperator,
  ordered: () => require('../ordered/operator.js').orderedOperator,
  'one-to-one': () => require('../one-to-one/operator.js').oneToOneOperator,
  edges: () => require('../graph/edge-operator.js').edgeOperator,
  routes: () => require('../graph/route-operator.js').routeOperator,
};

export const operatorOf = ({ method }: Pick<ExchangePlan, 'method'>): Operator =>
  OPERATORS[method.operator]() as Operator;
