//! Finds films in a catalog, though no two sources spell a title alike.
//!
//! Each film claims the one item that fits it best. Where different works claim one item, the
//! best claim takes it and the others get nothing: a missed film costs less than a wrong one.

mod names;

use std::cmp::Reverse;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use self::names::{Extent, Name, names, share_a_word};
use super::titles::{imdb_number, split_year};
use crate::Ratings;
use crate::sort::Arrange;

/// Of two works with one title and year, the title means the one with this many times the raters.
const FAR_BETTER_KNOWN: usize = 10;

/// A film as some other source knows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Film {
    /// It may end in the year, as "Heat (1995)" does.
    pub title: String,
    /// The year of release.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub year: Option<u16>,
    /// The title in its own language, where that is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original_title: Option<String>,
    /// IMDb's id, such as "tt0114709".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imdb: Option<String>,
    /// Its address on Letterboxd.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub letterboxd: Option<String>,
    /// Its id in the catalog that it came from, which this catalog may or may not share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// False for a series, an episode or a game, which only its IMDb id can find.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_film: Option<bool>,
}

impl Film {
    /// What two rows of one site share if they speak of the same film.
    pub(super) fn identity(&self) -> Self {
        let Name { key, article, .. } = Name::new(&self.title, Extent::Whole);
        let title = format!(
            "{} {}",
            article.unwrap_or(""),
            if key.is_empty() { &self.title } else { &key }
        );
        Self { title, original_title: None, letterboxd: None, ..self.clone() }
    }

    fn imdb_number(&self) -> Option<u32> {
        imdb_number(self.imdb.as_deref()?)
    }

    fn title_and_year(&self) -> (&str, Option<u16>) {
        if self.year.is_some() { (&self.title, self.year) } else { split_year(&self.title) }
    }

    /// Whether a site lists the two as different works.
    fn differs_from(&self, other: &Self) -> bool {
        differ(self.imdb_number(), other.imdb_number())
            || differ(self.letterboxd.as_ref(), other.letterboxd.as_ref())
    }
}

fn differ<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a != b)
}

/// Why an item is taken for a film, from the surest reason to the least sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    ImdbId,
    NameAndYear(Extent),
    /// The film's own id, under a title that resembles its own.
    OwnId,
    /// The name but for its article, and the year.
    OtherArticle,
    /// The name, and a year that is one off.
    NearYear(Extent),
    /// The name, where one side has no year.
    NoYear(Extent),
    /// One side's name is a short form of the other's, and the year is the same.
    ShortForm,
}

impl Evidence {
    /// Each sign of doubt is forgiven alone. "The Fear" of 1995 and "Fear" of 1996 show two.
    fn of(asked: &Name, year: Option<u16>, listing: &Listing) -> Option<Self> {
        let extent = asked.extent.max(listing.extent);
        let same_article = asked.article == listing.article;
        match (year.zip(listing.year).map(|(a, b)| a.abs_diff(b)), extent) {
            (gap, Extent::Part | Extent::Opening) => {
                let one_is_whole = asked.extent.min(listing.extent) < Extent::Part;
                let fits = gap == Some(0) && same_article && asked.extent != Extent::Opening;
                (one_is_whole && fits).then_some(Self::ShortForm)
            }
            (Some(0), _) if same_article => Some(Self::NameAndYear(extent)),
            (Some(0), _) => Some(Self::OtherArticle),
            (Some(1), _) if same_article => Some(Self::NearYear(extent)),
            (Some(_), _) => None,
            (None, _) => Some(Self::NoYear(if same_article { extent } else { Extent::Part })),
        }
    }
}

/// An item under one of its names.
struct Listing<'a> {
    id: &'a str,
    year: Option<u16>,
    article: Option<&'static str>,
    extent: Extent,
}

/// The item that fits a film best.
#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    item: &'a str,
    evidence: Evidence,
}

