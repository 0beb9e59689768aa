//! Every row's nearest rows.

use super::key::Key;
use super::selector::Selector;
use super::shortlists::Shortlists;
use super::sorter::Sorter;
use super::{Neighbor, Search};
use crate::error::ensure;
use crate::search::kernel::Scan;
use crate::task::{Pace, Share};
use crate::{Result, memory};

/// The most neighbors that one graph may hold.
pub const MAX_GRAPH_NEIGHBORS: u64 = 64_000_000;

/// Neighbor lists in compressed sparse row form, best first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    /// Row `r`'s neighbors lie from `offsets[r]` to `offsets[r + 1]`.
    pub offsets: Vec<u32>,
    /// The neighbors' rows.
    pub neighbors: Vec<u32>,
    /// The similarity of each.
    pub similarities: Vec<f32>,
}

impl Graph {
    /// One row's neighbors.
    pub fn row(&self, row: u32) -> impl ExactSizeIterator<Item = Neighbor> + Clone {
        let span = self.offsets[row as usize] as usize..self.offsets[row as usize + 1] as usize;
        let pairs = self.neighbors[span.clone()].iter().zip(&self.similarities[span]);
        pairs.map(|(&index, &similarity)| Neighbor { index, similarity })
    }

    /// The best `k` of each row, out of two shares of one graph whose neighbors are in id order.
    pub async fn merge(&self, other: &Self, k: usize, pace: &Pace) -> Result<Self> {
        let rows = self.offsets.len() - 1;
        let most = (self.neighbors.len() + other.neighbors.len()).min(rows.saturating_mul(k));
        let (mut merged, mut ticker) = (Self::with_room(most)?, pace.ticker("merging", rows));
        let key = |near: &Neighbor| Key::new(near.similarity, near.index);
        for row in 0..rows as u32 {
            let (mut a, mut b) = (self.row(row).peekable(), other.row(row).peekable());
            let best = std::iter::from_fn(|| match (a.peek(), b.peek()) {
                (Some(next_a), Some(next_b)) if key(next_b) < key(next_a) => b.next(),
                _ => a.next().or_else(|| b.next()),
            });
            for near in best.take(k) {
                merged.neighbors.push(near.index);
                merged.similarities.push(near.similarity);
            }
            memory::push(&mut merged.offsets, merged.neighbors.len() as u32)?;
            ticker.tick(row as usize).await;
        }
        Ok(merged)
    }

    fn with_room(neighbors: usize) -> Result<Self> {
        Ok(Self {
            offsets: vec![0],
            neighbors: memory::with_capacity(neighbors)?,
            similarities: memory::with_capacity(neighbors)?,
        })
    }

    /// Adds a row. `numbers` holds the number of the neighbor at each place.
    #[inline(never)]
    fn push(&mut self, keys: &[Key], numbers: &[u32]) -> Result<()> {
        memory::reserve(&mut self.neighbors, keys.len())?;
        memory::reserve(&mut self.similarities, keys.len())?;
        self.neighbors.extend(keys.iter().map(|key| numbers[key.place() as usize]));
        self.similarities.extend(keys.iter().map(|key| key.similarity()));
        memory::push(&mut self.offsets, self.neighbors.len() as u32)
    }
}

impl Search<'_> {
    /// The `k` nearest rows of each of `rows`, which must list every row that has ratings. The graph
    /// numbers neighbors by their place in that list. A `share` looks at some of the pairs, for
    /// [`Graph::merge`] to put together.
    pub async fn graph(self, k: usize, rows: &[u32], share: Share, pace: &Pace) -> Result<Graph> {
        let k = self.check_size(k, rows.len())?;
        if !self.scanner.scores_pairs_once(self.matrix, k) {
            return self.partial_graph(k, rows, rows, share, pace).await;
        }
        let lists = self.shortlist(k, share, &pace.part(0.0, 0.8)).await?;
        let (positions, numbers) = (self.positions_of(rows), self.numbers_of(rows));
        let mut graph = Graph::with_room(
            positions.iter().map(|&position| lists.of(position).len().min(k)).sum(),
        )?;
        let (mut sorter, mut ticker) =
            (Sorter::default(), pace.part(0.8, 1.0).ticker("neighbors", rows.len()));
        for (done, &position) in positions.iter().enumerate() {
            graph.push(sorter.best(lists.of(position), k), &numbers)?;
            ticker.tick(done).await;
        }
        Ok(graph)
    }

    /// As [`Self::graph`], with a list only for each of `queries`, which is compared with every row.
    pub async fn partial_graph(
        self,
        k: usize,
        queries: &[u32],
        rows: &[u32],
        share: Share,
        pace: &Pace,
    ) -> Result<Graph> {
        /// Sparse data may fill only a little of its lists, so past this the graph grows as needed.
        const MOST_RESERVED: usize = 4 << 20;
        let k = self.check_size(k, queries.len())?;
        let (places, numbers) = (self.places(), self.numbers_of(rows));
        let mut graph = Graph::with_room(MOST_RESERVED.min(k * queries.len()))?;
        let (mut scanning, mut scan) = (self.scanner.start(self.matrix), Scan::default());
        let (mut selector, mut ticker) =
            (Selector::default(), pace.ticker("neighbors", queries.len()));
        for (done, (&row, position)) in queries.iter().zip(self.positions_of(queries)).enumerate() {
            match share.has(done) {
                true => scanning.scan(self.matrix.rows.row(row), places.len(), &mut scan),
                false => scan.clear(),
            }
            scan.forget(position);
            graph.push(selector.best(&scan, k, |position| places[position]), &numbers)?;
            ticker.tick(done).await;
        }
        Ok(graph)
    }

    /// Scores each pair once: a row is compared with those before it, and offered to their lists.
    async fn shortlist(self, k: usize, share: Share, pace: &Pace) -> Result<Shortlists> {
        let places = self.places();
        let mut lists = Shortlists::new(places.len(), k)?;
        let (mut scanning, mut scan) = (self.scanner.start(self.matrix), Scan::default());
        let mut ticker = pace.ticker("neighbors", places.len());
        for (position, &place) in places.iter().enumerate() {
            let row = self.matrix.rows.row(self.row_at(position as u32));
            match share.has(position) {
                true => scanning.scan(row, position, &mut scan),
                false => scan.clear(),
            }
            lists.offer_to_each(&scan, place)?;
            lists.open_next(&scan, &places)?;
            ticker.tick(position).await;
        }
        Ok(lists)
    }

    /// The longest that each of this many lists can be.
    fn check_size(self, k: usize, lists: usize) -> Result<usize> {
        let k = k.min(self.matrix.rows.size()).max(1);
        ensure!(
            lists as u64 * k as u64 <= MAX_GRAPH_NEIGHBORS,
            LimitExceeded,
            "{k} neighbors for each of {lists} rows are more than {MAX_GRAPH_NEIGHBORS}; ask for fewer"
        );
        Ok(k)
    }

    /// Where the row at each position stands in id order.
    fn places(self) -> Vec<u32> {
        (0..self.matrix.rows.size() as u32).map(|position| self.place_at(position)).collect()
    }

    /// Where the row at each place of the id order stands in `rows`.
    fn numbers_of(self, rows: &[u32]) -> Vec<u32> {
        let places = &self.matrix.rows.ids().order().places;
        let mut numbers = vec![0; places.len()];
        for (number, &row) in (0..).zip(rows) {
            numbers[places[row as usize] as usize] = number;
        }
        numbers
    }

    fn positions_of(self, rows: &[u32]) -> Vec<u32> {
        rows.iter().map(|&row| self.scanner.position_of(row)).collect()
    }
}
