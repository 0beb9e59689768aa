//! The sparse way through the columns, for a query that touches few rows: it visits only those.

use super::{Column, Columns};
use crate::data::Row;
use crate::search::kernel::{Ratio, Scan, cost, write_set_bits};

/// Scratch space, which is all zero between queries.
#[derive(Debug, Default)]
pub(super) struct Touched {
    /// A bit for each position. Reading them back lists the positions in order.
    marks: Vec<u64>,
    /// Agreements and disagreements at each position.
    counts: Vec<[u32; 2]>,
}

impl Columns {
    pub(super) fn touches_few(&self, query: Row) -> bool {
        let entries = query.indices.iter().map(|&column| match &self.columns[column as usize] {
            Column::Dense(_) => None,
            Column::Rare(list) => Some(list.len() as u64),
        });
        entries
            .sum::<Option<u64>>()
            .is_some_and(|entries| cost::listing_is_cheaper(entries as f64, self.rows.len()))
    }

    /// Calls `visit(position, disagrees)` for each rating of the query's rare columns.
    #[inline(always)]
    pub(super) fn walk_lists(&self, query: Row, limit: usize, mut visit: impl FnMut(usize, usize)) {
        for (column, value) in query.iter() {
            if let Column::Rare(list) = &self.columns[column as usize] {
                let dislikes = u32::from(value <= self.like_above);
                for &entry in list.iter().take_while(|&&entry| ((entry >> 1) as usize) < limit) {
                    visit((entry >> 1) as usize, ((entry ^ dislikes) & 1) as usize);
                }
            }
        }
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
        touched.marks.resize(limit.div_ceil(64), 0);
        touched.counts.resize(limit, [0; 2]);
        let (marks, counts) = (&mut touched.marks[..], &mut touched.counts[..limit]);
        let mut entries = 0;
        self.walk_lists(query, limit, |position, disagrees| {
            marks[position / 64] |= 1 << (position % 64);
            counts[position][disagrees] += 1;
            entries += 1;
        });

        scan.positions.resize(entries + 8, 0);
        let (positions, mut found) = (&mut scan.positions[..], 0);
        for (word, marks) in (0..).zip(marks) {
            found = write_set_bits(std::mem::take(marks), 64 * word, positions, found);
        }
        scan.positions.truncate(found);

        let (size, sizes) = (query.len() as f32, &self.sizes[..limit]);
        scan.scores.resize(found, 0.0);
        ratio.specialize(
            #[inline(always)]
            |ratio| {
                for (score, &position) in scan.scores.iter_mut().zip(&scan.positions) {
                    // Signed integers become floats in fewer instructions.
                    let [agree, disagree] =
                        std::mem::take(&mut counts[position as usize]).map(u32::cast_signed);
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
