// Fills a parcel's holes with stand-ins.
import { EjnrError } from "../error.js";
import type { ErrorCode } from "../types.js";
import type { Channel, Key } from "./channel.js";
import type { Parcel, Piece, Token } from "./parcel.js";

class Instance {}

/** A token's own holes come before it, so they are filled by the time that it is read. */
export async function unpack({ values, holes }: Parcel, channel: Channel): Promise<unknown[]> {
  for (const [holder, field, token] of holes) {
    const get = token.kind === "throws" && { get: () => raise(token.own.error) };
    const made = get || standIn(token, channel);
    const value = made instanceof Promise ? await made : made;
    if (get) Object.defineProperty(holder, field, get);
    else Reflect.set(holder, field, value);
  }
  return values;
}

function raise(error: unknown): never {
  throw error;
}

function standIn(token: Token, channel: Channel): unknown {
  switch (token.kind) {
    case "handle":
      return channel.side.fromHandle(token);
    case "callback":
      return withHidden(callback(token.key, channel), { name: token.name });
    case "signal": {
      const controller = new AbortController();
      if (token.aborted) controller.abort();
      else channel.ask(token.key).then((fired) => fired && controller.abort());
      return controller.signal;
    }
    case "array":
      return gather(token.key, channel);
    case "set":
      return gather(token.key, channel).then((entries) => new Set(entries));
    case "iterable":
      return gather(token.key, channel).then((entries) => entries.values());
    case "bytes":
      return bytes(token, channel);
    case "async": {
      const { key, path } = token;
      return {
        ...(path !== undefined && { path }),
        [Symbol.asyncIterator]: () => entries(key, channel),
      };
    }
    case "stream":
      return stream(entries(token.key, channel));
    case "response": {
      const body = token.own.body as ReadableStream | null;
      return withHidden(new Response(body, { headers: token.headers }), token.hidden);
    }
    case "instance":
      return withHidden(Object.setPrototypeOf(token.own, Instance.prototype), token.hidden);
    case "error": {
      const { name, message, own, hidden } = token;
      const error =
        name === "EjnrError"
          ? new EjnrError((own as { code: ErrorCode }).code, message)
          : withHidden(new Error(message), { name });
      return withHidden(Object.assign(error, own), hidden);
    }
    case "file":
      return new File([token.blob], token.name);
    case "url":
      return new URL(token.href);
    case "symbol":
      return Symbol(token.description);
  }
}

/** Adds fields that can be read but are not listed, as a class's getters are. */
function withHidden<T extends object>(object: T, fields: object): T {
  for (const name of Object.getOwnPropertyNames(fields)) {
    const field = Object.getOwnPropertyDescriptor(fields, name);
    Object.defineProperty(object, name, { ...field, enumerable: false });
  }
  return object;
}

/** It cannot wait for the real one, so it throws what that threw at its next call. */
function callback(key: Key, channel: Channel) {
  let failure: { error: unknown } | undefined;
  return (value: unknown) => {
    if (failure) throw failure.error;
    channel.ask(key, [value]).catch((error) => (failure ??= { error }));
  };
}

async function* pieces(key: Key, channel: Channel): AsyncGenerator<unknown[]> {
  for (let done = false; !done; ) {
    // Nothing comes once the call is over, and its loans are recalled.
    const piece = await channel.ask<Piece | undefined>(key);
    if (!piece) return;
    done = piece.done;
    yield await unpack(piece.parcel, channel);
  }
}

async function* entries(key: Key, channel: Channel): AsyncGenerator<unknown> {
  for await (const piece of pieces(key, channel)) yield* piece;
}

async function gather(key: Key, channel: Channel): Promise<unknown[]> {
  const all = [];
  for await (const piece of pieces(key, channel)) all.push(...piece);
  return all;
}

async function bytes({ key, length, type }: Token & { kind: "bytes" }, channel: Channel) {
  const all = new Uint8Array(length);
  let filled = 0;
  for await (const slice of entries(key, channel) as AsyncIterable<Uint8Array>) {
    all.set(slice, filled);
    filled += slice.length;
  }
  return type === "ArrayBuffer" ? all.buffer : new (Reflect.get(globalThis, type))(all.buffer);
}

function stream(chunks: AsyncIterator<unknown>): ReadableStream {
  const pull = async (controller: ReadableStreamDefaultController) => {
    const { done, value } = await chunks.next();
    done ? controller.close() : controller.enqueue(value);
  };
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}
