// The layout of a self-join's graph, which is two lists of 32-bit words: the nodes, and the forks that list the edges
// of names with several parents. The kernel and operators/graph/ both use it.

/**
 * For estimates of memory: an edge that adds one new name takes this many bytes plus 2.5 times the length of its text.
 */
export const BYTES_PER_EDGE = 44;
/**
 * For estimates of memory: under --components, an edge that adds one new name takes this many bytes plus half the
 * length of its text.
 */
export const BYTES_PER_LINK = 18;

// Each name has a graph node of two 32-bit integers: UP leads to its parents, and TEXT to its key. Texts lie in the
// order of their names.
export const UP = 0;
export const TEXT = 1;
export const NODE_WORDS = 2;

/**
 * A graph node's UP field has this value if the name has no parent. Otherwise it is the only parent's id, or refers to
 * a list of the name's edges.
 */
export const NO_PARENT = -1;

// A fork lists a name's edges to its parents, after their number. Each edge keeps its own spelling of both names,
// because a name can have several, as under --ignore-case.
export const PARENT = 0;
export const CHILD_TEXT = 1;
export const PARENT_TEXT = 2;
export const EDGE_WORDS = 3;
/** While the graph is built, this value stands for a parent's text that is spelled just like its key. */
export const SPELLED_AS_KEY = -1;
