//! Ratings from files, with no options for the usual layouts.
//!
//! Bytes are pushed through in pieces, so only a zip is ever held whole:
//! `unpack` → `text` (lines) → `record` (fields) → `table`, which shows the first rows to `layout`
//! and then hands every row to the `dataset`, or to a person's `export`. For JSON, `json` stands
//! in for `record` and `table`.

mod companions;
mod dataset;
mod descriptions;
mod export;
mod header;
mod json;
mod layout;
mod matcher;
mod options;
mod record;
mod table;
mod text;
mod time;
mod titles;
mod unpack;

use std::io::Read;

pub(crate) use dataset::Dataset;
#[cfg(target_arch = "wasm32")]
pub(crate) use dataset::RowObject;
pub(crate) use export::Export;
pub use export::{Entry, Import, Logged, Unmatched, from_stars};
pub use matcher::{Film, Matcher};
pub use options::{ChosenColumns, Column, Missing, Options};
pub(crate) use table::Target;
pub(crate) use unpack::File;

use crate::{Code, Ratings, Result, task};

/// The longest row.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// The most text in one file, or in one zip.
pub const MAX_UNPACKED_BYTES: u64 = 4 << 30;
/// The largest zip.
pub const MAX_ZIP_BYTES: u64 = 1 << 30;
/// The most files in a zip. Netflix's has one for each of 17,770 films.
pub const MAX_ZIP_FILES: usize = 100_000;
/// The most films in a person's export.
pub const MAX_EXPORT_FILMS: usize = 100_000;
/// The most memory that titles and genres may take.
pub const MAX_CATALOG_BYTES: usize = 256 << 20;

/// How many bytes are worked on at a time.
const PIECE: usize = 1 << 16;

/// Reads files, given as a name and the contents, into one set of ratings.
///
/// ```
/// use ejnr::read;
///
/// let files = [
///     ("ratings.csv", &b"userId,movieId,rating\n1,6,4.5\n"[..]),
///     ("movies.csv", &b"movieId,title,genres\n6,Heat (1995),Action|Crime\n"[..]),
/// ];
/// let ratings = read::ratings(files, read::Options::default())?;
/// assert_eq!(ratings.catalog().get("6").unwrap().year, Some(1995));
/// # Ok::<(), ejnr::Error>(())
/// ```
pub fn ratings(
    files: impl IntoIterator<Item = (impl AsRef<str>, impl Read)>,
    options: Options,
) -> Result<Ratings> {
    ratings_with_catalog(files, None::<(&str, &[u8])>, options)
}

/// As [`ratings`], with files that are to be read as the catalog whatever they look like.
pub fn ratings_with_catalog(
    files: impl IntoIterator<Item = (impl AsRef<str>, impl Read)>,
    catalog: impl IntoIterator<Item = (impl AsRef<str>, impl Read)>,
    options: Options,
) -> Result<Ratings> {
    let mut dataset = Dataset::new(options)?;
    read_all(files, &mut dataset)?;
    dataset.begin_catalog();
    read_all(catalog, &mut dataset)?;
    task::run(async |pace| dataset.finish(pace).await)
}

/// Reads a person's Letterboxd, IMDb or movielens.org export as a profile for these ratings.
pub fn profile(
    files: impl IntoIterator<Item = (impl AsRef<str>, impl Read)>,
    ratings: &Ratings,
) -> Result<Import> {
    let mut export = Export::default();
    read_all(files, &mut export)?;
    task::run(async |pace| export.finish(ratings, pace).await)
}

fn read_all(
    files: impl IntoIterator<Item = (impl AsRef<str>, impl Read)>,
    target: &mut dyn Target,
) -> Result<()> {
    let (names, mut contents): (Vec<_>, Vec<_>) = files.into_iter().unzip();
    let names = Vec::from_iter(names.iter().map(AsRef::as_ref));
    let mut piece = vec![0; PIECE];
    for chosen in target.select(&names) {
        let failed = |cause| Code::InvalidFile.because(format!("{}: {cause}", names[chosen]));
        let mut file = File::new(names[chosen], None);
        while let length @ 1.. = contents[chosen].read(&mut piece).map_err(failed)? {
            file.write(target, &piece[..length])?;
        }
        task::run(async |pace| file.end(target, pace).await)?;
    }
    Ok(())
}
