/** This entry point of the avsc package has only its classes for Avro's types, without its streams and its RPC. */
declare module 'avsc/etc/browser/avsc-types.js' {
  export { Type, types } from 'avsc';
}
