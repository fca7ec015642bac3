export { useSearchLists } from '../fuzzy/best';
export { addTerms, rankPostings, writePostings } from '../fuzzy/build';
export { useTextIndex } from '../fuzzy/lists';
export { searchTexts } from '../fuzzy/search';
