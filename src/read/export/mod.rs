//! One person's Letterboxd, IMDb or movielens.org export, as a profile.

mod columns;

use hashbrown::{HashMap, HashSet};
use serde::Serialize;

use self::columns::{Columns, Unrated};
use super::MAX_EXPORT_FILMS;
use super::companions::base_name;
use super::dataset::check_width;
use super::header::Header;
use super::matcher::{Film, Matcher, settle};
use super::record::Record;
use super::table::{Dialect, Head, Target};
use crate::data::{Scale, widen};
use crate::error::ensure;
use crate::sort::Arrange;
use crate::task::Pace;
use crate::{Code, Ratings, Result};

/// The files of Letterboxd's zip that tell of taste. Where they disagree, the later one is right.
const LETTERBOXD: [&str; 4] = ["watched.csv", "films.csv", "diary.csv", "ratings.csv"];

/// An export, matched against a dataset.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Import {
    /// The films that were rated or liked.
    pub profile: Vec<Entry>,
    /// Those among them that the dataset does not have.
    pub unmatched: Vec<Unmatched>,
    /// The ids of films that were only logged as seen, which says nothing of liking them, and the
    /// other ids of any film that the catalog lists twice.
    pub watched: Vec<String>,
    /// Every film as the export has it, whatever the dataset.
    pub films: Vec<Logged>,
}

/// A film of an export, and what the person said of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Logged {
    /// Its titles and ids.
    #[serde(flatten)]
    pub film: Film,
    /// From 0.5 to 5.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stars: Option<f64>,
    /// It is among the person's likes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub liked: bool,
    /// Its id in the dataset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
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

/// The films of the files read so far.
#[derive(Default)]
pub(crate) struct Export {
    columns: Columns,
    films: Vec<Logged>,
    /// For each film, the day of the diary entry that gave its stars.
    rated_on: Vec<Option<[u8; 10]>>,
    /// The place of the first film with each title, year, IMDb id and kind.
    by_name: HashMap<Film, usize>,
    /// The place of each film that has an address on Letterboxd, by all that is known of it.
    by_address: HashMap<Film, usize>,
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
        chosen.arrange_by_key(|&at| place(names[at]));
        let is_whole_account = names.iter().any(|path| base_name(path) == "profile.csv");
        if is_whole_account || chosen.len() > 1 {
            return chosen;
        }
        // Downloaded a second time, "ratings.csv" is "ratings (1).csv", and still has the last word.
        let mut chosen = super::companions::select(names);
        chosen.arrange_by_key(|&at| base_name(names[at]).starts_with("ratings"));
        chosen
    }

    fn recognize(&mut self, name: &str, head: &Head) -> Result<Dialect> {
        for sample in head.samples(None) {
            for header in Header::candidates(&sample) {
                if let Some(columns) = Columns::find(&header, &base_name(name))? {
                    self.columns = columns;
                    return Ok(Dialect { delimiter: sample.delimiter, skip: header.row.line });
                }
            }
        }
        Err(Code::InvalidFile.because(
            "no header here is that of a ratings export from Letterboxd, IMDb or movielens.org, \
             nor Title, Year and Rating",
        ))
    }

    fn add(&mut self, record: Record) -> Result<()> {
        let columns = &self.columns;
        check_width(record, columns.names.len())?;
        if (0..).zip(&columns.names).all(|(column, name)| record.text(column) == *name) {
            return Ok(()); // The header again, where files were joined.
        }
        let (stars, day, unrated) = (columns.stars(record)?, columns.day(record), columns.unrated);
        if stars.is_none() && unrated == Unrated::Nothing {
            return Ok(());
        }
        let place = self.place_of(columns.film(record)?)?;
        let logged = &mut self.films[place];
        logged.liked |= unrated == Unrated::Liked;
        if stars.is_some() && (day.is_none() || day >= self.rated_on[place]) {
            (logged.stars, self.rated_on[place]) = (stars.map(widen), day);
        }
        Ok(())
    }
}

