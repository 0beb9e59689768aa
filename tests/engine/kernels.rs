//! Every kernel against a naive oracle. These run natively, and as wasm with SIMD on and off.

use std::collections::{BTreeMap, BTreeSet};

use ejnr::data::Axis;
use ejnr::methods::UserKnn;
use ejnr::search::SearchOptions;
use ejnr::search::kernel::Kernel;
use ejnr::search::similarity::Similarity;
use ejnr::{GraphOptions, NeighborGraph, Options, Ratings, Recommend, Recommender, Who};
use fastrand::Rng;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// Ratings by `(user, item)`.
type Cells = BTreeMap<(u32, u32), f32>;
type Lists = Vec<(u32, Vec<(u32, f32)>)>;

/// Thresholds of 0 and 1 force each form of storage, and 0.2 mixes them.
const KERNELS: [(Kernel, Option<f64>); 9] = [
    (Kernel::Auto, None),
    (Kernel::Sparse, None),
    (Kernel::Bitset, Some(0.0)),
    (Kernel::Bitset, Some(0.2)),
    (Kernel::Simd, Some(0.0)),
    (Kernel::Simd, Some(0.2)),
    (Kernel::Columns, Some(0.0)),
    (Kernel::Columns, Some(0.2)),
    (Kernel::Columns, Some(1.0)),
];
const RATIOS: [Similarity; 3] = [Similarity::Ejnr, Similarity::Jnr, Similarity::Jaccard];

/// Each row's top `k`, straight from the definitions.
fn oracle(cells: &Cells, axis: Axis, similarity: Similarity, k: usize) -> Lists {
    let mut rows = BTreeMap::<u32, [BTreeSet<u32>; 2]>::new();
    for (&(user, item), &rating) in cells {
        let (row, column) = if axis == Axis::Users { (user, item) } else { (item, user) };
        rows.entry(row).or_default()[usize::from(rating > 3.0)].insert(column);
    }
    let compare = |a: &[BTreeSet<u32>; 2], b: &[BTreeSet<u32>; 2]| {
        let shared = |x: usize, y: usize| a[x].intersection(&b[y]).count() as f32;
        let (agree, disagree) = (shared(0, 0) + shared(1, 1), shared(0, 1) + shared(1, 0));
        let union = a.iter().chain(b).map(BTreeSet::len).sum::<usize>() as f32 - agree - disagree;
        (agree + disagree > 0.0).then(|| match similarity {
            Similarity::Ejnr => agree / union,
            Similarity::Jnr => (agree - disagree) / union,
            _ => (agree + disagree) / union,
        })
    };
    let nearest = |(&id, own)| {
        let others = rows.iter().filter(|other| *other.0 != id);
        let mut list =
            Vec::from_iter(others.filter_map(|(&other, row)| Some((other, compare(own, row)?))));
        list.sort_by(|a, b| b.1.total_cmp(&a.1));
        list.truncate(k);
        (id, list)
    };
    rows.iter().map(nearest).collect()
}

fn fit(cells: &Cells, similarity: Similarity, kernel: (Kernel, Option<f64>)) -> Recommender {
    let mut builder = ejnr::data::Builder::new(Some(ejnr::data::Scale::new(1.0, 5.0).unwrap()));
    for (&(user, item), &rating) in cells {
        builder.push(&user.to_string(), &item.to_string(), Some(rating)).unwrap();
    }
    let ratings = builder.finish(Default::default()).unwrap();
    fit_ratings(&ratings, similarity, kernel)
}

fn fit_ratings(
    ratings: &Ratings,
    similarity: Similarity,
    (kernel, density_threshold): (Kernel, Option<f64>),
) -> Recommender {
    let search = SearchOptions { similarity, kernel, density_threshold, ..Default::default() };
    let options = Options { search, ..UserKnn::default().into() };
    Recommender::fit(ratings, options).unwrap()
}

/// Checks every way to a neighbor list: the graph, a part of it, and single queries.
fn assert_lists(model: &Recommender, axis: Axis, k: usize, expected: &Lists) {
    let options = GraphOptions { k: Some(k), of: axis, only: None };
    let NeighborGraph { ids, graph } = model.neighbor_graph(&options).unwrap();
    assert_eq!(ids, Vec::from_iter(expected.iter().map(|row| row.0.to_string())));
    for (row, (id, list)) in (0..).zip(expected) {
        let found = graph.row(row).map(|near| (expected[near.index as usize].0, near.similarity));
        assert_eq!(
            &Vec::from_iter(found),
            list,
            "graph row {id} of {axis:?}, {:?}",
            model.settings()
        );
    }
    let only = Some(vec![ids[ids.len() - 1].to_owned()]);
    let partial = model.neighbor_graph(&GraphOptions { only, ..options }).unwrap().graph;
    assert!(partial.offsets.len() == 2 && partial.row(0).eq(graph.row(ids.len() as u32 - 1)));
    for (id, list) in expected.iter().step_by(expected.len() / 16 + 1) {
        let similar = match axis {
            Axis::Users => model.similar_users(Who::User(&id.to_string()), k),
            Axis::Items => model.similar_items(
                &id.to_string(),
                &ejnr::SimilarRequest { count: k, ..Default::default() },
            ),
        };
        let found = similar
            .unwrap()
            .into_iter()
            .map(|near| (near.id.parse().unwrap(), near.similarity as f32));
        assert_eq!(&Vec::from_iter(found), list, "query {id} of {axis:?}, {:?}", model.settings());
    }
}

