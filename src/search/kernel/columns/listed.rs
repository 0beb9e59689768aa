//! The sparse way through the columns, for a query that touches few rows: it visits only those.

use super::Columns;
use crate::data::Row;
use crate::search::kernel::{Ratio, Scan, cost, write_set_bits};

/// Scratch space. Marks and counts are all zero between queries.
#[derive(Debug, Default)]
pub(super) struct Touched {
    /// A bit for each position. Reading them back lists each touched position once.
    marks: Vec<u64>,
    /// Agreements and disagreements at each position.
    counts: Vec<[u32; 2]>,
    /// Their sum, at the positions that the last query touched. Elsewhere it is stale.
    pub common: Vec<u32>,
}

impl Columns {
    pub(super) fn touches_few(&self, query: Row) -> bool {
        let mut entries = 0.0;
        query.indices.iter().map(|&column| &self.columns[column as usize]).all(|column| {
            entries += column.list.len() as f64;
            column.bitsets.is_none() && cost::listing_is_cheaper(entries, self.rows.len())
        })
    }

    #[inline(never)]
    pub(super) fn scan_listed(
        &self,
        ratio: Ratio,
        query: Row,
        limit: usize,
        touched: &mut Touched,
        scan: &mut Scan,
    ) {
        touched.marks.resize(touched.marks.len().max(limit.div_ceil(64)), 0);
        touched.counts.resize(touched.counts.len().max(limit), [0; 2]);
        let (marks, counts) =
            (&mut touched.marks[..limit.div_ceil(64)], &mut touched.counts[..limit]);
        let lists = query.indices.iter().map(|&column| &self.columns[column as usize].list);
        let mut entries = 0;
        for (list, &value) in lists.clone().zip(query.values) {
            let dislikes = u32::from(value <= self.like_above);
            for &entry in list {
                let position = (entry >> 1) as usize;
                let Some(counts) = counts.get_mut(position) else { break };
                counts[((entry ^ dislikes) & 1) as usize] += 1;
                marks[position / 64] |= 1 << (position % 64);
                entries += 1;
            }
        }

        scan.positions.resize(entries + 8, 0);
        let (positions, mut found, words) = (&mut scan.positions[..], 0, marks.len());
        let mut read_back = |word: usize| {
            if let Some(marks) = marks.get_mut(word) {
                found = write_set_bits(std::mem::take(marks), 64 * word as u32, positions, found);
            }
        };
        if 4 * entries < words {
            // Reading every word would make a graph of a huge, sparse matrix quadratic after all.
            let touched = lists.flat_map(|list| {
                list.iter().map(|&entry| (entry >> 1) as usize).take_while(|&it| it < limit)
            });
            touched.for_each(|position| read_back(position / 64));
        } else {
            (0..words).for_each(read_back);
        }
        scan.positions.truncate(found);

        touched.common.resize(touched.common.len().max(limit), 0);
        let common = &mut touched.common[..limit];
        let (size, sizes) = (query.len() as f32, &self.sizes[..limit]);
        scan.scores.resize(found, 0.0);
        ratio.specialize(
            #[inline(always)]
            |ratio| {
                for (score, &position) in scan.scores.iter_mut().zip(&scan.positions) {
                    // Signed integers become floats in fewer instructions.
                    let [agree, disagree] =
                        std::mem::take(&mut counts[position as usize]).map(u32::cast_signed);
                    common[position as usize] = (agree + disagree).cast_unsigned();
                    *score = ratio.apply(
                        agree as f32,
                        (agree + disagree) as f32,
                        size + sizes[position as usize],
                    );
                }
            },
        );
    }
}
