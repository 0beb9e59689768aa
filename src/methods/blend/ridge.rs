//! Item-to-item weights: a non-negative ridge regression of each item on its nearest items.
//!
//! Ten sequels that all resemble a film should not count ten times. Regression shares one vote among
//! them. It needs the product of every two items' columns, which is `agree + common`: an agreement
//! counts double. Those products are never stored. Coordinate descent is turned inside out instead:
//! one scan yields one item's products with all the others, and that is enough to update its weight
//! in every regression that it is part of.

use wide::f32x4;

use crate::data::{Axis, Csr, Row, invert};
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
    let (search, items) = (data.neighbors(Axis::Items)?, data.ratings.items());
    let ridge = RIDGE * (data.ratings.count() as f32).sqrt();
    let squares = Vec::from_iter(items.rows().map(|raters| 2.0 * raters.len() as f32));
    let curvature = |item: u32| squares[item as usize] + ridge;

    // The first guess follows similarity, and gives out as many votes as the item has raters.
    for (target, square) in (0..).zip(&squares) {
        let (row, span) = (links.row(target), links.span(target));
        let votes: f32 = row.iter().map(|(source, near)| near * near * curvature(source)).sum();
        for value in &mut links.values[span] {
            *value = (*value * *value * square / votes).min(1.0);
        }
    }

    // For each item, the regressions that it is part of, and its place in each.
    let places = (0..links.len() as u32).flat_map(|target| {
        let sources = links.row(target).indices.iter().enumerate();
        sources.map(move |(place, &source)| (source, target, place as f32))
    });
    let places = Csr::gather(links.len(), places)?;

    // Scans list items by position, most rated first. The costly ones are linked to their like, so
    // their scans can stop early.
    let columns = match search.scanner.columns() {
        Some(columns) => columns,
        None => &Columns::new(search.matrix, None)?,
    };
    let positions = invert(columns.rows());
    links.indices.iter_mut().for_each(|item| *item = positions[*item as usize]);
    let ends = Vec::from_iter((0..).zip(&positions).map(|(target, position)| {
        1 + *links.row(target).indices.iter().fold(position, Ord::max) as usize
    }));

    let mut products = Products::new(columns)?;
    let mut ticker = pace.ticker("weights", items.size());
    for (done, source) in items.present().enumerate() {
        let targets = places.row(source);
        let Some(end) = targets.indices.iter().map(|&target| ends[target as usize]).max() else {
            continue;
        };
        let products = products.with(items.row(source), end);
        for (target, place) in targets.iter() {
            let wanted = products[positions[target as usize] as usize];
            let unexplained = wanted - dot(links.row(target), products);
            let at = links.span(target).start + place as usize;
            let weight = &mut links.values[at];
            *weight += STEP * (unexplained - ridge * *weight) / curvature(source);
            *weight = weight.max(0.0);
        }
        ticker.tick(done).await;
    }
    links.indices.iter_mut().for_each(|position| *position = columns.rows()[*position as usize]);
    Ok(links)
}

fn dot(weights: Row, dense: &[f32]) -> f32 {
    let (indices, last_indices) = weights.indices.as_chunks::<4>();
    let (values, last_values) = weights.values.as_chunks::<4>();
    let mut sums = f32x4::ZERO;
    for (indices, &values) in indices.iter().zip(values) {
        sums += f32x4::from(indices.map(|index| dense[index as usize])) * f32x4::from(values);
    }
    let rest = last_indices.iter().zip(last_values);
    sums.to_array()
        .into_iter()
        .chain(rest.map(|(&index, value)| dense[index as usize] * value))
        .sum()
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

    /// The product with the item at each position before `end`, of which `raters` must be one.
    fn with(&mut self, raters: Row, end: usize) -> &[f32] {
        let Self { columns, counters, scan, spread } = self;
        scan.positions.iter().for_each(|&position| spread[position as usize] = 0.0);
        columns.scan(Ratio::Product, raters, end, counters, scan);
        scan.scores.iter_mut().for_each(|score| *score = if score.is_nan() { 0.0 } else { *score });
        for (&position, &product) in scan.positions.iter().zip(&scan.scores) {
            spread[position as usize] = product;
        }
        if scan.positions.is_empty() { &scan.scores } else { spread }
    }
}
