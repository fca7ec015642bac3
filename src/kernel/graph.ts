// How a graph lies in its two lists of words. The kernel and operators/graph both go by this.

/** What holding an edge takes beyond two and a half times its text, if it brings one name. */
export const BYTES_PER_EDGE = 44;
/**
 * For estimates of memory: under --components, an edge that adds one new name takes this many bytes plus half the
 * length of its text.
 */
export const BYTES_PER_LINK = 18;

// A name: what is above it, and where the text of its key lies. Texts lie in the order of their names.
export const UP = 0;
export const TEXT = 1;
export const NODE_WORDS = 2;

/** UP is this, or the id of a name's only parent, or else leads to its fork. */
export const NO_PARENT = -1;

// A fork is the number of its edges, and then the edges. Under --ignore-case, say, a name has several spellings.
export const PARENT = 0;
export const CHILD_TEXT = 1;
export const PARENT_TEXT = 2;
export const EDGE_WORDS = 3;
/** Until the graph is finished, for a parent that is spelled as its key. */
export const SPELLED_AS_KEY = -1;
