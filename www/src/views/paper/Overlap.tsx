import type { SimilarityBin } from "ejnr";
import { count, short } from "../../lib/format";
import { sum } from "../../lib/math";
import { Lines, measures, Numbers } from "./Lines";
import { figure5 } from "./published";

/** Figure 5: the error in each bin of Jaccard, between the two values that the paper gives. */
export function Overlap({ bins }: { bins: SimilarityBin[] }) {
  // A bin with few of the comparisons means little.
  const total = sum(bins.map((bin) => bin.votes));
  const filled = bins.filter((bin) => bin.votes >= total / 200);
  return (
    <>
      <Lines
        x="Jaccard index"
        y="Mean difference"
        points={filled.map(({ from, to, mae }) => ({ series: "Here", x: (from + to) / 2, y: mae }))}
        backdrop={(Plot) =>
          Object.entries(figure5).map(([end, y], side) => [
            Plot.ruleY([y], { strokeDasharray: "4 4" }),
            Plot.text([`Published at the ${end} overlap: ${y}`], {
              y,
              frameAnchor: side ? "right" : "left",
              dx: side ? -4 : 4,
              dy: -9,
            }),
          ])
        }
      />
      <Numbers
        label="Mean difference by Jaccard index"
        rows={filled}
        columns={[
          { name: "Jaccard index", cell: ({ from, to }) => `${short(from)} to ${short(to)}` },
          { name: "Comparisons", class: "number", cell: ({ votes }) => count(votes) },
          measures<SimilarityBin>("Mean difference", ({ mae }) => mae),
        ]}
      />
    </>
  );
}
