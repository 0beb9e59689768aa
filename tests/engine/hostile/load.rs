//! What must hold for any bytes that are given as a model.

use ejnr::{Recommender, Request, Who};

/// Sets a model's length and checksum right, as someone who crafts a file would.
pub fn sealed(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    if let Some(length) = bytes.len().checked_sub(14) {
        bytes.truncate(10 + length);
        bytes[6..10].copy_from_slice(&(length as u32).to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    }
    bytes
}

/// A model is refused, or else it works without a panic or a NaN. Says whether it was loaded.
pub fn load(bytes: &[u8]) -> bool {
    let Ok(mut model) = Recommender::load(&sealed(bytes)) else { return false };
    let ratings = model.ratings().clone();
    let first = |side: &ejnr::data::Side| match side.size() {
        0 => "none".to_owned(),
        _ => side.ids().name(0).to_owned(),
    };
    let (user, item) = (first(ratings.users()), first(ratings.items()));
    let profile = [(item.as_str(), None)];
    for _ in 0..2 {
        for who in [Who::Profile(&profile), Who::User(&user)] {
            for pick in model.recommend(who, &Request::default()).unwrap_or_default() {
                let explained = format!("{pick:?} {:?}", model.explain(who, pick.item, 0.5));
                assert!(!explained.contains(": NaN,"), "{explained}");
            }
            model.predict(who, &item).ok();
        }
        model.similar_items(&item, 5).ok();
        for (user, item) in [(&*user, "new"), ("new", &*item)] {
            model.rate(user, item, None).ok();
        }
        model.unrate(&user, &item).ok();
    }
    Recommender::load(&model.save().unwrap()).unwrap();
    true
}
