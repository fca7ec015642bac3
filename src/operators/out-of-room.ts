/** Thrown when what is being held outgrows its memory. No row has been written yet, and the next plan takes over. */
export class OutOfRoom extends Error {}
