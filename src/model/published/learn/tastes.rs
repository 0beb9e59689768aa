//! Broad tastes: the few directions along which people differ, found by noisy subspace iteration.
//!
//! In each round a person's likes are projected on the directions so far, which gives their taste.
//! The release is the sum of likes × taste, and its singular vectors are the next directions. A
//! person's taste is stretched to length 1 before it is added, so all of their budget goes into the
//! subspace. In a noisy items × items matrix, most of it would lie outside.

use wide::f32x4;

use super::items::List;
use super::table::Strongest;
use super::{LINKS, is_like};
use crate::data::{Csr, Scale};
use crate::privacy::Curator;
use crate::{Result, memory};

const RANK: usize = 24;
/// How the rounds divide their share. The links come from the last.
const ROUNDS: [f64; 4] = [0.13, 0.16, 0.23, 0.48];
/// The first direction is popularity, which the totals have told already, so it gets less weight.
const FIRST_DIRECTION: f32 = 0.6;
/// A link is divided by its target's total to this power.
const DAMPING_EXPONENT: f32 = 0.1;
/// Only this many of the most popular items get a taste, and only so many of those are linked to.
const MOST_SOURCES: usize = 20_000;
const MOST_TARGETS: usize = 2_500;

type Vector = [f32; RANK];

/// For each item, the items that people of its taste like. `popularity` weighs the first direction.
pub(super) fn learn(
    curator: &mut Curator,
    share: f64,
    list: &List,
    scale: Scale,
    popularity: f32,
) -> Result<Csr> {
    let items = list.heaviest(MOST_SOURCES)?;
    let mut rows = memory::filled(None, list.len())?;
    (0..).zip(&items).for_each(|(row, &item)| rows[item as usize] = Some(row));

    // This start is public, and is no part of the noise.
    let mut start = fastrand::Rng::with_seed(0);
    let mut directions = memory::collect(items.iter().map(|&item| {
        std::array::from_fn(|at| if at == 0 { list.weight(item) } else { start.f32() - 0.5 })
    }))?;
    let mut strengths = orthonormalize(&mut directions);
    for round in ROUNDS {
        directions = curator.sum(round * share, items.len(), |person, part| {
            let mut taste = [0.0; RANK];
            let likes = person.items().filter(|&(_, value)| is_like(scale, value));
            for row in likes.filter_map(|(item, _)| rows[item as usize]) {
                part.add(row, 1.0);
                add(&mut taste, 1.0, &directions[row as usize]);
            }
            taste[0] *= FIRST_DIRECTION;
            let length = dot(&taste, &taste).sqrt();
            Ok(taste.map(|along| along / length))
        })?;
        directions.iter_mut().for_each(|row| row[0] /= FIRST_DIRECTION);
        strengths = decompose(&mut directions);
    }

    // Noise alone would give every direction about this much.
    let noise = curator.deviation(ROUNDS[ROUNDS.len() - 1] * share);
    let edge = noise * ((items.len() as f32).sqrt() + (RANK as f32).sqrt());
    let mut strengths = strengths.map(|it| (it * it - 0.9 * edge * edge).max(0.0).sqrt());
    strengths[0] *= popularity;
    link(list, &items, &rows, &directions, strengths)
}

fn link(
    list: &List,
    items: &[u32],
    rows: &[Option<u32>],
    directions: &[Vector],
    strengths: Vector,
) -> Result<Csr> {
    let targets = items.iter().zip(directions).take(MOST_TARGETS);
    let targets = memory::collect(targets.map(|(&item, direction)| {
        let damping = list.weight(item).powf(-DAMPING_EXPONENT);
        (item, direction.map(|along| along * damping))
    }))?;
    let mut links = Strongest::new(LINKS);
    for (item, row) in (0..).zip(rows) {
        if let &Some(row) = row {
            let direction = &directions[row as usize];
            let taste: Vector = std::array::from_fn(|at| direction[at] * strengths[at]);
            let length = dot(&taste, direction).sqrt();
            // An item that few have had is placed mostly by the noise.
            let total = list.totals[item as usize];
            let trust = total / (total + list.noise);
            let others = targets.iter().filter(|target| target.0 != item);
            links.add_row(others.map(|(other, of)| (*other, trust / length * dot(&taste, of))))?;
        } else {
            links.add_row(std::iter::empty())?;
        }
    }
    Ok(links.finish())
}

/// Turns the columns into the table's left singular vectors, and returns its singular values.
fn decompose(table: &mut [Vector]) -> Vector {
    let mut products = [[0.0; RANK]; RANK];
    for row in &*table {
        products.iter_mut().zip(row).for_each(|(sum, &along)| add(sum, along, row));
    }
    let mut rotation: [Vector; RANK] =
        std::array::from_fn(|row| std::array::from_fn(|column| f32::from(row == column)));
    for _ in 0..30 {
        rotation = products.map(|row| times(&row, &rotation));
        orthonormalize(&mut rotation);
    }
    table.iter_mut().for_each(|row| *row = times(row, &rotation));
    orthonormalize(table)
}

/// Gram–Schmidt on the columns. Returns the length of what was new in each. A column with nothing
/// new but rounding errors becomes 0.
fn orthonormalize(table: &mut [Vector]) -> Vector {
    let mut lengths = [0.0; RANK];
    for column in 0..RANK {
        let mut shared = [0.0; RANK];
        table.iter().for_each(|row| add(&mut shared, row[column], row));
        let length = shared[column].sqrt();
        let inverse = if length > 1e-6 * lengths[0] { length.recip() } else { 0.0 };
        shared[..=column].fill(0.0);
        for row in &mut *table {
            row[column] *= inverse;
            add(row, -row[column] * inverse, &shared);
        }
        lengths[column] = length;
    }
    lengths
}

fn times(row: &Vector, matrix: &[Vector; RANK]) -> Vector {
    let mut product = [0.0; RANK];
    row.iter().zip(matrix).for_each(|(&weight, other)| add(&mut product, weight, other));
    product
}

#[inline]
fn add(sum: &mut Vector, weight: f32, other: &Vector) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += weight * other);
}

#[inline]
fn dot(a: &Vector, b: &Vector) -> f32 {
    let fours = a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0);
    fours.fold(f32x4::ZERO, |sum, (&a, &b)| sum + f32x4::from(a) * f32x4::from(b)).reduce_add()
}
