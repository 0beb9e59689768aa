//! The genetic algorithm that finds the weights of the genetic similarity.

mod fitness;

use fastrand::Rng;
use fitness::Fitness;

use super::similarity::genetic::{BINS, FALLING, Weights};
use crate::data::Matrix;
use crate::task::Pace;

/// A genome is the weights side by side, in ten bits each.
type Genome = u64;
const WEIGHT_BITS: usize = 10;
const LARGEST_GENE: u64 = (1 << WEIGHT_BITS) - 1;
const GENOME_BITS: usize = BINS * WEIGHT_BITS;

const POPULATION: usize = 2 * GENOME_BITS;
const SURVIVORS: usize = POPULATION / 20;
const GENERATIONS: usize = 8;
const CROSSOVER: f64 = 0.8;
const MUTATION: f64 = 0.02;

/// The weights with the least error, when `k` neighbors vote, on a seeded sample of the matrix.
pub(crate) async fn evolve(matrix: Matrix<'_>, k: usize, rng: &mut Rng, pace: &Pace) -> Weights {
    let fitness = Fitness::new(matrix, k, rng, &pace.part(0.0, 0.1)).await;
    let mut ticker = pace.part(0.1, 1.0).ticker("evolving", GENERATIONS * POPULATION);
    // Best first.
    let mut ranked: Vec<(f64, Genome)> = Vec::new();
    for generation in 0..GENERATIONS {
        let mut next = Vec::from_iter(ranked.iter().copied().take(SURVIVORS));
        while next.len() < POPULATION {
            let genome = match (generation, next.len() < POPULATION / 2) {
                (0, true) => guess(rng),
                (0, false) => rng.u64(..1 << GENOME_BITS),
                _ => breed(&ranked, rng),
            };
            next.push((fitness.error(decode(genome)), genome));
            ticker.tick(generation * POPULATION + next.len()).await;
        }
        next.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked = next;
    }
    decode(ranked[0].1)
}

fn decode(genome: Genome) -> Weights {
    let gene = |bin: usize| genome >> (bin * WEIGHT_BITS) & LARGEST_GENE;
    std::array::from_fn(|bin| 2.0 * gene(bin) as f64 / LARGEST_GENE as f64 - 1.0)
}

/// Weights that fall as the difference grows.
fn guess(rng: &mut Rng) -> Genome {
    FALLING.iter().rev().fold(0, |genome, weight| {
        let weight = 0.8 * weight + 0.4 * (rng.f64() - 0.5);
        genome << WEIGHT_BITS | ((weight + 1.0) / 2.0 * LARGEST_GENE as f64) as u64
    })
}

fn breed(ranked: &[(f64, Genome)], rng: &mut Rng) -> Genome {
    let mut child = roulette(ranked, rng);
    if rng.f64() < CROSSOVER {
        let from_other = (1 << rng.u32(1..GENOME_BITS as u32)) - 1;
        child = child & !from_other | roulette(ranked, rng) & from_other;
    }
    if rng.f64() < MUTATION {
        child ^= 1 << rng.u32(..GENOME_BITS as u32);
    }
    child
}

/// Draws a genome, with chances in proportion to its lead over the worst.
fn roulette(ranked: &[(f64, Genome)], rng: &mut Rng) -> Genome {
    let lead = |&(error, _): &(f64, Genome)| ranked[ranked.len() - 1].0 - error;
    let mut left = rng.f64() * ranked.iter().map(lead).sum::<f64>();
    let drawn = ranked.iter().find(|entry| {
        left -= lead(entry);
        left <= 0.0
    });
    drawn.unwrap_or(&ranked[0]).1
}
