//! One person's Letterboxd, IMDb or movielens.org export, as a profile.

use hashbrown::{HashMap, HashSet};
use serde::Serialize;

use super::MAX_EXPORT_FILMS;
use super::companions::base_name;
use super::dataset::{check_width, refusal};
use super::header::{self, Header};
use super::matcher::{Matcher, key};
use super::record::{Record, number};
use super::table::{Head, Plan, Target};
use super::titles::{imdb_number, parse_year, split_year};
use crate::data::{MAX_ID_BYTES, Scale, widen};
use crate::error::ensure;
use crate::task::Pace;
use crate::{Code, Ratings, Result};

/// The files of Letterboxd's zip that tell of taste. Where they disagree, the later one is right.
const LETTERBOXD: [&str; 4] = ["watched.csv", "films.csv", "diary.csv", "ratings.csv"];
/// In an IMDb title type, these mark what is no film, though it may share a film's name.
const NOT_FILMS: [&str; 4] = ["erie", "pisod", "Game", "Podcast"];

/// An export, matched against a dataset.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Import {
    /// The films that were rated or liked.
    pub profile: Vec<Entry>,
    /// Those among them that the dataset does not have.
    pub unmatched: Vec<Unmatched>,
    /// The ids of films that were only logged as seen, which says nothing of liking them.
    pub watched: Vec<String>,
}

/// One entry of a profile.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    /// The item's id.
    pub item: String,
    /// On the dataset's scale; none for a like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
}

/// A film that the dataset does not have.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unmatched {
    /// As the export has it.
    pub title: String,
    /// The year of release.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub year: Option<u16>,
    /// On the dataset's scale; none for a like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
}

#[derive(Default)]
struct Columns {
    names: Vec<String>,
    title: usize,
    original_title: Option<usize>,
    year: Option<usize>,
    rating: Option<usize>,
    imdb: Option<usize>,
    movielens: Option<usize>,
    kind: Option<usize>,
    watched_on: Option<usize>,
    /// IMDb has two points to a star.
    points_per_star: f32,
    /// The file is Letterboxd's list of liked films.
    likes: bool,
}

#[derive(Default)]
struct Film {
    title: String,
    original_title: String,
    year: Option<u16>,
    imdb: Option<u32>,
    movielens: Option<u32>,
    is_film: bool,
    liked: bool,
    /// From 0.5 to 5.
    stars: Option<f32>,
    /// The day of the diary entry that gave the stars, as YYYY-MM-DD.
    rated_on: Option<[u8; 10]>,
}

/// The films of the files read so far.
#[derive(Default)]
pub(crate) struct Export {
    columns: Columns,
    films: Vec<Film>,
    places: HashMap<(String, Option<u16>, Option<u32>), usize>,
}

impl Target for Export {
    fn select(&self, names: &[&str]) -> Vec<usize> {
        let place = |path: &str| {
            let name = base_name(path);

            let is_set_aside = |folder| ["deleted", "orphaned", "lists"].contains(&folder);
            let wanted = !path.rsplit(['/', '\\']).skip(1).take(2).any(is_set_aside);
            LETTERBOXD.iter().position(|known| wanted && *known == name)
        };
        let mut chosen = Vec::from_iter((0..names.len()).filter(|&at| place(names[at]).is_some()));
        chosen.sort_by_key(|&at| place(names[at]));
        let is_whole_account = names.iter().any(|path| base_name(path) == "profile.csv");
        if is_whole_account || chosen.len() > 1 { chosen } else { super::companions::select(names) }
    }

    fn recognize(&mut self, name: &str, head: &Head) -> Result<Plan> {
        let name = base_name(name);
        ensure!(name != "watchlist.csv", InvalidFile, "a watchlist holds no ratings");
        for sample in head.samples(None) {
            for header in Header::candidates(&sample) {
                if let Some(columns) = columns(&header)? {
                    self.columns = Columns { likes: name == "films.csv", ..columns };
                    return Ok(Plan { delimiter: sample.delimiter, skip: header.row.line });
                }
            }
        }
        Err(Code::InvalidFile.because(
            "no header here is that of a ratings export from Letterboxd, IMDb or movielens.org",
        ))
    }

