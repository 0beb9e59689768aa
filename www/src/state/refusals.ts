// What it takes to read files that the engine refuses as ambiguous.
import type { EjnrError, LoadOptions, TaskOptions } from "ejnr";
import type { Engine } from "./engine";

/** The range of the ratings. Stating it as the scale says that every one of them is meant. */
export async function rangeOf(engine: Engine, files: File[], options: LoadOptions) {
  const ratings = await engine.loadRatings(files, { ...options, scale: [-1e9, 1e9] });
  const values = await ratings.histogram().finally(() => ratings.dispose());
  return [values[0].rating, values[values.length - 1].rating] as const;
}

/**
 * Version 0.1 ignored times, and guessed where the engine now asks. Files that it saved get its
 * guesses as answers, so that they still open.
 */
export async function readAsBefore(engine: Engine, saved: File[], task?: TaskOptions) {
  let [files, options]: [File[], LoadOptions] = [saved, {}];
  for (;;) {
    try {
      return await engine.loadRatings(files, { ...options, ...task });
    } catch (error) {
      const { code, options: asked = [], header, column = -1, file } = error as EjnrError;
      const { columns } = options;
      const others = files.filter(({ name }) => name !== file);
      if (code !== "invalid-file" && code !== "invalid-rating") throw error;
      if (asked.includes("scale") && !options.scale) {
        options = { ...options, scale: await rangeOf(engine, files, options) };
      } else if (asked.includes("literalIds")) {
        options = { ...options, literalIds: true };
      } else if (asked.join() === "header" && options.header === undefined) {
        options = { ...options, header: false };
      } else if (asked.includes("columns.rating") && columns?.rating === undefined) {
        const isVague = /^(rate|value|grade|label)$/i.test(header?.[column] ?? "");
        options = { ...options, columns: { ...columns, rating: isVague && column } };
      } else if (asked.join() === "columns.item" && others.length < files.length) {
        // A catalog that describes none of the items.
        files = others;
      } else if (columns?.time === undefined) {
        options = { ...options, columns: { ...columns, time: false } };
      } else {
        throw error;
      }
    }
  }
}
