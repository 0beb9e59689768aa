//! Every row's nearest rows.

use wide::f32x4;

use super::select::{Key, for_each_hit, keep_best, shortlist, sort_best};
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
        let (mut scan_row, mut scan, mut keys) =
            (self.scanner.start(self.matrix), Scan::default(), Vec::new());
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
            let floor =
                shortlist(&scan.scores, k, |at| places[scan.position(at) as usize], &mut keys);
            lists.start(position, &mut keys, floor)?;
            ticker.tick(position).await;
        }

        let total = lists.keys.iter().map(|keys| keys.len().min(k)).sum();
        let mut graph = Graph {
            offsets: vec![0],
            neighbors: memory::with_capacity(total)?,
            similarities: memory::with_capacity(total)?,
        };
        let mut numbers = vec![0; size];
        (0..).zip(rows).for_each(|(number, &row)| {
            numbers[self.matrix.rows.ids().order().places[row as usize] as usize] = number
        });
        let positions = crate::ratings::invert(&Vec::from_iter(
            (0..size as u32).map(|position| self.row_at(position)),
        ));
        let mut ticker = pace.part(0.8, 1.0).ticker("neighbors", size);
        for (done, &row) in rows.iter().enumerate() {
            let mut keys = std::mem::take(&mut lists.keys[positions[row as usize] as usize]);
            sort_best(&mut keys, k);
            graph.neighbors.extend(keys.iter().map(|key| numbers[key.place() as usize]));
            graph.similarities.extend(keys.iter().map(|key| key.similarity()));
            graph.offsets.push(graph.neighbors.len() as u32);
            ticker.tick(done).await;
        }
        Ok(graph)
    }
}

/// For each position, the candidates that may yet be among its best `k`.
struct Shortlists {
    k: usize,
    keys: Vec<Vec<Key>>,
    /// The similarity that a newcomer must reach.
    floors: Vec<f32>,
}

impl Shortlists {
    fn new(size: usize, k: usize) -> Result<Self> {
        Ok(Self {
            k,
            keys: memory::filled(Vec::new(), size)?,
            floors: memory::filled(0.0, size + 64)?,
        })
    }

    /// Opens a position's list with what its own scan found.
    fn start(&mut self, position: usize, found: &mut Vec<Key>, floor: f32) -> Result<()> {
        self.floors[position] = if found.len() > self.k { keep_best(found, self.k) } else { floor };
        self.keys[position] = memory::with_capacity(2 * found.len())?;
        self.keys[position].extend_from_slice(found);
        Ok(())
    }

    /// Offers the row at `place` to each position that its scan scored.
    fn offer_to_each(&mut self, scan: &Scan, place: u32) -> Result<()> {
        let mut hits = Vec::new();
        if scan.positions.is_empty() {
            let reaches = |at: usize, four: f32x4| {
                four.simd_ge(f32x4::from_array(self.floors[at..at + 4].try_into().unwrap()))
            };
            for_each_hit(&scan.scores, reaches, |at| hits.push(at));
        } else {
            hits.extend(
                (0..scan.scores.len())
                    .filter(|&at| scan.scores[at] >= self.floors[scan.position(at) as usize]),
            );
        }
        for at in hits {
            let position = scan.position(at) as usize;
            let keys = &mut self.keys[position];
            if keys.len() == keys.capacity() {
                if keys.len() >= 2 * self.k {
                    self.floors[position] = keep_best(keys, self.k);
                } else {
                    keys.try_reserve_exact((keys.len() + 8).min(2 * self.k - keys.len()))?;
                }
            }
            keys.push(Key::new(scan.scores[at], place));
        }
        Ok(())
    }
}
