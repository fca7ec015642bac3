import type { ExchangePlan, Method, Operator } from './exchange.js';

const aggregates = () => require('../aggregate/operator.js');

/** The loader of each operator. An operator's module is loaded only when a job needs it. */
const OPERATORS: Record<Method['operator'], () => object> = {
  hash: () => require('../hash/operator.js').hashOperator,
  merge: () => require('../sorted/merge-operator.js').mergeOperator,
  sort: () => require('../sorted/sort-operator.js').sortOperator,
  diff: () => require('../diff/operator.js').diffOperator,
  'sorted diff': () => require('../diff/operator.js').sortedDiffOperator,
  ordered: () => require('../ordered/operator.js').orderedOperator,
  'in-turn': () => require('../one-to-one/in-turn-operator.js').inTurnOperator,
  closest: () => require('../one-to-one/closest-operator.js').closestOperator,
  'group table': () => aggregates().groupTableOperator,
  'group result': () => aggregates().groupResultOperator,
  components: () => require('../graph/component-operator.js').componentOperator,
  edges: () => require('../graph/edge-operator.js').edgeOperator,
  routes: () => require('../graph/route-operator.js').routeOperator,
  tree: () => require('../tree/operator.js').treeOperator,
};

export function operatorOf({ method }: Pick<ExchangePlan, 'method'>): Operator {
  const operator = OPERATORS[method.operator]();
  return (method.groupsRight ? aggregates().withRightGrouped(operator) : operator) as Operator;
}
