//! Running out of memory as an error. In wasm, a plain `vec!` that fails would end the instance.
//!
//! One rule covers the crate. What grows with the number of ratings, links or factors is allocated
//! through this module, which can fail. Everything else (messages, and scratch space with a few
//! words for each user or item) lives in a *margin*, which every allocation made here must leave
//! free, and which a call checks with [`room_for`] before it starts.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::task::Pace;
use crate::{Code, Error, Result};

const LEAST_MARGIN: usize = 256 << 10;
const MARGIN_PER_ID: usize = 64;

/// It never falls, as wasm memory never shrinks.
static MARGIN: AtomicUsize = AtomicUsize::new(LEAST_MARGIN);

/// Widens the margin for work on this many users and items, and checks that it is free.
pub(crate) fn work_on(ids: usize) -> Result<()> {
    let margin = ids.saturating_mul(MARGIN_PER_ID).saturating_add(LEAST_MARGIN);
    // A refused margin is not kept, or it would lock out the smaller models that do fit.
    room_for(margin.saturating_sub(self::margin()))?;
    MARGIN.fetch_max(margin, Relaxed);
    Ok(())
}

pub(crate) fn margin() -> usize {
    MARGIN.load(Relaxed)
}

/// Checks that this many bytes, and the margin after them, can be allocated without fail.
#[inline(never)]
pub(crate) fn room_for(bytes: usize) -> Result<()> {
    // Elsewhere the system promises memory that it may not have, so a trial would show nothing.
    if cfg!(target_arch = "wasm32") {
        let mut trial = Vec::<u8>::new();
        trial.try_reserve_exact(bytes.saturating_add(margin())).map_err(exhausted)?;
        std::hint::black_box(trial);
    }
    Ok(())
}

pub(crate) fn exhausted<E>(_: E) -> Error {
    Code::OutOfMemory.because("there is not enough memory for this much data")
}

/// Takes the outcome of any collection's `try_reserve`.
pub(crate) fn reserved<E>(attempt: Result<(), E>) -> Result<()> {
    attempt.map_err(exhausted).and_then(|()| room_for(0))
}

/// Makes room for `more` elements, with the usual doubling.
#[inline]
pub(crate) fn reserve<T>(vec: &mut Vec<T>, more: usize) -> Result<()> {
    if vec.capacity() - vec.len() >= more { Ok(()) } else { grow(vec, more) }
}

#[cold]
#[inline(never)]
fn grow<T>(vec: &mut Vec<T>, more: usize) -> Result<()> {
    let before = vec.capacity();
    reserved(vec.try_reserve(more)).inspect_err(|_| vec.shrink_to(before))
}

#[inline]
pub(crate) fn push<T>(vec: &mut Vec<T>, value: T) -> Result<()> {
    reserve(vec, 1).map(|()| vec.push(value))
}

#[inline(never)]
pub(crate) fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut vec = Vec::new();
    reserved(vec.try_reserve_exact(capacity)).map(|()| vec)
}

pub(crate) fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut vec = with_capacity(len)?;
    vec.resize(len, value);
    Ok(vec)
}

/// [`filled`] with pauses, since touching tens of megabytes for the first time takes several frames.
pub(crate) async fn filled_paced<T: Clone>(value: T, len: usize, pace: &Pace) -> Result<Vec<T>> {
    const STEP: usize = 1 << 18;
    let mut vec = with_capacity(len)?;
    while len - vec.len() > STEP {
        vec.resize(vec.len() + STEP, value.clone());
        pace.checkpoint(pace.progress().stage, vec.len(), len).await;
    }
    vec.resize(len, value);
    Ok(vec)
}

pub(crate) fn collect<T>(values: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    try_collect(values.into_iter().map(Ok))
}

pub(crate) fn try_collect<T>(mut values: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut vec = with_capacity(values.size_hint().0)?;
    values.try_for_each(|value| push(&mut vec, value?)).map(|()| vec)
}

pub(crate) fn owned(text: &str) -> Result<String> {
    room_for(text.len()).map(|()| text.to_owned())
}
