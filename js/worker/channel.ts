// The line between a page and its worker, the same at both ends. Each end lends functions by key,
// and the other asks for them to be run. Calls, progress, aborts and streams are all such asks.
import { Packer, type Side } from "./pack.js";
import type { Parcel } from "./parcel.js";
import { unpack } from "./unpack.js";

export interface Port {
  post(message: Message, transfer: ArrayBuffer[]): void;
  listen(receive: (message: Message) => void): void;
  /** Whether an answer is awaited, and so whether Node should wait before it exits. */
  setBusy?(busy: boolean): void;
}

export type Key = string | number;
type Ask = { id: number; key: Key; parcel: Parcel };
type Answer = { id: number; failed: boolean; parcel: Parcel };
export type Message = Ask | Answer;

export class Channel {
  readonly side: Side;
  readonly #port: Port;
  readonly #lent = new Map<Key, (...args: never[]) => unknown>();
  readonly #waiting = new Map<
    number,
    { resolve(answer: Answer): void; reject(error: Error): void }
  >();
  /** Asks start in the order in which they came, however long their arguments take to arrive. */
  #turn: Promise<unknown> = Promise.resolve();
  #nextId = 0;
  #end: (() => Error) | undefined;

  constructor(port: Port, side: Side) {
    this.side = side;
    this.#port = port;
    port.listen((message) => {
      if ("key" in message) this.#answer(message);
      else this.#waiting.get(message.id)?.resolve(message);
    });
    port.setBusy?.(false);
  }

  get closed(): boolean {
    return this.#end !== undefined;
  }

  /** Rejects every pending and later ask. */
  close(reason: () => Error): void {
    this.#end ??= reason;
    for (const { reject } of this.#waiting.values()) reject(this.#end());
  }

  lend(task: (...args: never[]) => unknown, key: Key = this.#nextId++): Key {
    this.#lent.set(key, task);
    return key;
  }

  recall(key: Key): void {
    this.#lent.delete(key);
  }

  /** Runs the other end's function. What the arguments lend is recalled once it has answered. */
  async ask<Result>(key: Key, args: unknown[] = [], packer = new Packer(this)): Promise<Result> {
    if (this.#end) throw this.#end();
    const id = this.#nextId++;
    try {
      const parcel = packer.pack(args);
      const answer = await new Promise<Answer>((resolve, reject) => {
        this.#waiting.set(id, { resolve, reject });
        this.#port.setBusy?.(true);
        this.#port.post({ id, key, parcel }, packer.transfer);
      });
      const [value] = await unpack(answer.parcel, this);
      if (answer.failed) throw value;
      return value as Result;
    } finally {
      packer.loans.recall();
      this.#waiting.delete(id);
      this.#port.setBusy?.(this.#waiting.size > 0);
    }
  }

  async #answer({ id, key, parcel }: Ask): Promise<void> {
    const send = (failed: boolean, value: unknown) => {
      const packer = new Packer(this);
      this.#port.post({ id, failed, parcel: packer.pack([value]) }, packer.transfer);
    };
    const arrived = this.#turn.then(() => unpack(parcel, this));
    this.#turn = arrived.catch(() => {});
    try {
      const args = (await arrived) as never[];
      send(false, await this.#lent.get(key)?.(...args));
    } catch (error) {
      send(true, error);
    }
  }
}