/// An index of a dataset's items by title and by IMDb number.
pub struct Matcher<'a> {
    ratings: &'a Ratings,
    by_name: HashMap<String, Vec<Listing<'a>>>,
    by_imdb: HashMap<u32, &'a str>,
    imdb_of: HashMap<&'a str, u32>,
}

impl<'a> Matcher<'a> {
    /// Indexes the catalog. With none, the ids themselves are taken for titles and IMDb ids.
    pub fn new(ratings: &'a Ratings) -> Self {
        let (catalog, items) = (ratings.catalog(), ratings.items());
        let mut by_imdb = HashMap::from_iter(catalog.imdb().iter().map(|(n, id)| (*n, &**id)));
        let mut by_name = HashMap::<_, Vec<_>>::new();
        let mut list = |id, (title, year)| {
            for Name { key, article, extent } in names(title) {
                by_name.entry(key).or_default().push(Listing { id, year, article, extent });
            }
        };
        for item in catalog.items() {
            list(&*item.id, (&*item.title, item.year));
        }
        for id in items.present().map(|index| items.ids().name(index)) {
            match imdb_number(id) {
                Some(number) if id.starts_with("tt") => drop(by_imdb.insert(number, id)),
                None if catalog.items().is_empty() => list(id, split_year(id)),
                _ => {}
            }
        }
        let linked = catalog.imdb().iter().map(|(number, id)| (&**id, *number));
        let imdb_of = by_imdb.iter().map(|(number, id)| (*id, *number)).chain(linked).collect();
        Self { ratings, by_name, by_imdb, imdb_of }
    }

