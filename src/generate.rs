//! Made-up ratings that behave like real ones: a few users and items account for most of them, and
//! users fall into groups that favor some genres over others.

use std::array::from_fn;
use std::ops::Range;
use std::sync::Arc;

use bitvec::bitvec;
use fastrand::Rng;
use serde::Deserialize;

use crate::data::{Catalog, Csr, IdList, Ids, Item, MAX_RATINGS, Ratings, Scale};
use crate::error::ensure;
use crate::task::{self, Pace};
use crate::{Result, memory};

const MAX_USERS: usize = 10_000_000;
const MAX_ITEMS: usize = 1_000_000;
const GROUPS: usize = 16;
const GENRES: [&str; 12] = [
    "Action",
    "Animation",
    "Comedy",
    "Crime",
    "Documentary",
    "Drama",
    "Fantasy",
    "Horror",
    "Musical",
    "Romance",
    "Sci-Fi",
    "Western",
];

/// What to generate. The counts come out exactly, and the same shape gives the same ratings.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub struct Shape {
    /// How many users.
    pub users: usize,
    /// How many items.
    pub items: usize,
    /// How many ratings. By default a twentieth of all pairs, and at most 100 a user.
    pub ratings: Option<usize>,
    /// Chooses among the datasets of this shape.
    pub seed: u32,
    /// The lowest and highest rating.
    pub scale: [f32; 2],
}

impl Default for Shape {
    fn default() -> Self {
        Self { users: 1000, items: 1000, ratings: None, seed: 1, scale: [1.0, 5.0] }
    }
}

/// More than a generated item's description takes.
const DESCRIPTION_BYTES: usize = 256;

impl Shape {
    /// Generates the ratings, with a catalog whose titles say that they are generated.
    pub fn generate(self) -> Result<Ratings> {
        task::run(async |pace| self.generate_paced(pace).await)
    }

    /// [`Self::generate`] as a call that can pause.
    pub async fn generate_paced(self, pace: &Pace) -> Result<Ratings> {
        let (total, scale) = (self.total()?, Scale::new(self.scale[0], self.scale[1])?);
        let mut rng = Rng::with_seed(self.seed.into());
        memory::work_on(self.users + self.items)?;
        let world = World::new(self.items, &mut rng);
        let mut by_user = Csr {
            offsets: self.offsets(total, &mut rng)?,
            indices: memory::with_capacity(total)?,
            values: memory::with_capacity(total)?,
        };
        let (mut taken, mut introduced) = (bitvec![0; self.items], 0);
        let mut ticker = pace.part(0.0, 0.8).ticker("generating", total);
        for bounds in by_user.offsets.windows(2) {
            let (start, end) = (bounds[0] as usize, bounds[1] as usize);
            ticker.tick(start).await;
            let user = User::new(&mut rng);
            // Each item is dealt to somebody once, so that none goes unrated.
            let dealt = introduced..(end as u64 * self.items as u64 / total as u64) as usize;
            introduced = dealt.end;
            for place in 0..end - start {
                let wanted =
                    dealt.clone().nth(place).unwrap_or_else(|| world.draw(&user, &mut rng));
                let next_free = taken[wanted..].first_zero().map(|after| wanted + after);
                let item = next_free.or_else(|| taken.first_zero()).expect("a row fits the items");
                taken.set(item, true);
                by_user.indices.push(item as u32);
            }
            by_user.indices[start..].sort_unstable();
            for &item in &by_user.indices[start..] {
                taken.set(item as usize, false);
                by_user.values.push(on_scale(world.opinion(&user, item, &mut rng), scale));
            }
        }
        let by_item = by_user.transpose_paced(self.items, &pace.part(0.8, 1.0)).await?;
        let (users, items) = (numbered(self.users)?, numbered(self.items)?);
        memory::room_for(self.items * DESCRIPTION_BYTES)?;
        let catalog = Arc::new(world.catalog(&mut rng));
        Ok(Ratings::from_sides((users, by_user), (items, by_item), scale, catalog))
    }

    fn total(&self) -> Result<usize> {
        let Self { users, items, ratings, .. } = *self;
        ensure!(users > 0 && items > 0, InvalidOption, "users and items must be at least 1");
        let (fewest, pairs) = (users.max(items), users.saturating_mul(items));
        let total = ratings.unwrap_or((pairs / 20).min(users.saturating_mul(100)).max(fewest));
        ensure!(
            users <= MAX_USERS && items <= MAX_ITEMS && total <= MAX_RATINGS,
            LimitExceeded,
            "the most is {MAX_USERS} users, {MAX_ITEMS} items and {MAX_RATINGS} ratings"
        );
        ensure!(
            (fewest..=pairs).contains(&total),
            InvalidOption,
            "ratings must be from {fewest} to {pairs} for these users and items"
        );
        Ok(total)
    }

