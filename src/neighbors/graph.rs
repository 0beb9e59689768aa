//! Every row's nearest rows.

use super::key::Key;
use super::shortlists::Shortlists;
use super::sorter::Sorter;
use super::{Neighbor, Search};
use crate::error::ensure;
use crate::kernel::Scan;
use crate::ratings::invert;
use crate::task::Pace;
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

    /// Adds a row. `numbers` holds the number of the neighbor at each place.
    #[inline(never)]
    fn push(&mut self, keys: &[Key], numbers: &[u32]) {
        self.neighbors.extend(keys.iter().map(|key| numbers[key.place() as usize]));
        self.similarities.extend(keys.iter().map(|key| key.similarity()));
        self.offsets.push(self.neighbors.len() as u32);
    }
}

impl Search<'_> {
    /// The `k` nearest rows of each of `rows`, which must list every row that has ratings. The graph
    /// numbers neighbors by their place in that list.
    pub async fn graph(self, k: usize, rows: &[u32], pace: &Pace) -> Result<Graph> {
        let everyone = Vec::from_iter(0..self.matrix.rows.size() as u32);
        let lists = self
            .shortlist(k, &everyone, self.scanner.scores_pairs_once(), &pace.part(0.0, 0.8))
            .await?;
        self.sort(&lists, &self.positions_of(rows), rows, &pace.part(0.8, 1.0)).await
    }

    /// As [`Self::graph`], with a list only for each of `queries`.
    pub async fn partial_graph(
        self,
        k: usize,
        queries: &[u32],
        rows: &[u32],
        pace: &Pace,
    ) -> Result<Graph> {
        let lists =
            self.shortlist(k, &self.positions_of(queries), false, &pace.part(0.0, 0.9)).await?;
        self.sort(&lists, &Vec::from_iter(0..queries.len() as u32), rows, &pace.part(0.9, 1.0))
            .await
    }

    /// Scans the row at each position. To score each pair `once`, it is compared only with the rows
    /// before it, and is itself offered to their lists.
    async fn shortlist(
        self,
        k: usize,
        positions: &[u32],
        once: bool,
        pace: &Pace,
    ) -> Result<Shortlists> {
        let (size, count) = (self.matrix.rows.size(), positions.len());
        let k = k.min(size);
        ensure!(
            count as u64 * k as u64 <= MAX_GRAPH_NEIGHBORS,
            LimitExceeded,
            "{k} neighbors for each of {count} rows are more than {MAX_GRAPH_NEIGHBORS}; ask for fewer"
        );
        let places = Vec::from_iter((0..size as u32).map(|position| self.place_at(position)));
        let mut lists = Shortlists::new(count, k)?;
        let (mut compare, mut scan) = (self.scanner.start(self.matrix), Scan::default());
        let mut ticker = pace.ticker("neighbors", count);
        for (done, &position) in positions.iter().enumerate() {
            let row = self.matrix.rows.row(self.row_at(position));
            if once {
                compare(row, position as usize, &mut scan);
                lists.offer_to_each(&scan, places[position as usize])?;
            } else {
                compare(row, size, &mut scan);
                scan.forget(position);
            }
            lists.open_next(&scan, &places)?;
            ticker.tick(done).await;
        }
        Ok(lists)
    }

    /// Makes a graph of the lists named by `order`.
    async fn sort(
        self,
        lists: &Shortlists,
        order: &[u32],
        rows: &[u32],
        pace: &Pace,
    ) -> Result<Graph> {
        let places = &self.matrix.rows.ids().order().places;
        let mut numbers = vec![0; places.len()];
        for (number, &row) in (0..).zip(rows) {
            numbers[places[row as usize] as usize] = number;
        }
        let total = order.iter().map(|&list| lists.of(list).len().min(lists.k)).sum();
        let mut graph = Graph {
            offsets: vec![0],
            neighbors: memory::with_capacity(total)?,
            similarities: memory::with_capacity(total)?,
        };
        let (mut sorter, mut ticker) = (Sorter::default(), pace.ticker("neighbors", order.len()));
        for (done, &list) in order.iter().enumerate() {
            graph.push(sorter.best(lists.of(list), lists.k), &numbers);
            ticker.tick(done).await;
        }
        Ok(graph)
    }

    fn positions_of(self, rows: &[u32]) -> Vec<u32> {
        let Some(positions) = self.scanner.rows().map(invert) else { return rows.to_vec() };
        rows.iter().map(|&row| positions[row as usize]).collect()
    }
}
