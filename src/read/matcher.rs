//! Finds a film in a catalog, though no two sources spell its title alike.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::titles::{imdb_number, split_year};
use crate::Ratings;

const ARTICLES: &str = "the a an le la les l el los las il lo i der die das det den de het o os";
/// Each stands for its place, counted from 1.
const NUMBERS: [&str; 2] = [
    "one two three four five six seven eight nine ten eleven twelve",
    "i ii iii iv v vi vii viii ix x",
];
/// Each letter, followed by its accented forms.
const ACCENTS: &str = "aàáâãäåāăą cçćč dďđð eèéêëēėęě gğ iìíîïīı lł nñńň oòóôõöøōő rř sśşšș tţťț \
    uùúûüūůű yýÿ zźżž 2² 3³";

/// How much of a title a key stands for, from the surest match to the least sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    Whole,
    /// "Se7en" of "Seven (Se7en)".
    Alternative,
    /// "A New Hope" of "Star Wars: Episode IV - A New Hope".
    Part,
}

struct Candidate<'a> {
    id: &'a str,
    year: Option<u16>,
    extent: Extent,
}

/// An index of a dataset's items by title and by IMDb number.
pub struct Matcher<'a> {
    ratings: &'a Ratings,
    by_title: HashMap<String, Vec<Candidate<'a>>>,
    by_imdb: HashMap<u32, &'a str>,
}

impl<'a> Matcher<'a> {
    /// Indexes the catalog. With none, the ids themselves are taken for titles and IMDb ids.
    pub fn new(ratings: &'a Ratings) -> Self {
        let mut matcher = Self { ratings, by_title: HashMap::new(), by_imdb: HashMap::new() };
        let (catalog, items) = (ratings.catalog(), ratings.items());
        matcher.by_imdb.extend(catalog.imdb().iter().map(|(number, id)| (*number, id.as_str())));
        for item in catalog.items() {
            matcher.add(&item.id, &item.title, item.year);
        }
        for id in items.present().map(|index| items.ids().name(index)) {
            match imdb_number(id) {
                Some(number) if id.starts_with("tt") => drop(matcher.by_imdb.insert(number, id)),
                None if catalog.items().is_empty() => {
                    let (title, year) = split_year(id);
                    matcher.add(id, title, year);
                }
                _ => {}
            }
        }
        matcher
    }

    /// The item that IMDb numbers so.
    pub fn find_imdb(&self, number: u32) -> Option<&'a str> {
        self.by_imdb.get(&number).copied()
    }

    /// The item with this title. Sources disagree on years, so a whole title may be a year off.
    /// Without a year, a title that was used in several years finds nothing.
    pub fn find(&self, title: &str, year: Option<u16>) -> Option<&'a str> {
        let (title, year) = if year.is_some() { (title, year) } else { split_year(title) };
        let mut fits = Vec::new();
        for (key, asked) in keys(title) {
            for candidate in self.by_title.get(&key).into_iter().flatten() {
                let gap = year.zip(candidate.year).map(|(a, b)| a.abs_diff(b));
                let extent = asked.max(candidate.extent);
                let fit = match extent {
                    Extent::Part => gap == Some(0) && asked != candidate.extent,
                    _ => gap.is_none_or(|gap| gap <= 1),
                };
                fits.extend(fit.then_some(((gap.unwrap_or(2), extent), candidate)));
            }
        }
        let best = fits.iter().map(|(rank, _)| *rank).min()?;
        fits.retain(|(rank, _)| *rank == best);
        // The same title and year twice is one film listed twice; anything else is a guess.
        let (_, first) = fits[0];
        let is_same = |other: &Candidate| match best.1 {
            Extent::Part => other.id == first.id,
            _ => other.year == first.year,
        };
        let items = self.ratings.items();
        let raters = |id: &&str| items.find(id).map_or(0, |index| items.row(index).len());
        let most_rated = fits.iter().map(|(_, fit)| fit.id).min_by_key(|id| Reverse(raters(id)));
        most_rated.filter(|_| fits.iter().all(|(_, fit)| is_same(fit)))
    }

    fn add(&mut self, id: &'a str, title: &str, year: Option<u16>) {
        for (key, extent) in keys(title) {
            self.by_title.entry(key).or_default().push(Candidate { id, year, extent });
        }
    }
}

/// Every name that a title goes by.
fn keys(title: &str) -> impl Iterator<Item = (String, Extent)> {
    let mut names = title.split(" (");
    let main = names.next().unwrap_or(title);
    let others = names.map(|name| name.trim_end_matches(')').trim_start_matches("a.k.a. "));
    let parts =
        main.split(": ").flat_map(|part| part.split(" - ")).filter(move |part| *part != main);
    let whole = [(main, Extent::Whole)]
        .into_iter()
        .chain((main != title).then_some((title, Extent::Whole)));
    whole
        .chain(others.map(|name| (name, Extent::Alternative)))
        .chain(parts.map(|part| (part, Extent::Part)))
        .map(|(name, extent)| (key(name), extent))
        .filter(|(key, _)| !key.is_empty())
}

/// A title without its article, case, accents and punctuation, and with its numbers in digits.
pub(super) fn key(title: &str) -> String {
    let is_article = |word: &str| ARTICLES.split(' ').any(|article| article == word);
    let title: String = title.chars().flat_map(char::to_lowercase).map(unaccented).collect();
    let title = title.replace(['&', '+'], " and ").replace(" part ", " ");
    let title = match title.rsplit_once(", ") {
        Some((rest, last)) if is_article(last.trim_end_matches(['\'', ' '])) => {
            &format!("{last} {rest}")
        }
        _ => &title,
    };
    let words =
        title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words = Vec::from_iter(words);
    if words.len() > 1 && is_article(words[0]) {
        words.remove(0);
    }
    let digits = |word: &str| {
        let place = NUMBERS.iter().find_map(|list| list.split(' ').position(|name| name == word));
        place.map_or_else(|| word.into(), |place| (place + 1).to_string())
    };
    words.into_iter().map(digits).collect()
}

fn unaccented(letter: char) -> char {
    if letter.is_ascii() {
        return letter;
    }
    let family = ACCENTS.split(' ').find(|family| family.contains(letter));
    family.and_then(|family| family.chars().next()).unwrap_or(letter)
}
