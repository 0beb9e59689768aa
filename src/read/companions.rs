//! Which files of a folder or zip to read. Public datasets ship with notes, demographics, tags and
//! ready-made splits, and some of those look just like ratings.

use crate::sort::Arrange;

const OTHER_NAMES: [&str; 10] = [
    "u.genre",
    "u.info",
    "u.occupation",
    "tag.csv",
    "tags.csv",
    "tags.dat",
    "trust.txt",
    "probe.txt",
    "qualifying.txt",
    "thumbs.db",
];
const OTHER_STARTS: [&str; 8] =
    [".", "readme", "license", "checksums", "genome-", "genome_", "users.", "bx-users."];
const OTHER_ENDS: &str = ".user .kg .link .net .sh .pl .py .ipynb .md .html .ini .pdf .jpg .jpeg .png \
    .gif .webp .svg";

/// A file's name in lower case, without its folder or `.gz`.
pub(super) fn base_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    name.trim_end_matches(".gz").into()
}

/// The places of the files to read, in the order to read them. A lone file is always read.
pub(super) fn select(paths: &[&str]) -> Vec<usize> {
    let names = Vec::from_iter(paths.iter().map(|path| base_name(path)));
    let has_whole = names.iter().any(|name| name == "u.data" || name == "ratings.dat");
    let is_other = |name: &str| {
        OTHER_NAMES.contains(&name)
            || OTHER_STARTS.iter().any(|start| name.starts_with(start))
            || OTHER_ENDS.split(' ').any(|end| name.ends_with(end))
            || has_whole && [".base", ".train", ".test"].iter().any(|end| name.ends_with(end))
    };
    let mut chosen =
        Vec::from_iter((0..names.len()).filter(|&at| names.len() == 1 || !is_other(&names[at])));
    // Jester's users are their row numbers, which must not depend on the order the files came in.
    chosen.arrange_by_key(|&at| names[at].strip_prefix("jester"));
    chosen
}
