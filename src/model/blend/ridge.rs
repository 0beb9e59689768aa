//! Item-to-item weights: a non-negative ridge regression of each item on its nearest items.
//!
//! Ten sequels that all resemble a film should not count ten times. Regression shares one vote among
//! them. It needs the product of every two items' columns, which is `agree + common`: an agreement
//! counts double. Those products are never stored. Coordinate descent is turned inside out instead:
//! one scan yields one item's products with all the others, and that is enough to update its weight
//! in every regression that it is part of.

use crate::kernel::{Columns, Counters, Ratio, Scan};
use crate::ratings::{Axis, Csr, Ratings};
use crate::task::Pace;
use crate::{Result, memory};

/// The ridge is this times the square root of the number of ratings.
const RIDGE: f32 = 0.2;
/// How far a weight moves toward its optimum. One such pass ranks as well as a converged solution.
const STEP: f32 = 0.7;

/// Turns each item's nearest items and their similarities into weights, some of them zero.
pub(super) async fn regress(ratings: &Ratings, mut links: Csr, pace: &Pace) -> Result<Csr> {
    let (matrix, items) = (ratings.matrix(Axis::Items), ratings.items());
    let ridge = RIDGE * (ratings.count() as f32).sqrt();
    let square = |item: u32| 2.0 * items.row(item).len() as f32;

    // The first guess follows similarity, and gives out as many votes as the item has raters.
    for target in 0..links.len() as u32 {
        let row = links.row(target).iter();
        let votes: f32 = row.map(|(source, near)| near * near * (square(source) + ridge)).sum();
        let span = links.span(target);
        links.values[span].iter_mut().for_each(|near| *near *= *near * square(target) / votes);
    }

    let targets = links.transpose(links.len())?;
    let columns = Columns::new(matrix, None)?;
    let (mut counters, mut scan) = (Counters::default(), Scan::default());
    let mut products = memory::filled(0.0, items.size())?;
    let mut ticker = pace.ticker("weights", items.size());
    for (done, source) in items.present().enumerate() {
        columns.scan(Ratio::Product, items.row(source), items.size(), &mut counters, &mut scan);
        let item_at = |at: usize| columns.rows()[scan.position(at) as usize] as usize;
        for (at, &product) in scan.scores.iter().enumerate() {
            products[item_at(at)] = if product.is_nan() { 0.0 } else { product };
        }
        for &target in targets.row(source).indices {
            let (row, start) = (links.row(target), links.span(target).start);
            let fitted: f32 =
                row.iter().map(|(item, weight)| weight * products[item as usize]).sum();
            let weight = &mut links.values
                [start + links.indices[start..].iter().take_while(|&&item| item != source).count()];
            let slope = products[target as usize] - fitted - ridge * *weight;
            *weight = (*weight + STEP * slope / (square(source) + ridge)).max(0.0);
        }
        match scan.positions.len() {
            0 => products.fill(0.0),
            touched => (0..touched).for_each(|at| products[item_at(at)] = 0.0),
        }
        ticker.tick(done).await;
    }
    Ok(links)
}