fn assert_all_kernels(cells: &Cells, similarity: Similarity, axes: &[Axis], k: usize) {
    for &axis in axes {
        let expected = oracle(cells, axis, similarity, k);
        for kernel in KERNELS {
            assert_lists(&fit(cells, similarity, kernel), axis, k, &expected);
        }
    }
}

/// Rows and columns of every density up to `fill`. Ids are even, which leaves gaps for new ones.
fn random_cells(rng: &mut Rng, users: u32, items: u32, fill: f64) -> Cells {
    let popularity = Vec::from_iter((0..items).map(|_| rng.f64()));
    let mut cells = Cells::new();
    for user in 0..users {
        let activity = fill * rng.f64();
        let sure = user % items;
        for (item, popularity) in (0..).zip(&popularity) {
            if item == sure || rng.f64() < activity * popularity {
                cells.insert((2 * user, 2 * item), f32::from(rng.u8(1..=5)));
            }
        }
    }
    cells
}

#[test]
fn figure_4_of_the_paper_gives_three_tenths() {
    let rows =
        [("a", "5555.25.553."), ("b", ".52..2.5515.")].into_iter().flat_map(|(user, stars)| {
            let rated = stars
                .chars()
                .enumerate()
                .filter_map(|(item, stars)| Some((item, stars.to_digit(10)?)));
            rated.map(move |(item, stars)| (user.to_string(), item.to_string(), Some(stars as f32)))
        });
    let ratings = Ratings::new(rows).unwrap();
    for (similarity, expected) in RATIOS.into_iter().zip([0.3, 0.0, 0.6]) {
        for kernel in KERNELS {
            let model = fit_ratings(&ratings, similarity, kernel);
            assert_eq!(model.similarity(Who::User("a"), "b"), Ok(Some(expected)));
            assert_eq!(model.similar_users(Who::User("a"), 1).unwrap()[0].similarity, expected);
        }
    }
}

#[test]
fn kernels_match_the_oracle_around_every_vector_boundary() {
    let rng = &mut Rng::with_seed(1);
    for (case, users) in
        [1, 2, 15, 16, 17, 63, 64, 65, 127, 128, 129, 255, 256, 257].into_iter().enumerate()
    {
        let (items, fill, k) = (rng.u32(1..70), 2.0 * rng.f64(), [1, 3, 10, 40, 1000][case % 5]);
        let cells = random_cells(rng, users, items, fill);
        assert_all_kernels(&cells, RATIOS[case % 3], &[Axis::Users, Axis::Items], k);
    }
}

#[test]
fn selection_is_exact_among_many_rows_and_many_ties() {
    let rng = &mut Rng::with_seed(2);
    for (case, (users, items, fill, k)) in
        [(600, 3, 2.0, 70), (600, 40, 1.0, 100), (500, 30, 1.0, 5), (700, 300, 0.02, 4)]
            .into_iter()
            .enumerate()
    {
        assert_all_kernels(
            &random_cells(rng, users, items, fill),
            RATIOS[case % 3],
            &[Axis::Users],
            k,
        );
    }
}

/// Very short rows, which `auto` keeps as lists alone, with and without a few long ones.
#[test]
fn a_long_tail_of_rows_matches_the_oracle() {
    let rng = &mut Rng::with_seed(4);
    for (long, short, items) in [(3, 1000, 300), (0, 1500, 4000)] {
        let mut cells = random_cells(rng, long, 600, 1.5);
        for user in long..long + short {
            for _ in 0..rng.u8(1..3) {
                let item = (rng.f64().powi(2) * f64::from(items)) as u32;
                cells.insert((2 * user, 2 * item), f32::from(rng.u8(1..=5)));
            }
        }
        let model = fit(&cells, Similarity::Ejnr, (Kernel::Auto, None));
        assert_lists(&model, Axis::Users, 9, &oracle(&cells, Axis::Users, Similarity::Ejnr, 9));
    }
}

#[test]
fn counters_do_not_overflow() {
    for length in [15, 16, 17, 254, 255, 256, 257, 511, 3_969, 65_535, 65_537] {
        // Twins, their opposite, and a row that shares every third column.
        let mut cells = Cells::new();
        for item in 0..length {
            cells.extend([((1, item), 5.0), ((2, item), 5.0), ((3, item), 1.0)]);
            cells.insert((4, 3 * item), 4.0);
        }
        assert_all_kernels(&cells, Similarity::Jnr, &[Axis::Users], 3);
    }
}

#[test]
fn neighbors_after_changes_are_those_of_a_fresh_fit() {
    let rng = &mut Rng::with_seed(3);
    for kernel in KERNELS {
        let mut cells = random_cells(rng, 100, 100, 0.5);
        let mut model = fit(&cells, Similarity::Ejnr, kernel);
        for _ in 0..3 {
            for axis in [Axis::Users, Axis::Items] {
                assert_lists(&model, axis, 7, &oracle(&cells, axis, Similarity::Ejnr, 7));
            }
            for _ in 0..400 {
                let known = *cells.keys().nth(rng.usize(..cells.len())).unwrap();
                let cell = if rng.bool() { known } else { (rng.u32(..260), rng.u32(..260)) };
                let (user, item) = (cell.0.to_string(), cell.1.to_string());
                if rng.u8(..3) == 0 {
                    assert_eq!(model.unrate(&user, &item), Ok(cells.remove(&cell).is_some()));
                } else {
                    let rating = f32::from(rng.u8(1..=5));
                    model.rate(&user, &item, Some(rating)).unwrap();
                    cells.insert(cell, rating);
                }
            }
        }
    }
}