impl Export {
    /// Where the film is in `films`, to which it is added if it is new. A diary has no addresses of
    /// films, so its entries join the first film of their name. Two addresses are two works.
    fn place_of(&mut self, film: Film) -> Result<usize> {
        let new = self.films.len();
        let mut place = *self.by_name.entry(film.identity()).or_insert(new);
        if film.letterboxd.is_some() {
            let is_taken = place < new && self.films[place].film.letterboxd.is_some();
            place =
                *self.by_address.entry(film.clone()).or_insert(if is_taken { new } else { place });
        }
        if place == new {
            ensure!(
                new < MAX_EXPORT_FILMS,
                LimitExceeded,
                "there are over {MAX_EXPORT_FILMS} films"
            );
            self.films.push(Logged { film, ..Logged::default() });
            self.rated_on.push(None);
        } else if film.letterboxd.is_some() {
            self.films[place].film = film;
        }
        Ok(place)
    }

    /// Matches the films against a dataset.
    pub async fn finish(self, ratings: &Ratings, pace: &Pace) -> Result<Import> {
        let mut films = self.films;
        ensure!(
            !films.is_empty(),
            NoRatings,
            "the export holds no film that was rated, liked or seen; a watchlist has none"
        );
        let matcher = Matcher::new(ratings);
        let mut ticker = pace.ticker("matching", films.len());
        let mut claims = Vec::new();
        for Logged { film, .. } in &films {
            ticker.tick(claims.len()).await;
            claims.push((film, matcher.claim(film)));
        }
        let found = settle(claims);
        for (logged, item) in films.iter_mut().zip(found) {
            logged.item = item.map(String::from);
        }
        match_renamed(&mut films, ratings, &matcher);
        Ok(Import::new(films, ratings.scale(), &matcher.duplicates()))
    }
}

/// Finds films by movielens.org's ids alone, where the films found by other means bear those out.
/// MovieLens 100K numbers its films in its own way.
fn match_renamed(films: &mut [Logged], ratings: &Ratings, matcher: &Matcher) {
    let pairs = films.iter().filter_map(|logged| logged.film.id.as_ref().zip(logged.item.as_ref()));
    let agreeing = pairs.clone().filter(|(own, item)| own == item).count();
    if agreeing < 2 || 10 * agreeing < 9 * pairs.count() {
        return;
    }
    let taken = HashSet::<_>::from_iter(films.iter().filter_map(|logged| logged.item.clone()));
    for Logged { film, item, .. } in films.iter_mut().filter(|logged| logged.item.is_none()) {
        let is_free = |id: &String| ratings.catalog().get(id).is_some() && !taken.contains(id);
        *item = film.id.clone().filter(|id| is_free(id) && matcher.could_be(film, id));
    }
}

impl Import {
    fn new(films: Vec<Logged>, scale: Scale, duplicates: &[Vec<&str>]) -> Self {
        let (mut profile, mut unmatched) = (Vec::new(), Vec::new());
        // Where one film came in two spellings, the later verdict stands.
        let mut judged = HashSet::new();
        for logged in films.iter().rev().filter(|logged| logged.liked || logged.stars.is_some()) {
            let rating = logged.stars.map(|stars| from_stars(stars, scale));
            let Film { title, year, .. } = &logged.film;
            match logged.item.as_deref() {
                Some(item) if judged.insert(item) => {
                    profile.push(Entry { item: item.into(), rating })
                }
                Some(_) => {}
                None => unmatched.push(Unmatched { title: title.clone(), year: *year, rating }),
            }
        }
        profile.reverse();
        unmatched.reverse();

        let seen = films.iter().filter_map(|logged| logged.item.as_deref());
        let all = HashSet::<_>::from_iter(seen.clone());
        let twins = duplicates.iter().filter(|ids| ids.iter().any(|id| all.contains(id))).flatten();
        let watched = seen.chain(twins.copied()).filter(|item| judged.insert(item));
        let watched = watched.map(String::from).collect();
        drop((judged, all));
        Self { profile, unmatched, watched, films }
    }
}

/// Up to five stars as a rating on another scale. Three stars fall on its like threshold and five
/// on its top, so that likes stay likes.
pub fn from_stars(stars: f64, scale: Scale) -> f64 {
    let Scale { low, high, like_above, .. } = scale;
    let up = (high - like_above) / 2.0;
    let down = up.max((like_above - low) / 2.5);
    widen(match stars as f32 - 3.0 {
        above @ ..=0.0 => (like_above + above * down).max(low),
        _ if like_above <= low => scale.like(),
        above => (like_above + above * up).min(high),
    })
}