    /// Where each user's row starts. Lengths are log-normal, from one rating to all the items.
    fn offsets(&self, total: usize, rng: &mut Rng) -> Result<Vec<u32>> {
        let mut weights = memory::with_capacity(self.users)?;
        weights.extend((0..self.users).map(|_| f64::from(1.1 * normal(rng)).exp()));
        let mut weight_left: f64 = weights.iter().sum();
        let mut offsets = memory::filled(0, self.users + 1)?;
        let (mut spare, room) = (total - self.users, self.items - 1);
        for (user, weight) in weights.into_iter().enumerate() {
            let fair = (spare as f64 * weight / weight_left + rng.f64()) as usize;
            let needed = spare.saturating_sub(room.saturating_mul(self.users - user - 1));
            let extra = fair.clamp(needed, room.min(spare));
            (spare, weight_left) = (spare - extra, weight_left - weight);
            offsets[user + 1] = offsets[user] + 1 + extra as u32;
        }
        Ok(offsets)
    }
}

struct User {
    group: usize,
    generosity: f32,
    /// A leaning of their own, which cuts across genres.
    leaning: f32,
}

impl User {
    fn new(rng: &mut Rng) -> Self {
        Self { group: rng.usize(..GROUPS), generosity: normal(rng), leaning: normal(rng) }
    }
}

struct Film {
    genre: usize,
    quality: f32,
    leaning: f32,
}

/// The items lie genre by genre, and within a genre from the best known to the least.
struct World {
    films: Vec<Film>,
    /// How much each group likes each genre.
    tastes: [[f32; GENRES.len()]; GROUPS],
    /// For each group, genres as often as it watches them.
    habits: [Vec<usize>; GROUPS],
}

impl World {
    fn new(items: usize, rng: &mut Rng) -> Self {
        let tastes = from_fn(|_| from_fn(|_| normal(rng)));
        let habits = tastes.map(|taste: [f32; _]| {
            let often = |genre: usize| vec![genre; (4.0 * taste[genre].exp()).ceil() as usize];
            (0..GENRES.len())
                .filter(|&genre| !span(genre, items).is_empty())
                .flat_map(often)
                .collect()
        });
        let mut films = Vec::with_capacity(items);
        for genre in 0..GENRES.len() {
            let size = span(genre, items).len();
            films.extend((0..size).map(|rank| {
                let fame = 0.5 - (rank as f32 / size as f32).sqrt();
                Film { genre, quality: normal(rng) + 1.5 * fame, leaning: normal(rng) }
            }));
        }
        Self { films, tastes, habits }
    }

    /// An item of a genre that the user watches. Within it, fame falls with the square of the rank.
    fn draw(&self, user: &User, rng: &mut Rng) -> usize {
        const HEAD: f32 = 0.05;
        let habit = &self.habits[user.group];
        let genre = span(habit[rng.usize(..habit.len())], self.films.len());
        let chance = rng.f32();
        let rank = genre.len() as f32 * HEAD * chance / (1.0 + HEAD - chance);
        genre.start + (rank as usize).min(genre.len() - 1)
    }

    /// A rating as a share of the scale, before it is rounded and clipped.
    fn opinion(&self, user: &User, item: u32, rng: &mut Rng) -> f32 {
        let film = &self.films[item as usize];
        let taste = self.tastes[user.group][film.genre] + 0.7 * user.leaning * film.leaning;
        0.53 + 0.1 * (user.generosity + film.quality + taste) + 0.18 * normal(rng)
    }

    fn catalog(&self, rng: &mut Rng) -> Catalog {
        let describe = |(number, film): (u32, &Film)| Item {
            id: number.to_string(),
            title: format!("Generated {} {number}", GENRES[film.genre]),
            year: Some(2020 - rng.u16(..70).min(rng.u16(..70))),
            genres: vec![GENRES[film.genre].into()],
            ..Item::default()
        };
        Catalog::new((1..).zip(&self.films).map(describe).collect())
    }
}

/// The items of a genre.
fn span(genre: usize, items: usize) -> Range<usize> {
    genre * items / GENRES.len()..(genre + 1) * items / GENRES.len()
}

/// Whole steps on 1–5 and 1–10, halves on 0.5–5, and hundredths on wider scales.
fn on_scale(share: f32, scale: Scale) -> f32 {
    let per_unit = match scale.low.fract() == 0.0 && scale.high.fract() == 0.0 {
        _ if scale.span() > 10.0 => 100.0,
        true => 1.0,
        false => 2.0,
    };
    let rating = ((scale.low + share * scale.span()) * per_unit).round() / per_unit;
    rating.clamp(scale.low, scale.high)
}

/// Close to a standard normal: the sum of four uniform numbers.
fn normal(rng: &mut Rng) -> f32 {
    let bits = rng.u64(..);
    let sum: u32 = [0, 16, 32, 48].iter().map(|shift| u32::from((bits >> shift) as u16)).sum();
    (sum as f32 / 65535.0 - 2.0) * 3f32.sqrt()
}

/// The ids 1 to `count`.
fn numbered(count: usize) -> Result<Ids> {
    let mut ids = IdList::default();
    (1..=count).try_for_each(|number| ids.push(&number.to_string()))?;
    Ok(Ids::from_sorted(ids))
}
