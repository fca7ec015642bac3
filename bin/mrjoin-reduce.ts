import { reducerMain } from '../src/streaming/reduce/reducer.js';

void reducerMain(process.argv.slice(2));
