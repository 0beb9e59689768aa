//! Item-to-item weights: a non-negative ridge regression of each item on its nearest items.
//!
//! Ten sequels that all resemble a film should not count ten times. Regression shares one vote among
//! them. It needs the product of every two items' columns, which is `agree + common`: an agreement
//! counts double. Those products are never stored. Coordinate descent is turned inside out instead:
//! one scan yields one item's products with all the others, and that is enough to update its weight
//! in every regression that it is part of.
//!
//! Each product is counted only once. Items take their turn from the rarest to the most rated, and a
//! scan covers only those whose turn is still to come. What these will need to know of the scanned
//! item is left with them, in a running residual for each link.

use wide::f32x4;

use crate::data::{Axis, Csr, Row};
use crate::methods::Data;
use crate::search::kernel::{Columns, Counters, Ratio, Scan};
use crate::task::Pace;
use crate::{Result, memory};

/// The ridge is this times the square root of the number of ratings.
const RIDGE: f32 = 0.2;
/// How far a weight moves toward its optimum. One such pass ranks as well as a converged solution.
const STEP: f32 = 0.7;

/// Turns each item's nearest items and their similarities into weights from 0 to 1.
pub(super) async fn regress(data: &Data, mut links: Csr, pace: &Pace) -> Result<Csr> {
    let (search, items) =
        (data.index(Axis::Items, &pace.part(0.0, 0.0)).await?, data.ratings.items());
    let columns = match search.scanner.columns() {
        Some(columns) => columns,
        None => &Columns::new(search.matrix, None, &pace.part(0.0, 0.0)).await?,
    };
    let (rows, positions) = (columns.rows(), columns.positions());
    let ridge = RIDGE * (data.ratings.count() as f32).sqrt();
    let square = |item: u32| 2.0 * items.row(item).len() as f32;

    // From here on a link names its source by position, and an item's links are in that order.
    let (mut ticker, mut sorted) =
        (pace.part(0.0, 0.1).ticker("weights", items.size()), Vec::new());
    for target in 0..links.len() as u32 {
        // The first guess follows similarity, and gives out as many votes as the item has raters.
        let near = links.row(target).iter();
        let votes: f32 = near.clone().map(|(source, it)| it * it * (square(source) + ridge)).sum();
        sorted.clear();
        sorted.extend(near.map(|(source, near)| {
            let guess = (near * near * square(target) / votes).min(1.0);
            u64::from(positions[source as usize]) << 32 | u64::from(guess.to_bits())
        }));
        sorted.sort_unstable();
        for (at, &link) in links.span(target).zip(&sorted) {
            (links.indices[at], links.values[at]) =
                ((link >> 32) as u32, f32::from_bits(link as u32));
        }
        ticker.tick(target as usize).await;
    }
    // For each position, the regressions that it is part of, and its place in each.
    let places = |target: usize| {
        let sources = links.row(target as u32).indices.iter().enumerate();
        sources.map(move |(place, &source)| (source, target as u32, place as f32))
    };
    let places = Csr::gather_paced(links.len(), links.len(), places, &pace.part(0.1, 0.2)).await?;

    // A link's product with its target, less its products with the links that have had their turn.
    let mut residuals = memory::filled(0.0, links.indices.len())?;
    let (mut products, mut gathered) = (Products::new(columns)?, Vec::new());
    let mut ticker = pace.part(0.2, 1.0).ticker("weights", items.size());
    for (position, &item) in rows.iter().enumerate().rev() {
        let products = products.with(items.row(item), position);
        let product = |other: u32| products.get(other as usize).copied().unwrap_or(0.0);
        for at in links.span(item) {
            residuals[at] += product(links.indices[at]);
        }
        for (target, place) in places.row(position as u32).iter() {
            let start = links.span(target).start;
            let (to_come, at) = (start..start + place as usize, start + place as usize);
            gathered.clear();
            gathered.extend(links.indices[to_come.clone()].iter().map(|&it| products[it as usize]));
            let explained = dot(&links.values[to_come.clone()], &gathered);
            let unexplained = residuals[at] + product(positions[target as usize]) - explained;
            let weight = &mut links.values[at];
            *weight = (*weight + STEP * (unexplained / (square(item) + ridge) - *weight)).max(0.0);
            for (residual, product) in residuals[to_come].iter_mut().zip(&gathered) {
                *residual -= *weight * product;
            }
        }
        ticker.tick(rows.len() - position).await;
    }
    links.indices.iter_mut().for_each(|position| *position = rows[*position as usize]);
    Ok(links)
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, last_a), (b, last_b)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let sums =
        a.iter().zip(b).fold(f32x4::ZERO, |sums, (&a, &b)| sums + f32x4::from(a) * f32x4::from(b));
    sums.to_array().into_iter().chain(last_a.iter().zip(last_b).map(|(a, b)| a * b)).sum()
}

/// One item's products with the others, an item at a time.
struct Products<'a> {
    columns: &'a Columns,
    counters: Counters<'a>,
    scan: Scan,
    /// Where a scan that touched few positions is spread out. Zero everywhere else.
    spread: Vec<f32>,
}

impl<'a> Products<'a> {
    fn new(columns: &'a Columns) -> Result<Self> {
        let spread = memory::filled(0.0, columns.rows().len())?;
        Ok(Self { columns, counters: Counters::default(), scan: Scan::default(), spread })
    }

    /// The product with the item at each position before `end`.
    fn with(&mut self, raters: Row, end: usize) -> &[f32] {
        let Self { columns, counters, scan, spread } = self;
        scan.positions.iter().for_each(|&position| spread[position as usize] = 0.0);
        columns.scan(Ratio::Product, raters, end, counters, scan);
        scan.scores.iter_mut().for_each(|score| *score = if score.is_nan() { 0.0 } else { *score });
        for (&position, &product) in scan.positions.iter().zip(&scan.scores) {
            spread[position as usize] = product;
        }
        let is_dense = scan.positions.is_empty() && scan.scores.len() == end;
        if is_dense { &scan.scores } else { &spread[..end] }
    }
}
