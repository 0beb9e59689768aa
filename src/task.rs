//! Long calls that can pause.
//!
//! Nothing can interrupt wasm, so a long call is an `async fn` that awaits [`Pace::checkpoint`] now
//! and then. It never waits for anything: `async` only spares us a hand-written state machine.
//! Dropping the future cancels the call. Native programs that want the answer use [`run`].

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use serde::Serialize;

use crate::clock::now_ms;

/// How far a long call has come.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Progress {
    /// What is being done.
    pub stage: &'static str,
    /// How much of the whole call is done, from 0 to 1.
    pub fraction: f64,
}

/// A long call's link to whoever runs it: progress goes out, pauses come in.
#[derive(Clone)]
pub struct Pace {
    timer: Rc<Timer>,
    /// The span of the whole call's progress that this part fills.
    span: (f64, f64),
}

struct Timer {
    slice_ms: f64,
    resumed_at: Cell<f64>,
    worked_ms: Cell<f64>,
    progress: Cell<Progress>,
}

impl Pace {
    /// Pauses at the first checkpoint after each `slice_ms` of work.
    pub fn new(slice_ms: f64) -> Self {
        let timer = Timer {
            resumed_at: Cell::new(now_ms()),
            slice_ms,
            worked_ms: Cell::default(),
            progress: Cell::default(),
        };
        Self { timer: Rc::new(timer), span: (0.0, 1.0) }
    }

    /// The pace of a step that takes progress from `from` to `to`.
    #[inline(never)]
    pub fn part(&self, from: f64, to: f64) -> Self {
        Self { timer: self.timer.clone(), span: (self.overall(from), self.overall(to)) }
    }

    /// Notes that `done` of `total` steps are behind, and pauses if the slice is used up.
    /// This reads the clock, so call it about every millisecond and not in an inner loop.
    pub fn checkpoint(
        &self,
        stage: &'static str,
        done: usize,
        total: usize,
    ) -> impl Future<Output = ()> + use<> {
        pause_if(self.is_due(stage, done, total))
    }

    /// Checkpoints for a loop of `total` steps that may each be far shorter than a millisecond.
    #[inline(never)]
    pub fn ticker(&self, stage: &'static str, total: usize) -> Ticker {
        Ticker { pace: self.clone(), stage, total, every: 1, left: 1, last_ms: self.worked_ms() }
    }

    /// Works on `call` for one slice. Gives its result, or `None` if there is more to do.
    pub fn resume<F: Future + ?Sized>(&self, call: Pin<&mut F>) -> Option<F::Output> {
        let timer = &self.timer;
        timer.resumed_at.set(now_ms());
        match call.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(output) => Some(output),
            Poll::Pending => {
                timer.worked_ms.set(self.worked_ms());
                None
            }
        }
    }

    /// The progress at the last checkpoint.
    pub fn progress(&self) -> Progress {
        self.timer.progress.get()
    }

    /// A stopwatch for the running call, which stands still during pauses.
    pub fn worked_ms(&self) -> f64 {
        self.timer.worked_ms.get() + self.timer.slice_used()
    }

    #[inline(never)]
    fn is_due(&self, stage: &'static str, done: usize, total: usize) -> bool {
        let fraction = self.overall(done as f64 / total.max(1) as f64);
        self.timer.progress.set(Progress { stage, fraction });
        self.timer.slice_used() >= self.timer.slice_ms
    }

    fn overall(&self, fraction: f64) -> f64 {
        self.span.0 + fraction * (self.span.1 - self.span.0)
    }
}

/// Learns how many steps of a loop it may let pass between two checkpoints.
pub struct Ticker {
    pace: Pace,
    stage: &'static str,
    total: usize,
    every: usize,
    left: usize,
    last_ms: f64,
}

impl Ticker {
    /// Notes that `done` steps are behind.
    #[inline]
    pub fn tick(&mut self, done: usize) -> impl Future<Output = ()> + use<> {
        self.left -= 1;
        pause_if(self.left == 0 && self.is_due(done))
    }

    #[inline(never)]
    fn is_due(&mut self, done: usize) -> bool {
        /// Few, since a run of cheap steps may be followed by one of the most rated items.
        const MOST_UNTIMED: usize = 16;
        let now = self.pace.worked_ms();
        self.every = if now - self.last_ms < 0.5 {
            (2 * self.every).min(MOST_UNTIMED)
        } else {
            self.every.div_ceil(4)
        };
        (self.left, self.last_ms) = (self.every, now);
        self.pace.is_due(self.stage, done, self.total)
    }
}

#[inline]
fn pause_if(mut is_due: bool) -> impl Future<Output = ()> {
    poll_fn(move |_| if std::mem::take(&mut is_due) { Poll::Pending } else { Poll::Ready(()) })
}

impl Timer {
    fn slice_used(&self) -> f64 {
        now_ms() - self.resumed_at.get()
    }
}

/// Runs a long call to its end.
pub fn run<T>(call: impl AsyncFnOnce(&Pace) -> T) -> T {
    let pace = Pace::new(f64::INFINITY);
    let mut call = pin!(call(&pace));
    loop {
        if let Some(output) = pace.resume(call.as_mut()) {
            return output;
        }
    }
}

/// One worker's part of a long call.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    /// Which worker this is, from 0.
    pub index: usize,
    /// How many there are.
    pub of: usize,
}

impl Share {
    /// All of the work.
    pub const WHOLE: Self = Self { index: 0, of: 1 };

    /// Whether the share includes this one of many like steps, which are dealt out in turn.
    pub fn has(self, step: usize) -> bool {
        step % self.of == self.index
    }

    /// Refuses a share that cannot be.
    pub fn check(self) -> crate::Result<()> {
        crate::error::ensure!(
            self.index < self.of,
            InvalidArgument,
            "there is no such share of the work"
        );
        Ok(())
    }
}
