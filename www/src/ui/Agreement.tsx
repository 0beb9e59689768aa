import { useSignal } from "@preact/signals";
import type { TargetedPointerEvent } from "preact";
import { count, listed, short } from "../lib/format";
import { clamp } from "../lib/math";

/** Whether each of two people liked an item. Absent where they did not rate it. */
export interface BitColumn {
  name: string;
  a?: boolean;
  b?: boolean;
}

interface Props {
  names: [string, string];
  /** Every item that either has rated, and any others. */
  columns: BitColumn[];
  /** As the engine computed it. */
  ejnr?: number;
  /** Also shows the disagreements, and the JNR that counts them. */
  withJnr?: boolean;
  jnr?: number;
  /** For data with no dislikes, what a set bit means, such as "bought". */
  had?: string;
}

const FINGER_PX = 12;

/** Two people's likes and dislikes as strips of bits, their AND, and the EJNR that follows. */
export function Agreement({ names: [a, b], columns, ejnr, withJnr, jnr, had }: Props) {
  const pointed = useSignal<number>();
  const point = (event: TargetedPointerEvent<Element>, isSet: (column: BitColumn) => boolean) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const perPixel = columns.length / width;
    const under = clamp(Math.floor((event.clientX - left) * perPixel), 0, columns.length - 1);
    // A bit may be thinner than a pixel, so a finger gets the nearest one that is set.
    const reach = event.pointerType === "mouse" ? 0 : Math.floor(FINGER_PX * perPixel);
    const distance = (x: number) => Math.abs(x - under);
    const near = [...columns.keys()].filter((x) => distance(x) <= reach && isSet(columns[x]));
    pointed.value = near.sort((x, y) => distance(x) - distance(y)).at(0) ?? under;
  };
  // A finger leaves as soon as it is lifted, and its film should stay named.
  const unpoint = ({ pointerType }: PointerEvent) => {
    if (pointerType === "mouse") pointed.value = undefined;
  };

  const strip = (label: string, tone: string, isSet: (column: BitColumn) => boolean) => (
    <div class={`strip ${tone}`}>
      <span>{label}</span>
      <svg
        viewBox={`0 0 ${columns.length} 1`}
        preserveAspectRatio="none"
        aria-hidden="true"
        onPointerDown={(event) => point(event, isSet)}
        onPointerMove={(event) => point(event, isSet)}
        onPointerLeave={unpoint}
      >
        <path class="clear" d={cells(columns.map((column) => !isSet(column)))} />
        <path d={cells(columns.map(isSet))} />
        {pointed.value !== undefined && <rect x={pointed.value} width={1} height={1} />}
      </svg>
      <span class="number">{count(columns.filter(isSet).length)}</span>
    </div>
  );
  const plane = (liked: boolean, tone: string) => (
    <div class="plane">
      {strip(`${a} ${had ?? tone}`, tone, (column) => column.a === liked)}
      {strip(`${b} ${had ?? tone}`, tone, (column) => column.b === liked)}
      {strip("AND", `${tone} result`, (column) => column.a === liked && column.b === liked)}
    </div>
  );

  const verdict = (liked?: boolean) => {
    if (had) return liked ? `${had} it` : "did not have it";
    return liked === undefined ? "did not rate it" : liked ? "liked it" : "disliked it";
  };

  const rated = (column: BitColumn) => column.a !== undefined || column.b !== undefined;
  const [likes, dislikes] = [true, false].map((liked) =>
    columns.filter((column) => column.a === liked && column.b === liked),
  );
  const union = columns.filter(rated).length;
  const differ = ({ a, b }: BitColumn) => a !== undefined && b === !a;
  const counts = { likes: likes.length, dislikes: dislikes.length, union, had };
  const column = columns[pointed.value ?? -1];
  return (
    <div class="agreement">
      {plane(true, "like")}
      {!had && plane(false, "dislike")}
      {withJnr && <div class="plane">{strip("Disagree", "result", differ)}</div>}
      {strip(`Either ${had ?? "rated"}`, "result", rated)}
      <p class="caption readout">
        {column
          ? `${column.name}: ${a} ${verdict(column.a)}; ${b.toLowerCase()} ${verdict(column.b)}.`
          : `${inCommon(`Both ${had ?? "liked"}`, likes)} ${inCommon("Both disliked", dislikes)}`}
      </p>
      <Formula {...counts} value={ejnr} />
      {withJnr && <Formula {...counts} against={columns.filter(differ).length} value={jnr} />}
    </div>
  );
}

function inCommon(opening: string, columns: BitColumn[]) {
  const names = columns.slice(0, 3).map((column) => column.name);
  if (columns.length > 3) names.push(`${count(columns.length - 3)} more`);
  return names.length > 0 ? `${opening} ${listed(names)}.` : "";
}

/** One path for a whole strip, which may have thousands of cells. */
function cells(bits: boolean[]) {
  const width = bits.length > 120 ? 1 : bits.length > 20 ? 0.84 : 0.92;
  return bits.map((bit, x) => (bit ? `M${x} 0h${width}v1H${x}z` : "")).join("");
}

interface Counts {
  likes: number;
  dislikes: number;
  union: number;
  /** The disagreements, which make it JNR. */
  against?: number;
  value?: number;
  had?: string;
}

function Formula({ likes, dislikes, union, against, value, had }: Counts) {
  const similarity = value ?? ((likes + dislikes - (against ?? 0)) / union || 0);
  return (
    <p class="formula">
      {against === undefined ? "EJNR" : "JNR"} ={" "}
      <span class="fraction">
        <span>
          {had ? (
            <span class="like">
              {count(likes)} <small>both {had}</small>
            </span>
          ) : against === undefined ? (
            <>
              <span class="like">
                {count(likes)} <small>both like</small>
              </span>{" "}
              +{" "}
              <span class="dislike">
                {count(dislikes)} <small>both dislike</small>
              </span>
            </>
          ) : (
            <>
              {count(likes + dislikes)} <small>agree</small> − {count(against)}{" "}
              <small>disagree</small>
            </>
          )}
        </span>
        <span class="unseen"> divided by </span>
        <span>
          {count(union)} <small>either {had ?? "rated"}</small>
        </span>
      </span>{" "}
      = <strong>{short(similarity)}</strong>
    </p>
  );
}