    /// The item of each of one person's films. No item goes to two different works.
    pub fn find_all(&self, films: &[Film]) -> Vec<Option<&'a str>> {
        settle(Vec::from_iter(films.iter().map(|film| (film, self.claim(film)))))
    }

    /// The groups of ids under which the catalog lists one film, each with the most rated first.
    pub fn duplicates(&self) -> Vec<Vec<&'a str>> {
        let mut groups = HashMap::<_, Vec<&str>>::new();
        for item in self.ratings.catalog().items().iter().filter(|item| item.year.is_some()) {
            let Name { key, article, .. } = Name::new(&item.title, Extent::Whole);
            let work = (key, article, item.year, self.imdb_of.get(&*item.id));
            if !work.0.is_empty() {
                groups.entry(work).or_default().push(&item.id);
            }
        }
        let mut groups = Vec::from_iter(groups.into_values().filter(|ids| ids.len() > 1));
        groups.iter_mut().for_each(|ids| ids.arrange_by_key(|id| Reverse(self.raters(id))));
        groups.arrange_by(Ord::cmp);
        groups
    }

    pub(super) fn claim(&self, film: &Film) -> Option<Claim<'a>> {
        if let Some(&item) = film.imdb_number().and_then(|number| self.by_imdb.get(&number)) {
            return Some(Claim { item, evidence: Evidence::ImdbId });
        }
        let own = self.under_own_id(film).map(|item| Claim { item, evidence: Evidence::OwnId });
        let mut fits = self.fits(film);
        fits.retain(|(_, fit)| self.could_be(film, fit.id));
        let best = fits.iter().map(|(evidence, _)| *evidence).min();
        fits.retain(|(evidence, _)| Some(*evidence) == best);
        match (best, own) {
            (Some(evidence), Some(own)) if fits.iter().any(|(_, fit)| fit.id == own.item) => {
                Some(Claim { evidence: evidence.min(own.evidence), ..own })
            }
            (Some(evidence), _) if own.is_none_or(|own| evidence < own.evidence) => {
                Some(Claim { item: self.choose(fits)?, evidence })
            }
            _ => own,
        }
    }

    /// Whether nothing says that the item is another work.
    pub(super) fn could_be(&self, film: &Film, item: &str) -> bool {
        film.is_film != Some(false) && !differ(film.imdb_number(), self.imdb_of.get(item).copied())
    }

    /// Every listing that has one of the film's names, and a year to suit.
    fn fits(&self, film: &Film) -> Vec<(Evidence, &Listing<'a>)> {
        let (title, year) = film.title_and_year();
        let mut fits = Vec::new();
        for name in film.original_title.as_deref().into_iter().chain([title]).flat_map(names) {
            for listing in self.by_name.get(&name.key).into_iter().flatten() {
                fits.extend(Evidence::of(&name, year, listing).map(|found| (found, listing)));
            }
        }
        fits
    }

    /// Catalogs number their films as they please, so an id needs the title to bear it out.
    fn under_own_id(&self, film: &Film) -> Option<&'a str> {
        let item = self.ratings.catalog().get(film.id.as_deref()?)?;
        let (title, year) = film.title_and_year();
        let is_near = year.zip(item.year).is_some_and(|(a, b)| a.abs_diff(b) <= 1);
        let share_a_name = || {
            let own = Vec::from_iter(names(title).map(|name| name.key));
            let begin_alike = |a: &str, b: &str| a == b || a.len() > 3 && b.starts_with(a);
            names(&item.title).any(|Name { key, .. }| {
                own.iter().any(|own| begin_alike(own, &key) || begin_alike(&key, own))
            })
        };
        let resembles = is_near && share_a_word(title, &item.title) || share_a_name();
        (resembles && self.could_be(film, &item.id)).then_some(&item.id)
    }

    /// One of several listings that fit equally well, unless that would be a guess.
    fn choose(&self, mut fits: Vec<(Evidence, &Listing<'a>)>) -> Option<&'a str> {
        fits.arrange_by_key(|(_, fit)| Reverse(self.raters(fit.id)));
        let (evidence, first) = fits[0];
        let yields = |other: &Listing| {
            let is_listed_twice = !differ(self.imdb_of.get(first.id), self.imdb_of.get(other.id));
            let is_obscure =
                FAR_BETTER_KNOWN * self.raters(other.id).max(1) <= self.raters(first.id);
            let is_namesake = evidence != Evidence::ShortForm && other.year == first.year;
            other.id == first.id || is_namesake && (is_listed_twice || is_obscure)
        };
        fits.iter().all(|(_, fit)| yields(fit)).then_some(first.id)
    }

    fn raters(&self, id: &str) -> usize {
        let items = self.ratings.items();
        items.find(id).map_or(0, |index| items.row(index).len())
    }
}

/// Gives each item to the work with the best claim, and to none where two works tie.
pub(super) fn settle<'a>(claims: Vec<(&Film, Option<Claim<'a>>)>) -> Vec<Option<&'a str>> {
    let mut order =
        Vec::from_iter(claims.iter().filter_map(|(film, claim)| Some((*film, (*claim)?))));
    order.arrange_by_key(|(_, claim)| claim.evidence);

    // One film may come twice, in two spellings. Only a sure claim shows that it is the same.
    let is_same_work = |winner: &Film, best: Evidence, film: &Film, evidence: Evidence| {
        let is_repeat = evidence == best && winner.title_and_year().1 == film.title_and_year().1;
        let is_repeat = is_repeat && (best != Evidence::ShortForm || winner.title == film.title);
        !winner.differs_from(film) && (evidence <= Evidence::OwnId || is_repeat)
    };
    let mut winners = HashMap::new();
    for (film, Claim { item, evidence }) in order {
        let entry = winners.entry(item).or_insert(Some((film, evidence)));
        entry.take_if(|&mut (winner, best)| {
            evidence == best && !is_same_work(winner, best, film, evidence)
        });
    }
    let granted = |(film, claim): (&Film, Option<Claim<'a>>)| {
        let Claim { item, evidence } = claim?;
        let (winner, best) = winners[item]?;
        is_same_work(winner, best, film, evidence).then_some(item)
    };
    claims.into_iter().map(granted).collect()
}
