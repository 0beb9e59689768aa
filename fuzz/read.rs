#![no_main]

#[path = "../tests/engine/hostile/read.rs"]
mod hostile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hostile::read(bytes);
});