    fn add(&mut self, record: Record) -> Result<()> {
        let columns = &self.columns;
        check_width(record, columns.names.len())?;
        let text =
            |column: Option<usize>| column.map(|column| record.text(column)).unwrap_or_default();
        let (named, original_title) = (record.text(columns.title), text(columns.original_title));
        if (0..).zip(&columns.names).all(|(column, name)| record.text(column) == *name) {
            return Ok(()); // The header again, where files were joined.
        }
        ensure!(!named.is_empty(), InvalidFile, "the title is missing");
        let longest = named.len().max(original_title.len());
        ensure!(
            longest <= MAX_ID_BYTES,
            LimitExceeded,
            "the title is over {MAX_ID_BYTES} bytes long"
        );
        let (title, year) = match columns.year {
            Some(year) => (&*named, parse_year(&record.text(year))),
            None => split_year(&named),
        };
        let imdb = imdb_number(&text(columns.imdb));
        let stars = columns.stars(record)?;

        let place = *self.places.entry((key(title), year, imdb)).or_insert(self.films.len());
        if place == self.films.len() {
            ensure!(
                place < MAX_EXPORT_FILMS,
                LimitExceeded,
                "there are over {MAX_EXPORT_FILMS} films"
            );
            let kind = text(columns.kind);
            self.films.push(Film {
                title: title.into(),
                original_title: original_title.into(),
                year,
                imdb,
                movielens: text(columns.movielens).parse().ok(),
                is_film: !NOT_FILMS.iter().any(|mark| kind.contains(mark)),
                ..Film::default()
            });
        }
        let film = &mut self.films[place];
        let day = text(columns.watched_on)
            .as_bytes()
            .try_into()
            .ok()
            .filter(|day: &[u8; 10]| day[4] == b'-');
        film.liked |= columns.likes;
        if stars.is_some() && (day.is_none() || day >= film.rated_on) {
            (film.stars, film.rated_on) = (stars, day);
        }
        Ok(())
    }
}

fn columns(header: &Header) -> Result<Option<Columns>> {
    let (imdb, movielens) = (header.find(header::IMDB)?, header.find("movieid")?);
    let (points, stars) = (header.find("yourrating")?, header.find("rating")?);
    let is_export = header.find("letterboxduri")?.is_some()
        || points.and(imdb).is_some()
        || stars.and(movielens).is_some() && header.find(header::USER)?.is_none();
    let Some(title) = header.find("title name")?.filter(|_| is_export) else { return Ok(None) };
    Ok(Some(Columns {
        names: header.row.cells.clone(),
        title,
        original_title: header.find("originaltitle")?,
        year: header.find("year")?,
        rating: points.or(stars),
        imdb,
        movielens,
        kind: header.find("titletype")?,
        watched_on: header.find("watcheddate")?,
        points_per_star: if points.is_some() { 2.0 } else { 1.0 },
        likes: false,
    }))
}

impl Columns {
    fn stars(&self, record: Record) -> Result<Option<f32>> {
        let Some(column) = self.rating.filter(|&at| !record.text(at).is_empty()) else {
            return Ok(None);
        };
        let refuse = |fault| refusal(record, column, &self.names, fault);
        match number(record.bytes(column)).map_err(refuse)? / self.points_per_star {
            stars @ 0.5..=5.0 => Ok(Some(stars)),
            _ => Err(refuse("is off the site's scale")),
        }
    }
}

impl Export {
    /// Matches the films against a dataset.
    pub async fn finish(self, ratings: &Ratings, pace: &Pace) -> Result<Import> {
        ensure!(!self.films.is_empty(), NoRatings, "the export holds no film");
        let matcher = Matcher::new(ratings);
        let mut ticker = pace.ticker("matching", self.films.len());
        let mut found = Vec::new();
        for film in &self.films {
            ticker.tick(found.len()).await;
            let titles = [&film.original_title, &film.title].into_iter().filter(|_| film.is_film);
            let by_title = || titles.clone().find_map(|title| matcher.find(title, film.year));
            found.push(film.imdb.and_then(|number| matcher.find_imdb(number)).or_else(by_title));
        }
        let same_ids = self.shares_ids(&found);

        let (mut import, mut taken) = (Import::default(), HashSet::new());
        for (film, found) in self.films.into_iter().zip(found) {
            let own_id = film.movielens.filter(|_| same_ids).map(|id| id.to_string());
            let item =
                found.map(String::from).or(own_id.filter(|id| ratings.catalog().get(id).is_some()));
            let rating = film.stars.map(|stars| widen(convert(stars, ratings.scale())));
            match (item.filter(|item| taken.insert(item.clone())), film.liked || rating.is_some()) {
                (Some(item), true) => import.profile.push(Entry { item, rating }),
                (Some(item), false) => import.watched.push(item),
                (None, true) => {
                    import.unmatched.push(Unmatched { title: film.title, year: film.year, rating })
                }
                (None, false) => {}
            }
        }
        Ok(import)
    }

    /// MovieLens 100K numbers its films in its own way, so the site's ids count only where the
    /// films found by other means bear them out.
    fn shares_ids(&self, found: &[Option<&str>]) -> bool {
        let pairs = self.films.iter().zip(found).filter_map(|(film, id)| film.movielens.zip(*id));
        let agreeing = pairs.clone().filter(|(own, id)| id.parse() == Ok(*own)).count();
        agreeing >= 2 && 10 * agreeing >= 9 * pairs.count()
    }
}

/// Stars on another scale. Three stars fall on its like threshold, so that likes stay likes.
fn convert(stars: f32, scale: Scale) -> f32 {
    let Scale { low, high, like_above, .. } = scale;
    let up = (high - like_above) / 2.0;
    let down = up.max((like_above - low) / 2.5);
    match stars - 3.0 {
        above @ ..=0.0 => (like_above + above * down).max(low),
        _ if like_above <= low => scale.like(),
        above => (like_above + above * up).min(high),
    }
}
