//! What a kernel hands to the neighbor search.

/// One query's similarity to many rows. It is reused from query to query.
#[derive(Debug, Default)]
pub(crate) struct Scan {
    /// NaN where the similarity is undefined, as it is for rows with nothing in common.
    pub scores: Vec<f32>,
    /// The position that each score belongs to. If empty, score `n` belongs to position `n`.
    pub positions: Vec<u32>,
}

impl Scan {
    /// Room for a score at each position below `limit`. The caller must write them all.
    pub fn dense(&mut self, limit: usize) -> &mut [f32] {
        self.positions.clear();
        self.scores.resize(limit, f32::NAN);
        &mut self.scores
    }

    /// Scores nothing.
    pub fn clear(&mut self) {
        self.dense(0);
    }

    /// Lists only these positions, for a query that touches few rows.
    pub fn sparse(&mut self, positions: &[u32], score: impl FnMut(u32) -> f32) {
        positions.clone_into(&mut self.positions);
        self.scores.clear();
        self.scores.extend(positions.iter().copied().map(score));
    }

    /// Leaves a position out, as a query is no neighbor of itself.
    pub fn forget(&mut self, position: u32) {
        let listed = self.positions.iter().position(|&listed| listed == position);
        let at = if self.positions.is_empty() { Some(position as usize) } else { listed };
        if let Some(score) = at.and_then(|at| self.scores.get_mut(at)) {
            *score = f32::NAN;
        }
    }

    /// The position that `scores[at]` belongs to.
    #[inline]
    pub fn position(&self, at: usize) -> u32 {
        self.positions.get(at).map_or(at as u32, |&position| position)
    }
}

/// Writes `start` plus the index of each set bit to `out`, from `at` on, and returns where they end.
/// It writes eight at a time, whether or not there are that many, as a loop that stopped at the last
/// bit would mispredict. So `out` needs eight spare places.
#[inline(always)]
pub(crate) fn write_set_bits(mut bits: u64, start: u32, out: &mut [u32], mut at: usize) -> usize {
    let end = at + bits.count_ones() as usize;
    while at < end {
        for index in &mut out[at..at + 8] {
            *index = start + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
        at += 8;
    }
    end
}
