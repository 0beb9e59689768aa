//! Seeded damage to sound files. The fuzzers in `fuzz/` hold the engine to the same checks.

mod load;
mod read;

use std::io::Write;

use ejnr::{Code, Model};
use fastrand::Rng;

/// Damages each file many times. Some damage must pass and some must not, or little was tested.
fn damage(files: &[Vec<u8>], rounds: usize, accepts: fn(&[u8]) -> bool) {
    const TELLING: &[u8] = b"\0\x01\x7f\x80\xff\n\r\",;:| 9";
    let (mut rng, mut accepted) = (Rng::with_seed(1), 0);
    for file in files.iter().cycle().take(rounds) {
        let mut bytes = file.clone();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..bytes.len());
            let byte = if rng.bool() { rng.u8(..) } else { TELLING[rng.usize(..TELLING.len())] };
            match rng.u8(..6) {
                0 => bytes.insert(at, byte),
                1 => drop(bytes.remove(at)),
                _ => bytes[at] = byte,
            }
        }
        accepted += usize::from(accepts(&bytes));
    }
    assert!((rounds / 20..rounds * 19 / 20).contains(&accepted), "{accepted} of {rounds} passed");
}

/// The files in one folder of the fixtures.
fn fixtures(folder: &str) -> Vec<Vec<u8>> {
    let entries = std::fs::read_dir(format!("tests/fixtures/{folder}")).unwrap();
    let mut files = Vec::from_iter(entries.map(|it| std::fs::read(it.unwrap().path()).unwrap()));
    files.sort();
    files
}

#[test]
fn damaged_files_are_read_or_refused_alike_in_pieces_of_any_size() {
    let mut files = fixtures("inputs");
    let text = "\u{feff}user\titem\trating\r\n😀\t\"a\tb\"\t4\r\nzoë\t𝄞\t2,5\r\n";
    files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    files.push(gzip.finish().unwrap());
    damage(&files, 4000, read::read);
}

#[test]
fn crafted_models_work_or_are_refused() {
    damage(&fixtures("stored"), 12_000, load::load);
}

#[test]
fn any_cut_or_flipped_bit_is_refused() {
    for model in fixtures("stored") {
        for at in 1..model.len() {
            let cut = Model::load(&model[..at]).err().unwrap();
            assert!(cut.message.contains("cut short"), "{cut}");
            let mut flipped = model.clone();
            flipped[at] ^= 1 << (at % 8);
            assert_eq!(Model::load(&flipped).err().unwrap().code, Code::InvalidModel);
        }
    }
}
