import { signal } from "@preact/signals";

/** The last thing the reader did, and how to take it back. */
export const lastAction = signal<{ text: string; undo?: () => void }>();

/** What went wrong, and what to do about it. It stays until it is closed. */
export const problem = signal<string>();
