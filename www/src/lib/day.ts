/** Files' times are read as UTC, so they are shown so too. */
const days = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });

export const day = (time: number | Date) => days.format(time);
