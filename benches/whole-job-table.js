import { basename } from "node:path";
import { loadRatings } from "ejnr";
import { inChromium, ms, pairsFile, peer, ratio, table } from "./harness.js";
import { timeWholeJob } from "./whole-job.js";

const METHODS = ["item-knn", "blend"];
const total = ({ fit, lists }) => fit + lists;

/** Prints our two methods beside the peers, for each `[name, getPath]`. */
export async function printWholeJob(datasets) {
  const rows = [];
  for (const [dataset, getPath] of datasets) {
    const path = await getPath();
    const ratings = await loadRatings(path);
    const peers = (await peer("whole_job", { pairs: pairsFile(ratings) })) ?? {};
    ratings.dispose();
    const ours = {
      Node: await timeWholeJob(path, METHODS),
      Chromium: await inChromium(
        { [basename(path)]: path },
        async (...args) => (await import("/benches/whole-job.js")).timeWholeJob(...args),
        `/data/${basename(path)}`,
        METHODS,
      ),
    };

    const row = (who, times) => ({
      ...{ dataset, who },
      ...{ fit: ms(times.fit), lists: ms(times.lists), whole: ms(total(times)) },
    });
    const fastest = Math.min(...Object.values(peers).map(total));
    const als = peers["implicit ALS"] && total(peers["implicit ALS"]);
    rows.push(...Object.entries(peers).map(([name, times]) => row(name, times)));
    for (const method of METHODS) {
      for (const [host, { [method]: times }] of Object.entries(ours)) {
        rows.push({
          ...row(`\`${method}\`, ${host}`, times),
          "fastest peer / ours": ratio(fastest / total(times)),
          "ALS / ours": ratio(als / total(times)),
          "one `recommend`": ms(times.one),
        });
      }
    }
  }
  table("Fitting, and then listing every user's top ten, on one thread", rows);
}
