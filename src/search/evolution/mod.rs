//! The genetic algorithm that finds the weights of the genetic similarity.

mod fitness;

use fastrand::Rng;
use fitness::Sample;
use hashbrown::HashMap;

use super::similarity::genetic::{BINS, FALLING, Weights};
use crate::data::Matrix;
use crate::sort::Arrange;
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
/// How many rows' hidden ratings steer the search, and how many then judge its finalists.
const PROBES: usize = 192;
const FINAL_PROBES: usize = 1536;

/// How the model turns votes into a rating. Weights that suit one way do not suit another.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Predictor {
    pub center: Center,
    /// Whether a vote counts by its similarity.
    pub is_weighted: bool,
    /// Whether the K nearest are chosen among those who can vote.
    pub per_item: bool,
}

/// What a vote is measured from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Center {
    Nothing,
    RowMean,
    #[default]
    Biases,
}

/// The weights with the least error, when `k` neighbors vote, on a seeded sample of the matrix.
pub(crate) async fn evolve(
    matrix: Matrix<'_>,
    k: usize,
    predictor: Predictor,
    rng: &mut Rng,
    pace: &Pace,
) -> Weights {
    let sample = Sample::new(matrix, k, predictor, rng);
    let ranked = search(&sample, rng, &pace.part(0.0, 0.7)).await;

    // The best of hundreds on one sample owes some of its lead to luck, so a fresh one decides.
    let evolved = ranked.iter().take(SURVIVORS).map(|&(_, genome)| decode(genome));
    let mut finalists =
        Vec::from_iter(evolved.chain(steps()).chain([FALLING]).map(|weights| (0.0, weights)));
    let (rows, pace) = (sample.draw(FINAL_PROBES, rng), pace.part(0.7, 1.0));
    for (done, &row) in rows.iter().enumerate() {
        let probe = sample.probe(row, rng);
        finalists.iter_mut().for_each(|(error, weights)| *error += sample.error(&probe, *weights));
        pace.checkpoint("evolving", done, rows.len()).await;
    }
    finalists.iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(FALLING, |best| best.1)
}

/// The last generation, best first, with each genome once.
async fn search(sample: &Sample<'_>, rng: &mut Rng, pace: &Pace) -> Vec<(f64, Genome)> {
    let mut probes = Vec::new();
    for row in sample.draw(PROBES, rng) {
        probes.push(sample.probe(row, rng));
        pace.part(0.0, 0.1).checkpoint("evolving", probes.len(), PROBES).await;
    }
    let mut ticker = pace.part(0.1, 1.0).ticker("evolving", GENERATIONS * POPULATION);
    let mut errors = HashMap::new();
    let mut ranked: Vec<(f64, Genome)> = Vec::new();
    for generation in 0..GENERATIONS {
        let mut next = Vec::from_iter(ranked.iter().copied().take(SURVIVORS));
        while next.len() < POPULATION {
            let genome = match (generation, steps().nth(next.len())) {
                (0, Some(step)) => encode(step),
                (0, _) if next.len() < POPULATION / 2 => guess(rng),
                (0, _) => rng.u64(..1 << GENOME_BITS),
                _ => breed(&ranked, rng),
            };
            let error = || probes.iter().map(|probe| sample.error(probe, decode(genome))).sum();
            next.push((*errors.entry(genome).or_insert_with(error), genome));
            ticker.tick(generation * POPULATION + next.len()).await;
        }
        next.arrange_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        next.dedup_by_key(|(_, genome)| *genome);
        ranked = next;
    }
    ranked
}

fn decode(genome: Genome) -> Weights {
    let gene = |bin: usize| genome >> (bin * WEIGHT_BITS) & LARGEST_GENE;
    std::array::from_fn(|bin| 2.0 * gene(bin) as f64 / LARGEST_GENE as f64 - 1.0)
}

fn encode(weights: Weights) -> Genome {
    let gene = |weight: &f64| ((weight + 1.0) / 2.0 * LARGEST_GENE as f64) as u64;
    weights.iter().rev().fold(0, |genome, weight| genome << WEIGHT_BITS | gene(weight))
}

/// Weights of 1 up to some difference and −1 past it, the last being flat.
///
/// Under unequal weights, the nearest rows are those that share only a rating or two, and have few
/// votes to give. Equal weights make longer rows tie with them, and chance would never find those.
fn steps() -> impl Iterator<Item = Weights> {
    (0..BINS).map(|last| std::array::from_fn(|bin| if bin <= last { 1.0 } else { -1.0 }))
}

/// Weights that fall as the difference grows.
fn guess(rng: &mut Rng) -> Genome {
    encode(FALLING.map(|weight| 0.8 * weight + 0.4 * (rng.f64() - 0.5)))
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
