//! Every row's nearest rows.

use super::select::Sorter;
use super::shortlists::Shortlists;
use super::{Neighbor, Search};
use crate::error::ensure;
use crate::kernel::Scan;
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
}

impl Search<'_> {
    /// The `k` nearest rows of each of `rows`, which must list every row that has ratings. The graph
    /// numbers rows by their place in that list.
    pub async fn graph(self, k: usize, rows: &[u32], pace: &Pace) -> Result<Graph> {
        let size = self.matrix.rows.size();
        let k = k.min(size);
        ensure!(
            size as u64 * k as u64 <= MAX_GRAPH_NEIGHBORS,
            LimitExceeded,
            "{k} neighbors for each of {size} rows are more than {MAX_GRAPH_NEIGHBORS}; ask for fewer"
        );
        let places = Vec::from_iter((0..size as u32).map(|position| self.place_at(position)));
        let once = self.scanner.scores_pairs_once();
        let mut lists = Shortlists::new(size, k)?;
        let (mut scan_row, mut scan) = (self.scanner.start(self.matrix), Scan::default());
        let mut ticker = pace.part(0.0, 0.8).ticker("neighbors", size);

        for (position, &place) in places.iter().enumerate() {
            scan_row(
                self.matrix.rows.row(self.row_at(position as u32)),
                if once { position } else { size },
                &mut scan,
            );
            if once {
                lists.offer_to_each(&scan, place)?;
            } else {
                scan.forget(position as u32);
            }
            lists.open_next(&scan, &places)?;
            ticker.tick(position).await;
        }

        let total = (0..size as u32).map(|position| lists.of(position).len().min(k)).sum();
        let mut graph = Graph {
            offsets: vec![0],
            neighbors: memory::with_capacity(total)?,
            similarities: memory::with_capacity(total)?,
        };
        let mut sorter = Sorter::default();
        let mut numbers = vec![0; size];
        (0..).zip(rows).for_each(|(number, &row)| {
            numbers[self.matrix.rows.ids().order().places[row as usize] as usize] = number
        });
        let positions = crate::ratings::invert(&Vec::from_iter(
            (0..size as u32).map(|position| self.row_at(position)),
        ));
        let mut ticker = pace.part(0.8, 1.0).ticker("neighbors", size);
        for (done, &row) in rows.iter().enumerate() {
            let keys = sorter.best(lists.of(positions[row as usize]), k);
            graph.neighbors.extend(keys.iter().map(|key| numbers[key.place() as usize]));
            graph.similarities.extend(keys.iter().map(|key| key.similarity()));
            graph.offsets.push(graph.neighbors.len() as u32);
            ticker.tick(done).await;
        }
        Ok(graph)
    }
}
