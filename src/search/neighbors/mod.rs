//! The rows most like a query. Selection is exact: a `sieve` passes on a few more than K of a scan's
//! scores, and a `sorter` orders those.

mod graph;
mod key;
mod selector;
mod shortlists;
mod sieve;
mod sorter;

pub use graph::{Graph, MAX_GRAPH_NEIGHBORS};
pub(crate) use key::{Key, keep_best};
use selector::Selector;
pub(crate) use sieve::Sieve;

use crate::data::{Matrix, Row};
use crate::search::kernel::Scan;
use crate::search::similarity::{Scanner, Scanning};
use crate::{Result, memory};

/// A row, and how like the query it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbor {
    /// The row's index.
    pub index: u32,
    /// Its similarity to the query.
    pub similarity: f32,
}

/// Those of the first `k` who are at all alike.
pub(crate) fn alike(nearest: &[Neighbor], k: usize) -> &[Neighbor] {
    match &nearest[..k.min(nearest.len())] {
        all @ [.., last] if last.similarity > 0.0 => all,
        some => &some[..some.partition_point(|near| near.similarity > 0.0)],
    }
}

/// A matrix with the scanner that was prepared for it.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub matrix: Matrix<'a>,
    pub scanner: &'a dyn Scanner,
}

/// One query's similarity to every row.
pub(crate) struct Found<'a> {
    search: Search<'a>,
    scan: Scan,
    scanning: Box<dyn Scanning + 'a>,
}

impl<'a> Search<'a> {
    /// The similarity of `query` to one row, where it is defined.
    pub fn pair(self, query: Row, other: u32) -> Option<f32> {
        Some(self.scanner.pair(self.matrix, query, other)).filter(|similarity| !similarity.is_nan())
    }

    /// Compares `query` with every row but `itself`.
    pub fn find(self, query: Row, itself: Option<u32>) -> Found<'a> {
        let (mut scanning, mut scan) = (self.scanner.start(self.matrix), Scan::default());
        scanning.scan(query, self.matrix.rows.size(), &mut scan);
        if let Some(row) = itself {
            scan.forget(self.scanner.position_of(row));
        }
        Found { search: self, scan, scanning }
    }

    /// Compares one row with all the others.
    pub fn find_row(self, row: u32) -> Found<'a> {
        self.find(self.matrix.rows.row(row), Some(row))
    }

    fn row_at(self, position: u32) -> u32 {
        self.scanner.rows().map_or(position, |rows| rows[position as usize])
    }

    fn place_at(self, position: u32) -> u32 {
        self.matrix.rows.ids().order().places[self.row_at(position) as usize]
    }
}

impl Found<'_> {
    /// The `k` most similar rows, best first.
    pub fn nearest(&self, k: usize) -> Result<Vec<Neighbor>> {
        let mut selector = Selector::default();
        let keys = selector.best(&self.scan, k, |position| self.search.place_at(position as u32));
        let indices = &self.search.matrix.rows.ids().order().indices;
        memory::collect(keys.iter().map(|key| Neighbor {
            index: indices[key.place() as usize],
            similarity: key.similarity(),
        }))
    }

    /// How many rows there are.
    pub fn rows(&self) -> usize {
        self.search.matrix.rows.size()
    }

    /// How many columns a row shares with the `query` that this was found for.
    pub fn common(&self, query: Row, row: u32) -> u32 {
        self.scanning.common(self.search.scanner.position_of(row)).unwrap_or_else(|| {
            let mut common = 0;
            query.for_each_common(self.search.matrix.rows.row(row), |_, _, _| common += 1);
            common
        })
    }

    /// The similarity of each row, by index; NaN where there is none.
    pub fn by_index(&self) -> Vec<f32> {
        let mut similarities = vec![f32::NAN; self.search.matrix.rows.size()];
        let rows = self.search.scanner.rows();
        for (at, &score) in self.scan.scores.iter().enumerate() {
            let position = self.scan.position(at) as usize;
            similarities[rows.map_or(position, |rows| rows[position] as usize)] = score;
        }
        similarities
    }
}
