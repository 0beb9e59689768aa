//! What must hold for any bytes that are given as a model.

use ejnr::{Model, Recommend, Request, Who};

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
    let Ok(mut model) = Model::load(&sealed(bytes)) else { return false };
    let picks = model.recommend(Who::Profile(&[]), &Request::default()).unwrap_or_default();
    let item = picks.first().map_or("none", |pick| pick.item).to_owned();
    let user = match &model {
        Model::Fitted(model) if model.ratings().users().size() > 0 => {
            model.ratings().users().ids().name(0).to_owned()
        }
        _ => "none".to_owned(),
    };
    let profile = [(item.as_str(), None)];
    for _ in 0..2 {
        for who in [Who::Profile(&profile), Who::User(&user)] {
            for pick in model.recommend(who, &Request::default()).unwrap_or_default() {
                let explained = format!("{pick:?} {:?}", model.explain(who, pick.item, 0.5));
                assert!(!explained.contains(": NaN,"), "{explained}");
            }
            model.predict(who, &item).ok();
        }
        model.similar_items(&item, &Default::default()).ok();
        if let Model::Fitted(model) = &mut model {
            for (user, item) in [(&*user, "new"), ("new", &*item)] {
                model.rate(user, item, None).ok();
            }
            model.unrate(&user, &item).ok();
            Model::load(&model.save().unwrap()).unwrap();
        }
    }
    true
}
