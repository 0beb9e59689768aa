//! Tables of links, which keep only each item's strongest.

use super::items::List;
use crate::data::Csr;
use crate::{Result, memory};

/// Builds a table row by row.
pub(super) struct Strongest {
    most: usize,
    table: Csr,
    row: Vec<(u32, f32)>,
}

impl Strongest {
    pub fn new(most: usize) -> Self {
        Self { most, table: Csr::default(), row: Vec::with_capacity(2 * most + 1) }
    }

    /// Adds the next item's row: the strongest of these links that are above zero, strongest first.
    pub fn add_row(&mut self, links: impl Iterator<Item = (u32, f32)>) -> Result<()> {
        let Self { most, ref mut table, ref mut row } = *self;
        let stronger = |a: &(u32, f32), b: &(u32, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        let mut floor = 0.0;
        for link in links {
            if link.1 > floor && link.1.is_finite() {
                row.push(link);
                if row.len() > 2 * most {
                    floor = row.select_nth_unstable_by(most, stronger).1.1;
                    row.truncate(most);
                }
            }
        }
        row.sort_unstable_by(stronger);
        for (other, weight) in row.drain(..).take(most) {
            memory::push(&mut table.indices, other)?;
            memory::push(&mut table.values, weight)?;
        }
        memory::push(&mut table.offsets, table.indices.len() as u32)
    }

    pub fn finish(self) -> Csr {
        self.table
    }
}

/// The `most` strongest links of each of `items` rows, with those of several tables added up.
pub(super) fn merged(tables: &[&Csr], items: usize, most: usize) -> Result<Csr> {
    let mut merged = Strongest::new(most);
    for item in 0..items as u32 {
        let links = tables.iter().flat_map(|table| table.row_or_empty(item).iter());
        let mut links = memory::collect(links)?;
        links.sort_unstable_by_key(|link| link.0);
        let same = links.chunk_by(|a, b| a.0 == b.0);
        merged.add_row(same.map(|same| (same[0].0, same.iter().map(|link| link.1).sum())))?;
    }
    Ok(merged.finish())
}

/// A copy in which the strongest link of the usual person's item has this weight. With none, it has
/// no rows.
pub(super) fn scaled(table: &Csr, list: &List, weight: f32) -> Result<Csr> {
    let strongest = |item| Some((list.weight(item), *table.row(item).values.first()?));
    let rows = (0..table.len() as u32).filter_map(strongest);
    let (all, sum) = rows.fold((0.0, 0.0), |sums, (of, link)| (sums.0 + of, sums.1 + of * link));
    if weight * sum == 0.0 {
        return Ok(Csr::default());
    }
    Ok(Csr {
        offsets: memory::collect(table.offsets.iter().copied())?,
        indices: memory::collect(table.indices.iter().copied())?,
        values: memory::collect(table.values.iter().map(|link| link * weight * all / sum))?,
    })
}
