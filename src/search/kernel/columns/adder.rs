//! Positional popcount: adds up bitsets position by position.
//!
//! The counts are bit-sliced: vector `n` holds bit `n` of every position's count. Carry-save adders
//! fold bitsets into them at five operations each (Harley and Seal; Klarqvist, Muła and Lemire),
//! and one transposition at the end turns the slices into bytes.
//!
//! Bitsets go in eight at a time, each read from end to end. Sixteen would save a few operations,
//! but no longer fit the registers of x86-64.

use wide::u32x4;

/// One bit for each of 128 positions.
pub(super) type Bits = u32x4;

/// A byte for each of 128 positions. Bit `j` of a bitset's byte `b` counts in byte `b` of vector `j`.
pub(super) type Counts = [Bits; 8];

/// Scratch space, reused from sum to sum.
#[derive(Debug, Default)]
pub(super) struct Adder {
    /// The carries out of the lowest three slices, from up to eight rounds.
    eights: Vec<Bits>,
    zeros: Vec<Bits>,
}

impl Adder {
    /// Counts, at each position, the bitsets that have it set. There may be at most 255.
    pub fn add_up(&mut self, bitsets: &[&[Bits]], counts: &mut [Counts]) {
        let width = counts.len();
        self.eights.resize(self.eights.len().max(8 * width), Bits::ZERO);
        self.zeros.resize(self.zeros.len().max(width), Bits::ZERO);
        counts.fill([Bits::ZERO; 8]);
        if bitsets.is_empty() || width == 0 {
            return;
        }
        for sixty_four in bitsets.chunks(64) {
            for (eight, carries) in sixty_four.chunks(8).zip(self.eights.chunks_exact_mut(width)) {
                add_ones(eight_of(eight.iter().copied(), &self.zeros), counts, carries);
            }
            let carries = self.eights.chunks_exact(width).take(sixty_four.len().div_ceil(8));
            add_eights(eight_of(carries, &self.zeros), counts);
        }
        counts.iter_mut().for_each(transpose);
    }
}

#[inline(always)]
fn eight_of<'a>(
    mut bitsets: impl Iterator<Item = &'a [Bits]>,
    zeros: &'a [Bits],
) -> [&'a [Bits]; 8] {
    std::array::from_fn(|_| bitsets.next().unwrap_or(zeros))
}

#[inline(always)]
fn add_ones(bitsets: [&[Bits]; 8], counts: &mut [Counts], carries: &mut [Bits]) {
    let carries = &mut carries[..counts.len()];
    for_each_block(bitsets, counts, |block, inputs, [ones, twos, fours, ..]| {
        carries[block] = add_eight(inputs, ones, twos, fours);
    });
}

#[inline(always)]
fn add_eights(bitsets: [&[Bits]; 8], counts: &mut [Counts]) {
    for_each_block(
        bitsets,
        counts,
        |_, inputs, [.., eights, sixteens, thirty_twos, sixty_fours, top]| {
            let carry = add_eight(inputs, eights, sixteens, thirty_twos);
            *top |= *sixty_fours & carry;
            *sixty_fours ^= carry;
        },
    );
}

/// Cutting every slice to one length first lets the compiler drop the loop's bounds checks.
#[inline(always)]
fn for_each_block(
    [a, b, c, d, e, f, g, h]: [&[Bits]; 8],
    counts: &mut [Counts],
    mut visit: impl FnMut(usize, [Bits; 8], &mut Counts),
) {
    let n = counts.len();
    let (a, b, c, d, e, f, g, h) =
        (&a[..n], &b[..n], &c[..n], &d[..n], &e[..n], &f[..n], &g[..n], &h[..n]);
    for i in 0..n {
        visit(i, [a[i], b[i], c[i], d[i], e[i], f[i], g[i], h[i]], &mut counts[i]);
    }
}

/// Adds eight bitsets into three slices, and returns the carry out of them.
#[inline(always)]
fn add_eight(
    [a, b, c, d, e, f, g, h]: [Bits; 8],
    low: &mut Bits,
    middle: &mut Bits,
    high: &mut Bits,
) -> Bits {
    let (ab, cd) = (full_add(low, a, b), full_add(low, c, d));
    let abcd = full_add(middle, ab, cd);
    let (ef, gh) = (full_add(low, e, f), full_add(low, g, h));
    let efgh = full_add(middle, ef, gh);
    full_add(high, abcd, efgh)
}

#[inline(always)]
fn full_add(sum: &mut Bits, a: Bits, b: Bits) -> Bits {
    let either = a ^ b;
    let carry = (a & b) | (*sum & either);
    *sum ^= either;
    carry
}

/// Transposes the 8×8 bit matrix that each byte position forms across the eight vectors.
#[inline(always)]
fn transpose(slices: &mut Counts) {
    let mut swap = |lows: [usize; 4], distance: u32, mask: u32| {
        for low in lows {
            let high = low + distance as usize;
            let differing = ((slices[low] >> distance) ^ slices[high]) & Bits::splat(mask);
            slices[high] ^= differing;
            slices[low] ^= differing << distance;
        }
    };
    swap([0, 2, 4, 6], 1, 0x5555_5555);
    swap([0, 1, 4, 5], 2, 0x3333_3333);
    swap([0, 1, 2, 3], 4, 0x0f0f_0f0f);
}
