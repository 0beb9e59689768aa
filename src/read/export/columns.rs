//! The columns of each site's export, and what a row with no rating means there.

use crate::data::MAX_ID_BYTES;
use crate::error::ensure;
use crate::read::dataset::refusal;
use crate::read::header::{self, Header};
use crate::read::matcher::Film;
use crate::read::record::{Record, number};
use crate::read::titles::{imdb_number, parse_year, split_year};
use crate::{Code, Result};

/// IMDb's title types come in the account's language. A film's holds one of these, or is "Video".
/// Any other may be a series or a game that shares a film's name.
const FILM_TYPES: &str = "movie film película short court cort curta special spécial spezial \
    फ़िल्म फिल्म मूवी";

/// What a row with no rating says of its film.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Unrated {
    #[default]
    Seen,
    Liked,
    /// It is on a list, such as a watchlist.
    Nothing,
}

#[derive(Default)]
pub(super) struct Columns {
    pub names: Vec<String>,
    pub unrated: Unrated,
    title: usize,
    original_title: Option<usize>,
    year: Option<usize>,
    /// Out of five.
    stars: Option<usize>,
    /// Out of ten.
    points: Option<usize>,
    imdb: Option<usize>,
    letterboxd: Option<usize>,
    movielens: Option<usize>,
    kind: Option<usize>,
    watched_on: Option<usize>,
}

impl Columns {
    /// The columns, if this is the header of one person's films. `file` is the file's base name.
    pub fn find(header: &Header, file: &str) -> Result<Option<Self>> {
        let Some(title) = header.find("title name")? else { return Ok(None) };
        let imdb_points = header.find("yourrating yourated")?;
        let watched_on = header.find("watcheddate")?;
        let address = header.find("letterboxduri")?;
        let mut columns = Self {
            names: header.row.cells.clone(),
            unrated: Unrated::Seen,
            title,
            original_title: header.find("originaltitle")?,
            year: header.find("year")?,
            stars: header.find("rating")?.filter(|_| imdb_points.is_none()),
            points: imdb_points.or(header.find("rating10")?),
            imdb: header.find(header::IMDB)?,
            // A diary gives the address of each entry, not of its film.
            letterboxd: address.filter(|_| watched_on.is_none()),
            movielens: header.find("movieid")?,
            kind: header.find("titletype")?,
            watched_on,
        };
        let has_ratings = columns.stars.or(columns.points).is_some();
        let names_films = columns.year.or(columns.imdb).or(columns.movielens).is_some();
        if address.is_none()
            && !(has_ratings && names_films && header.find(header::USER)?.is_none())
        {
            return Ok(None);
        }
        columns.unrated = match file {
            _ if imdb_points.is_some() || file.contains("watchlist") => Unrated::Nothing,
            _ if has_ratings || watched_on.is_some() || file.contains("watched") => Unrated::Seen,
            _ if file.starts_with("films") || file.contains("like") => Unrated::Liked,
            _ => {
                return Err(Code::InvalidFile.because(
                    "Letterboxd's watched films, likes and watchlist look alike, and this file's \
                     name does not say which it is; name it watched.csv or likes.csv, or give the \
                     whole zip",
                ));
            }
        };
        Ok(Some(columns))
    }

    pub fn film(&self, record: Record) -> Result<Film> {
        let text = |column: Option<usize>| {
            let text = column.map(|column| record.text(column)).filter(|text| !text.is_empty());
            ensure!(
                text.as_ref().is_none_or(|text| text.len() <= MAX_ID_BYTES),
                LimitExceeded,
                "a title or an id is over {MAX_ID_BYTES} bytes long"
            );
            Ok(text.map(String::from))
        };
        let named = text(Some(self.title))?;
        let named = named.ok_or_else(|| Code::InvalidFile.because("the title is missing"))?;
        let (title, year) = match text(self.year)? {
            Some(year) => (&*named, parse_year(&year)),
            None => split_year(&named),
        };
        let imdb = text(self.imdb)?.and_then(|id| imdb_number(id.trim_end_matches(".0")));
        Ok(Film {
            title: title.into(),
            year,
            original_title: text(self.original_title)?.filter(|original| original != title),
            imdb: imdb.map(|number| format!("tt{number:07}")),
            letterboxd: text(self.letterboxd)?,
            id: text(self.movielens)?,
            is_film: text(self.kind)?.map(|kind| is_film(&kind)).filter(|is_film| !is_film),
        })
    }

    /// From 0.5 to 5.
    pub fn stars(&self, record: Record) -> Result<Option<f32>> {
        let filled = |column: Option<usize>| column.filter(|&at| !record.text(at).is_empty());
        let (column, per_star) = match (filled(self.points), filled(self.stars)) {
            (Some(column), _) => (column, 2.0),
            (_, Some(column)) => (column, 1.0),
            _ => return Ok(None),
        };
        let refuse = |fault| refusal(record, column, &self.names, fault);
        match number(record.bytes(column)).map_err(refuse)? / per_star {
            stars @ 0.5..=5.0 => Ok(Some(stars)),
            _ if per_star == 1.0 => {
                Err(refuse("is off the site's scale; name ratings out of ten Rating10"))
            }
            _ => Err(refuse("is off the site's scale")),
        }
    }

    /// The day of a diary's entry, as YYYY-MM-DD.
    pub fn day(&self, record: Record) -> Option<[u8; 10]> {
        let day: [u8; 10] = record.text(self.watched_on?).as_bytes().try_into().ok()?;
        (day[4] == b'-').then_some(day)
    }
}

fn is_film(kind: &str) -> bool {
    let kind = kind.to_lowercase();
    ["video", "vidéo", "vídeo"].contains(&&*kind)
        || FILM_TYPES.split(' ').any(|mark| kind.contains(mark))
}
