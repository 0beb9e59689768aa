//! Histories, their parts and their stored form, against plain lists of rows.

use ejnr::Ratings;
use ejnr::data::{Builder, Catalog, Entry, Item, MAX_TIME, Origin, Time, Value};
use fastrand::Rng;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// A user, an item, a rating, a time and an order.
type Row = (String, String, f32, Option<Time>, Option<String>);

/// Times of every width that a packed column can have.
fn random_rows(rng: &mut Rng) -> Vec<Row> {
    let (reach, unit) = (MAX_TIME >> rng.u32(..48), [1, 1000][rng.usize(..2)]);
    let row = |_| {
        let time = Some(rng.i64(-reach..=reach) / unit * unit + 1000).filter(|_| rng.u8(..9) > 0);
        let order = Some(rng.u8(..4).to_string()).filter(|_| rng.u8(..9) > 0);
        let (user, item) = (rng.u8(..5).to_string(), rng.u8(..9).to_string());
        (user, item, f32::from(rng.u8(1..=5)), time.map(|time| time.min(MAX_TIME)), order)
    };
    (0..60).map(row).collect()
}

fn build(rows: &[Row], catalog: Catalog) -> Ratings {
    let mut builder = Builder::new(Some(ejnr::data::Scale::new(1.0, 5.0).unwrap()));
    for (user, item, rating, time, order) in rows {
        let (user, value, order) = (Some(&**user), Value::Rating(*rating), order.as_deref());
        builder.add(Entry { user, item, value, time: *time, order, description: None }).unwrap();
    }
    builder.finish(catalog).unwrap()
}

#[test]
fn histories_and_baskets_are_the_rows_and_survive_storing() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..200 {
        let mut rows = random_rows(rng);
        let stored = build(&rows, Catalog::default()).to_bytes().unwrap();
        let ratings = Ratings::from_bytes(&stored).unwrap();
        rows.sort_by_key(|row| row.3);
        let name = |item| ratings.items().ids().name(item);
        for user in ratings.users().present() {
            let own = || rows.iter().filter(|row| row.0 == ratings.users().ids().name(user));
            let events = ratings.history(user).iter().map(|it| (name(it.item), it.value, it.time));
            assert!(events.eq(own().map(|row| (&*row.1, row.2, row.3))));
            for (item, rating) in ratings.users().row(user).iter() {
                assert_eq!(own().rfind(|row| row.1 == name(item)).unwrap().2, rating);
            }

            let mut baskets = Vec::new();
            let add =
                |items: &[u32]| baskets.push(String::from_iter(items.iter().map(|&it| name(it))));
            ratings.history(user).for_each_basket(add).unwrap();
            let basket = |order: u8| {
                let lines = own().filter(|row| row.4 == Some(order.to_string()));
                String::from_iter(std::collections::BTreeSet::from_iter(lines.map(|row| &*row.1)))
            };
            let mut expected = Vec::from_iter((0..4).map(basket).filter(|it| !it.is_empty()));
            baskets.sort();
            expected.sort();
            assert_eq!(baskets, expected);
        }
    }
}

#[test]
fn a_part_is_what_its_rows_alone_would_give() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..200 {
        let mut rows = random_rows(rng);
        let cut = rows.iter().rev().find_map(|row| row.3);
        let part = build(&rows, Catalog::default()).filter_events(|_, _, event| event.time <= cut);
        rows.retain(|row| row.3 <= cut);
        let [part, alone] = [part.unwrap(), build(&rows, Catalog::default())];
        let histories = |ratings: &Ratings| {
            let ratings = ratings.compacted().unwrap();
            let events = Vec::from_iter(ratings.histories().map(|it| Vec::from_iter(it.iter())));
            (events, Vec::from_iter(ratings.entries()))
        };
        assert_eq!(histories(&part), histories(&alone));
    }
}

#[test]
fn items_that_nobody_has_had_follow_the_others_and_keep_their_origin() {
    let item = |id: &str| Item { id: id.into(), tags: vec!["tag".into()], ..Item::default() };
    let rows = [("ann".into(), "m".into(), 4.0, Some(1), None)];
    let ratings = build(&rows, Catalog::new(["z", "m", "a"].map(item).into()));
    let stored = ratings.with_catalog_items().unwrap().to_bytes().unwrap();
    let loaded = Ratings::from_bytes(&stored).unwrap();
    let items = loaded.items();
    let listed = (0..items.size() as u32).map(|at| (items.ids().name(at), items.row(at).len()));
    assert_eq!(Vec::from_iter(listed), [("m", 1), ("a", 0), ("z", 0)]);
    assert_eq!(loaded.catalog(), ratings.catalog());
    assert_eq!(loaded.catalog().get("a").unwrap().origin, Origin::Catalog);
}
