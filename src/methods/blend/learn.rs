//! What a blend learns when it is fitted.

use super::ridge::regress;
use crate::data::{Axis, Csr, Row};
use crate::links::Noise;
use crate::methods::Data;
use crate::rank::Basis;
use crate::task::Pace;
use crate::{Result, memory};

/// How many of an item's nearest items may get a weight.
const LINKS_PER_ITEM: usize = 100;
/// A catalog that would pass this many links gets fewer for each item.
const MOST_LINKS: usize = 16_000_000;

/// Each item's nearest items, best first.
pub(crate) async fn nearest_items(data: &Data, pace: &Pace) -> Result<Csr> {
    let size = data.ratings.items().size();
    let k = (MOST_LINKS / size.max(1)).clamp(1, LINKS_PER_ITEM);
    let graph =
        data.neighbors(Axis::Items)?.graph(k, &Vec::from_iter(0..size as u32), pace).await?;
    let mut nearest =
        Csr { offsets: graph.offsets, indices: graph.neighbors, values: graph.similarities };
    nearest.retain(|_, _, similarity| similarity > 0.0);
    Ok(nearest)
}

/// For each item, those of its `nearest` that vote for it, with their weights; and the noise.
pub(crate) async fn learn_links(data: &Data, nearest: Csr, pace: &Pace) -> Result<(Csr, Noise)> {
    let mut voters = regress(data, nearest, pace).await?;
    voters.retain(|_, _, weight| weight > 0.0);
    Ok((voters, learn_noise(data)?))
}

fn learn_noise(data: &Data) -> Result<Noise> {
    let (biases, items) = (data.biases(), data.ratings.items());
    let squares = memory::collect((0..).zip(items.rows()).map(|(item, row)| {
        let surprise = |(user, rating)| biases.surprise(rating, biases.of_user(user), item);
        Noise::squares(data.scale(), row.iter().map(surprise))
    }))?;
    let usual = (squares.iter().sum::<f64>() / data.ratings.count().max(1) as f64) as f32;
    let noise = Noise { usual, items: Vec::new() };
    let shrunk = |(&squares, row): (_, Row)| noise.shrunk(squares, row.len()) as f32;
    Ok(Noise { usual, items: memory::collect(squares.iter().zip(items.rows()).map(shrunk))? })
}
