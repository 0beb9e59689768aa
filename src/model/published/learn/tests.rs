//! Each release's sensitivity, on the path that a real file takes: see [`Replay`].

use fastrand::Rng;

use super::survey::DAY;
use super::*;
use crate::data::{Builder, Entry, Time, Value};
use crate::privacy::replay::Replay;
use crate::{Published, task};

const START: Time = 20_000 * DAY;
const ITEMS: u32 = 40;

/// Which fields the rows have.
#[derive(Clone, Copy, Debug)]
struct Layout {
    kind: Kind,
    times: bool,
    orders: bool,
    titles: bool,
    catalog: bool,
}

#[derive(Clone)]
struct Line {
    user: String,
    item: String,
    title: String,
    value: f32,
    time: Time,
    order: String,
}

fn title(item: u32) -> String {
    format!("{} {}", ["red", "blue", "tall"][item as usize % 3], ["mug", "bag"][item as usize % 2])
}

fn crowd(random: &mut Rng) -> Vec<Line> {
    let mut lines = Vec::new();
    for user in 0..600 {
        for order in 0..random.u32(1..3) {
            let time = START + random.i64(0..60) * DAY;
            for _ in 0..random.u32(1..6) {
                let item = 2 * random.u32(..ITEMS / 2).min(random.u32(..ITEMS / 2)) + user % 2;
                let (user, order) = (format!("u{user}"), format!("{user}-{order}"));
                let (title, value) = (title(item), random.u8(1..=5).into());
                lines.push(Line { user, item: item.to_string(), title, value, time, order });
            }
        }
    }
    lines
}

/// Someone with one row or thousands. The more `odd`, the more of their ids, titles, values and
/// times are ones that nobody else has.
fn stranger(random: &mut Rng, layout: Layout, rows: usize, odd: f32) -> Vec<Line> {
    let user = ["0 first", "u300a", "zz last"][random.usize(..3)];
    let orders = random.u32(1..9);
    let values: &[f32] = match layout.kind {
        Kind::Counts => &[1e9, 0.001, -2.0, 7.0],
        _ => &[0.5, 3.25, 0.0, 4.0],
    };
    let lines = (0..rows).map(|_| {
        let (item, order) = (random.u32(..ITEMS), random.u32(..orders));
        let mut is_odd = || random.f32() < odd;
        let [new_item, new_title, new_value, new_time] = [(); 4].map(|()| is_odd());
        Line {
            user: user.into(),
            item: if new_item { format!("0{}", random.u32(..2000)) } else { item.to_string() },
            title: if new_title { format!("for Eve {}", random.u8(..)) } else { title(item) },
            value: if new_value { values[random.usize(..4)] } else { 5.0 },
            time: if new_time { random.i64(-9 * START..9 * START) } else { START + 59 * DAY },
            order: format!("odd-{order}"),
        }
    });
    lines.collect()
}

fn load(lines: &[Line], layout: Layout) -> Ratings {
    let item =
        |id: &str, title: &str| Item { id: id.into(), title: title.into(), ..Item::default() };
    let mut builder = Builder::default();
    for line in lines {
        let key = format!("{}|{}", line.item, line.title);
        let describe = || builder.description(key.as_bytes(), || Ok(item(&line.item, &line.title)));
        let entry = Entry {
            description: layout.titles.then(describe).transpose().unwrap(),
            user: Some(&line.user),
            item: &line.item,
            value: match layout.kind {
                Kind::Ratings => Value::Rating(line.value),
                Kind::Counts => Value::Count(line.value),
                Kind::Events => Value::None,
            },
            time: layout.times.then_some(line.time),
            order: layout.orders.then_some(&line.order),
        };
        builder.add(entry).unwrap();
    }
    // The catalog lacks some items that people have had, and has some that nobody has.
    let listed = (10..ITEMS + 10).filter(|_| layout.catalog);
    builder
        .finish(Catalog::new(listed.map(|id| item(&id.to_string(), &title(id))).collect()))
        .unwrap()
}

fn file(ratings: &Ratings, noise: &mut dyn Mechanism) -> Vec<u8> {
    let learned = task::run(async |pace| privately(ratings, None, noise, pace).await);
    learned.unwrap().write(None, None).unwrap()
}

#[test]
fn one_more_person_moves_each_release_by_a_unit_at_most_and_nothing_else() {
    let mut random = Rng::with_seed(1);
    let mut most_releases = 0;
    for case in 0..48 {
        let [times, orders, titles, catalog] = [1, 2, 4, 8].map(|bit| case & bit != 0);
        let kind = [Kind::Ratings, Kind::Counts, Kind::Events][case / 16];
        let layout = Layout { kind, times, orders, titles, catalog };
        let lines = crowd(&mut random);
        let mut replay = Replay::recording(Gaussian::seeded(case as u64, 8.0, 1e-7));
        let without = file(&load(&lines, layout), &mut replay);
        assert!(Published::load(&without).unwrap().contents().links > 0, "{layout:?}");
        most_releases = most_releases.max(replay.releases());

        let mut furthest = vec![0.0; replay.releases()];
        for (rows, odd) in
            [1, 2, 9, 3000].into_iter().flat_map(|rows| [0.0, 0.3, 0.9].map(|odd| (rows, odd)))
        {
            // Their rows come first, so that they get the first numbers of everything.
            let all = [stranger(&mut random, layout, rows, odd), lines.clone()].concat();
            replay.rewind();
            assert!(file(&load(&all, layout), &mut replay) == without, "{layout:?}");
            assert_eq!(replay.moved.len(), furthest.len());
            furthest.iter_mut().zip(&replay.moved).for_each(|(most, &by)| *most = by.max(*most));
        }
        // The bound is reached, so the check is not vacuous and no budget is wasted. Only the survey
        // may have little to ask.
        assert!(furthest[1..].iter().all(|&moved| moved > 0.7), "{layout:?}: {furthest:?}");
    }
    // The survey, items, titles, trend, biases, four rounds of tastes, and pairs.
    assert_eq!(most_releases, 10);
}

#[test]
fn the_order_in_which_ratings_arrived_leaves_no_trace() {
    let layout =
        Layout { kind: Kind::Ratings, times: false, orders: false, titles: false, catalog: false };
    let lines = crowd(&mut Rng::with_seed(2));
    let (early, late): (Vec<_>, Vec<_>) =
        lines.iter().cloned().partition(|line| line.item.len() > 1);
    let mut model =
        crate::Recommender::fit(&load(&early, layout), crate::Options::default()).unwrap();
    model.rate("gone", "secret", Some(5.0)).unwrap();
    late.iter().for_each(|it| model.rate(&it.user, &it.item, Some(it.value)).unwrap());
    model.unrate("gone", "secret").unwrap();
    let seeded = |ratings| file(ratings, &mut Gaussian::seeded(2, 8.0, 1e-7));
    assert!(seeded(model.ratings()) == seeded(&load(&lines, layout)));
}
