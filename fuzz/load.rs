#![no_main]

#[path = "../tests/engine/hostile/load.rs"]
mod hostile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hostile::load(bytes);
});
