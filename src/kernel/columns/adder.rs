//! Positional popcount: adds up bitsets position by position.
//!
//! The counts are bit-sliced: vector `n` holds bit `n` of every position's count. Carry-save adders
//! fold sixteen bitsets into them at five operations each (Harley and Seal; Klarqvist, Muła and
//! Lemire), and one transposition at the end turns the slices into bytes.

use wide::u32x4;

/// One bit for each of 128 positions.
pub(super) type Bits = u32x4;

/// How many bitsets [`add_up`] takes at a time.
pub(super) const GROUP: usize = 4;

/// Counts, at each position, the inputs whose bitset has it set; no count may pass 255.
/// Bit `j` of byte `b` is counted in byte `b` of vector `j`.
#[inline(always)]
pub(super) fn add_up(inputs: &[[u32; GROUP]], bitset: impl Fn(u32) -> Bits + Copy) -> [Bits; 8] {
    let [mut ones, mut twos, mut fours, mut eights] = [Bits::ZERO; 4];
    let mut upper = [Bits::ZERO; 4];
    let (sixteens, rest) = inputs.as_chunks::<4>();

    // The odd groups go first, while their carries cannot run past the eights.
    for group in rest {
        let carry = add_four(&mut ones, &mut twos, group, bitset);
        eights |= half_add(&mut fours, carry);
    }
    for [a, b, c, d] in sixteens {
        let a = add_four(&mut ones, &mut twos, a, bitset);
        let b = add_four(&mut ones, &mut twos, b, bitset);
        let first = full_add(&mut fours, a, b);
        let c = add_four(&mut ones, &mut twos, c, bitset);
        let d = add_four(&mut ones, &mut twos, d, bitset);
        let second = full_add(&mut fours, c, d);
        let mut carry = full_add(&mut eights, first, second);
        for slice in &mut upper {
            carry = half_add(slice, carry);
        }
    }
    transpose([ones, twos, fours, eights, upper[0], upper[1], upper[2], upper[3]])
}

/// Adds four bitsets, and returns the carry into the fours.
#[inline(always)]
fn add_four(
    ones: &mut Bits,
    twos: &mut Bits,
    &[a, b, c, d]: &[u32; GROUP],
    bitset: impl Fn(u32) -> Bits,
) -> Bits {
    let first = full_add(ones, bitset(a), bitset(b));
    let second = full_add(ones, bitset(c), bitset(d));
    full_add(twos, first, second)
}

#[inline(always)]
fn full_add(sum: &mut Bits, a: Bits, b: Bits) -> Bits {
    let either = a ^ b;
    let carry = (a & b) | (*sum & either);
    *sum ^= either;
    carry
}

#[inline(always)]
fn half_add(sum: &mut Bits, a: Bits) -> Bits {
    let carry = *sum & a;
    *sum ^= a;
    carry
}

/// Transposes the 8×8 bit matrix that each byte position forms across the eight vectors.
#[inline(always)]
fn transpose(mut slices: [Bits; 8]) -> [Bits; 8] {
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
    slices
}
