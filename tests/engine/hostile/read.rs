//! What must hold for any bytes that are given as a file.

use std::io::{self, Read};

use ejnr::{Ratings, read};

/// Gives its bytes at most this many at a time.
struct Trickle<'a>(&'a [u8], u64);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(self.1).read(buffer)
    }
}

/// Nothing panics, and the outcome does not depend on how the bytes arrive. Says if they were read.
pub fn read(bytes: &[u8]) -> bool {
    let outcome = |piece| {
        let files = [("a", &b"user,item,rating\n"[..]), ("b", bytes)];
        let files = files.map(|(name, bytes)| (name, Trickle(bytes, piece)));
        let alone = bytes.len().is_multiple_of(2);
        read::ratings(files.into_iter().skip(alone.into()), read::Options::default())
    };
    let (whole, trickled) = (outcome(u64::MAX), outcome(1 + bytes.len() as u64 % 7));
    let stored = |outcome: &ejnr::Result<Ratings>| outcome.as_ref().ok().map(Ratings::to_bytes);
    assert_eq!(stored(&whole), stored(&trickled));

    let films = [("a", "Fargo (1996)", Some(4.0)), ("a", "tt0114709", Some(1.0))];
    let ratings = whole.clone().or_else(|_| Ratings::new(films)).unwrap();
    let import = read::profile([("export.csv", bytes)], &ratings);
    for rating in import.iter().flat_map(|it| &it.profile).filter_map(|entry| entry.rating) {
        ratings.scale().check(rating as f32).unwrap();
    }
    whole.is_ok() || import.is_ok()
}
